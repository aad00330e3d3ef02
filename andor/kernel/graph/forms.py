"""Which reader takes which form of problem."""

from andor.kernel.graph.callback_readers import CallbackReader, ReductionReader
from andor.kernel.graph.graph_reader import GraphReader
from andor.kernel.graph.reader import Reader
from andor.model.views.callbacks import CallbackView, ReductionView
from andor.model.views.graph import GraphView
from andor.model.views.view import View


def reader_for(view: View, backward: bool = False) -> Reader:
    """Return the quickest reader of a view."""
    if type(view) is GraphView:
        if type(view.graph._adj) is dict and type(view.graph._node) is dict:
            return GraphReader(view, backward)
    elif type(view) is CallbackView:
        if view.query.weight == "weight":
            return CallbackReader(view, backward)
    elif type(view) is ReductionView and view.is_goal is None and not view.without:
        return ReductionReader(view)
    return Reader(view, backward)
