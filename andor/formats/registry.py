"""The formats, by extension. To add one, write its module and name it here.

The module has ``read(source)``, which returns the graph and whether it still needs
``check_graph``. If it also has ``write(graph)``, which returns text, the format can be saved.
"""

from importlib import import_module
from types import ModuleType

FORMATS = {
    ".toml": "toml",
    ".json": "node_link",
    ".graphml": "graphml",
    ".csv": "tables",
    ".tsv": "tables",
    ".xlsx": "tables",
    ".gr": "dimacs",
    ".xml": "open_psa",
}
TABLES = (".csv", ".tsv", ".xlsx")


def module_for(extension: str) -> ModuleType:
    """Return the module of a format."""
    return import_module(f"andor.formats.{FORMATS[extension]}")
