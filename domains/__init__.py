"""Worked problems, built on the public API alone. Each module is imported on first use."""

from importlib import import_module
from types import ModuleType

__all__ = [
    "bill_of_materials",
    "bin_packing",
    "counterfeit_coin",
    "demos",
    "fault_tree",
    "grid",
    "hanoi",
    "matrix_chain",
    "missionaries",
    "nim",
    "route_map",
    "sliding_tiles",
    "tic_tac_toe",
    "water_jugs",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
