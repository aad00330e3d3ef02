"""Cost measures. Each is one object, which holds all that differs between them."""

from typing import TypeAlias

from andor.model.measures.base import CostMeasure
from andor.model.measures.built_in import Expected, Max, Shared, Sum
from andor.model.measures.custom import Custom, Measure
from andor.support.errors import ProblemError
from andor.support.wording import quote, suggest

MeasureLike: TypeAlias = str | Measure  # as users give one, and as results and graphs hold it

MEASURES = {measure.name: measure for measure in (Sum(), Max(), Expected(), Shared())}


def measure_of(given: object) -> CostMeasure:
    """Return the measure that a name or a :class:`Measure` stands for."""
    if isinstance(given, str) and (found := MEASURES.get(given.strip().lower())):
        return found
    if isinstance(given, Measure) and callable(given.combine):
        return Custom(given)
    if isinstance(given, CostMeasure):
        return given
    raise ProblemError(
        f"measure must be one of {', '.join(MEASURES)} or Measure(function), not {quote(given)}"
        + suggest(given, MEASURES)
    )
