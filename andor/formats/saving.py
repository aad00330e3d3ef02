"""Writing a graph to a file."""

import networkx as nx

from andor.formats.files import PathLike, at, check_extension, write_bytes
from andor.formats.graphml import write_graphml
from andor.formats.node_link import write_node_link
from andor.formats.saved import document_of
from andor.model.graphs import Graph
from andor.support.collector import collection_paused
from andor.support.errors import ProblemError
from andor.support.wording import quote

_WRITERS = {".json": write_node_link, ".graphml": write_graphml}


def save(graph: Graph, path: PathLike) -> None:
    """Write a graph as ``.json`` (node-link) or ``.graphml``, gzipped if the name ends in ``.gz``.

    :func:`load` gives back an equal graph, and networkx reads the file too. A value that cannot
    be stored is refused before anything is written, and a failed write leaves the old file whole.
    """
    if not isinstance(graph, nx.Graph):
        raise ProblemError(
            "save takes a networkx graph, such as result.solution or explore(problem), "
            f"and then a path, not {quote(graph)}"
        )
    with at(path), collection_paused:
        extension = check_extension(path, _WRITERS)
        text = _WRITERS[extension](document_of(graph, text_only=extension == ".graphml"))
    write_bytes(path, text.encode())
