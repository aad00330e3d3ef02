"""The values of a model's expressions. What has none is refused only when it is needed."""

import math
import operator
from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any

from andor.formats.markup import Element
from andor.formats.names import tidy
from andor.formats.open_psa import laws
from andor.formats.open_psa.definitions import Definition, Definitions, Scope
from andor.formats.open_psa.gates import truth
from andor.model.attributes import Attributes
from andor.support.errors import ProblemError
from andor.support.lazy import nothing
from andor.support.walks import components
from andor.support.wording import quote, some, suggest

_UNARY = "acos asin atan cos cosh exp log log10 sin sinh tan tanh sqrt ceil floor"
_LAWS: dict[str, dict[int, Callable[..., Any]]] = {  # by the number of arguments
    "exponential": {2: laws.exponential, 4: laws.glm},
    "glm": {4: laws.glm},
    "weibull": {4: laws.weibull},
    "periodic-test": {4: laws.instant_repair, 5: laws.instant_test, 11: laws.periodic_test},
}
_FIXED: dict[str, dict[int, Callable[..., Any]]] = {
    **_LAWS,
    **{name: {1: getattr(math, name)} for name in _UNARY.split()},
    "pi": {0: lambda: math.pi},
    "neg": {1: operator.neg},
    "abs": {1: abs},
    "not": {1: operator.not_},
    "mod": {2: math.fmod},
    "pow": {2: math.pow},
    "eq": {2: operator.eq},
    "df": {2: operator.ne},
    "lt": {2: operator.lt},
    "gt": {2: operator.gt},
    "leq": {2: operator.le},
    "geq": {2: operator.ge},
    "uniform-deviate": {2: laws.uniform_mean},
    "normal-deviate": {2: laws.normal_mean},
    "lognormal-deviate": {2: laws.lognormal_mean_from_logarithm, 3: laws.lognormal_mean},
    "gamma-deviate": {2: laws.gamma_mean},
    "beta-deviate": {2: laws.beta_mean},
}
_OF_SEVERAL: dict[str, Callable[[list[float]], Any]] = {
    "add": math.fsum,
    "sub": partial(reduce, operator.sub),
    "mul": math.prod,
    "div": partial(reduce, operator.truediv),
    "min": min,
    "max": max,
    "mean": lambda values: math.fsum(values) / len(values),
    "and": all,
    "or": any,
}
_TIME_UNITS = ("hours", "years", "fit")


