"""The model's one link to drawing: a notebook shows these objects as pictures."""

from typing import Any


class Pictured:
    """Shows itself in a notebook."""

    __slots__ = ()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        from andor.drawing import mimebundle

        return mimebundle(self)
