"""Sources of labelled examples."""

from rrl.datasets.base import Dataset
from rrl.registry import look_up

DATASETS = {"bongard": "rrl.datasets.bongard:Bongard", "ace": "rrl.datasets.ace:Ace"}


def dataset_class(name: str) -> type[Dataset]:
    found: type[Dataset] = look_up(DATASETS, name, "kind of data")
    return found