class Expressions:
    """Evaluates at one mission time, and notes in ``is_timed`` whether that has mattered."""

    def __init__(self, definitions: Definitions, mission_time: float) -> None:
        self._parameters = parameters = definitions.parameters
        self._mission_time = mission_time
        self._values: dict[str, tuple[float, bool] | str] = {}  # with is_timed; or why it has none
        for component in components(parameters, self._parameters_of, nothing):
            parameter, self.is_timed = parameters[component[0]], False
            try:
                if len(component) > 1 or parameter.name in self._parameters_of(parameter.name):
                    names = some(component, 5, quote)
                    raise parameter.element.refusal(f"the definition of {names} is circular")
                value = self.only(parameter.element, parameter.body, parameter.scope)
                self._values[parameter.name] = value, self.is_timed
            except ProblemError as error:
                self._values.update(dict.fromkeys(component, error.cause))
        self.is_timed = False

    def of_event(self, event: Definition) -> Attributes:
        """Return a basic event's probability, or why it has none, as attributes."""
        body = event.body
        return attributes_of(partial(self.chance, event.element, body, event.scope)) if body else {}

    def chance(self, holder: Element, body: list[Element], scope: Scope) -> float:
        """Evaluate what must be a probability."""
        value = self.only(holder, body, scope)
        if not 0 <= value <= 1:
            raise holder.refusal(f"a probability is from 0 to 1, not {value:g}")
        return value

    def only(self, holder: Element, body: list[Element], scope: Scope) -> float:
        """Evaluate the one expression that an element holds."""
        if len(body) != 1:
            raise holder.refusal(f"<{holder.tag}> needs exactly one expression")
        return self._value(body[0], scope)

    def _parameters_of(self, name: str) -> Iterator[str]:
        parameter = self._parameters[name]
        elements = parameter.body
        for element in elements:
            elements += element.children
            if element.tag == "parameter" and (found := self._meant(element, parameter.scope)):
                yield found.name

    def _meant(self, reference: Element, scope: Scope) -> Definition | None:
        name = tidy(reference.attributes.get("name", ""))
        return next(self._parameters.meanings(name, scope), None)

    def _value(self, element: Element, scope: Scope) -> float:
        try:
            value = float(self._evaluate(element, scope))
        except ProblemError:
            raise
        except (ArithmeticError, ValueError) as error:
            raise element.refusal(f"<{element.tag}> has no value: {error.args[-1]}") from None
        if not math.isfinite(value):
            raise element.refusal(f"<{element.tag}> has no finite value")
        return value

    def _evaluate(self, element: Element, scope: Scope) -> Any:
        tag, arguments = element.tag, element.children
        if tag in ("float", "int"):
            text = element.require("value")
            if "_" in text:  # which Python would skip
                raise ValueError(f"{quote(text)} is no number")
            return float(text) if tag == "float" else int(text)
        if tag in ("bool", "constant"):
            return truth(element)
        if tag in ("parameter", "system-mission-time"):
            return self._variable(element, scope)
        if tag == "ite" and len(arguments) == 3:
            return self._value(arguments[1 if self._value(arguments[0], scope) else 2], scope)
        if tag == "switch" and arguments:
            for condition, then in _pairs(arguments[:-1], "case"):
                if self._value(condition, scope):
                    return self._value(then, scope)
            return self._value(arguments[-1], scope)
        if tag == "histogram" and len(arguments) > 1:
            bounds, values = zip(*_pairs(arguments[1:], "bin"), strict=True)
            return laws.histogram_mean(
                [self._value(each, scope) for each in (arguments[0], *bounds)],
                [self._value(each, scope) for each in values],
            )
        if tag in _OF_SEVERAL and arguments:
            return _OF_SEVERAL[tag]([self._value(each, scope) for each in arguments])
        if len(arguments) in _FIXED.get(tag, ()):
            units = {self._unit(each, scope).removesuffix("-1") for each in arguments}
            if tag in _LAWS and len(units.intersection(_TIME_UNITS)) > 1:
                mixed = " and ".join(each for each in _TIME_UNITS if each in units)
                raise element.refusal(f"<{tag}> mixes {mixed}; convert its arguments to hours")
            return _FIXED[tag][len(arguments)](*[self._value(each, scope) for each in arguments])
        known = [*_FIXED, *_OF_SEVERAL, "ite", "switch", "histogram"]
        if tag in known:
            raise element.refusal(f"<{tag}> cannot take {len(arguments)} arguments")
        raise element.refusal(f"<{tag}> cannot be evaluated{suggest(tag, [*known, 'float'])}")

    def _unit(self, element: Element, scope: Scope) -> str:
        """Return the unit with which a variable is defined, if it has one."""
        if element.tag == "parameter" and (found := self._meant(element, scope)):
            return found.element.attributes.get("unit", "")
        return "hours" if element.tag == "system-mission-time" else ""

    def _variable(self, reference: Element, scope: Scope) -> float:
        unit = self._unit(reference, scope)
        if unit and (asked := reference.attributes.get("unit", unit)) != unit:
            raise reference.refusal(f"<{reference.tag}> is in {quote(unit)}, not {quote(asked)}")
        known: tuple[float, bool] | str = self._mission_time, True
        if reference.tag == "parameter":
            found = self._meant(reference, scope)
            if found is None:
                raise self._parameters.undefined(reference, "parameter", reference.require("name"))
            known = self._values[found.name]
        if isinstance(known, str):
            raise ProblemError(known)
        self.is_timed |= known[1]
        return known[0]


def attributes_of(probability: Callable[[], float]) -> Attributes:
    """Return a probability, or why there is none, as a node's attributes."""
    try:
        return {"probability": probability()}
    except ProblemError as error:
        return {"probability_error": error.cause}


def _pairs(elements: list[Element], tag: str) -> Iterator[list[Element]]:
    for element in elements:
        if element.tag != tag or len(element.children) != 2:
            raise element.refusal(f"here must stand a <{tag}> of two expressions")
        yield element.children
