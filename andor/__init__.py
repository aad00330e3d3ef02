"""AND-OR graphs and problem reduction: model a problem, solve it, check it, draw it."""

from typing import Any

import lazy_loader

# The stub beside this file lists the public names. Each is imported when it is first used.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    return globals().setdefault(name, _load(name))
