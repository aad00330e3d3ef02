"""Reading problems from files and tables, and saving graphs."""

from andor.formats.loading import load
from andor.formats.saving import save
from andor.formats.tables import from_table

__all__ = ["from_table", "load", "save"]
