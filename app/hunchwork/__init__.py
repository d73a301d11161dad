"""Hunchwork: a crowd proposes what predicts an outcome, and a model says which hunches hold."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hunchwork.analysis.replaying import Replay, replay, verify
    from hunchwork.client import Client, RequestError
    from hunchwork_modeler.estimator import CrowdRegressor

__all__ = ["Client", "CrowdRegressor", "Replay", "RequestError", "replay", "verify"]

# Imported on first use: scikit-learn alone takes a second, and `hunchwork --help` passes through here.
_HOMES = {
    **dict.fromkeys(("Replay", "replay", "verify"), "hunchwork.analysis.replaying"),
    "Client": "hunchwork.client",
    "RequestError": "hunchwork.client",
    "CrowdRegressor": "hunchwork_modeler.estimator",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'hunchwork' has no attribute '{name}'")
    return resolve_name(f"{_HOMES[name]}:{name}")
