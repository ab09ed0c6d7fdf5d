"""Incremental first-order regressors. None of them knows a domain."""

from rrl.registry import OWN_CLASS, Registry
from rrl.regressors.base import Regressor

REGRESSORS = Registry[Regressor](
    "regressor",
    {
        "tg": "rrl.regressors.tg:TG",
        "tgr": "rrl.regressors.tgr:TgR",
        "rib": "rrl.regressors.rib:RIB",
        "trendi": "rrl.regressors.trendi:TRENDI",
        "kbr": "rrl.regressors.kbr:KBR",
        "tabular": "rrl.regressors.tabular:Tabular",
        OWN_CLASS: "rrl.regressors.own:OwnRegressor",
    },
)
