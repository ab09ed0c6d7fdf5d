"""Sources of labelled examples."""

from rrl.datasets.base import Dataset
from rrl.registry import Registry

DATASETS = Registry[Dataset](
    "kind of data",
    {
        "bongard": "rrl.datasets.bongard:Bongard",
        "ace": "rrl.datasets.ace:Ace",
    },
)
