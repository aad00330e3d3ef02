"""Pictures of graphs, solutions, searches and counterexamples."""

from andor.drawing.output import Picture, draw, mimebundle, to_graphviz
from andor.drawing.renderer import MissingRendererError
from andor.drawing.scene import Style

__all__ = ["MissingRendererError", "Picture", "Style", "draw", "mimebundle", "to_graphviz"]
