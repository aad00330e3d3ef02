"""Writing a graph to a file."""

import networkx as nx

from andor.formats.files import PathLike, at, check_extension, check_path, write_bytes
from andor.formats.registry import FORMATS, module_for
from andor.model.graphs import Graph
from andor.support.collector import collection_paused
from andor.support.errors import ProblemError
from andor.support.wording import quote


def save(graph: Graph, path: PathLike) -> None:
    """Write a graph in the format that the extension names, gzipped if ``.gz`` follows it.

    :func:`load` gives back an equal graph, and networkx reads the file too. A value that cannot
    be stored is refused before anything is written, and a failed write leaves the old file whole.
    """
    if not isinstance(graph, nx.Graph):
        raise ProblemError(
            "save takes a networkx graph, such as result.solution or explore(problem), "
            f"and then a path, not {quote(graph)}"
        )
    check_path(path, "pass a name such as 'graph.json', and save opens the file itself")
    writable = [extension for extension in FORMATS if hasattr(module_for(extension), "write")]
    with at(path), collection_paused:
        text = module_for(check_extension(path, writable)).write(graph)
    write_bytes(path, text.encode())
