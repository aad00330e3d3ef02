"""The format's failure laws, and the means of its random deviates.

Each raises ValueError for an argument that is out of its range.
"""

from collections.abc import Callable
from itertools import pairwise
from math import exp, expm1, fsum
from typing import TypeAlias

State: TypeAlias = tuple[float, ...]  # the chances of working, of having failed, and of repair


def _need(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"it needs {what}")


def exponential(rate: float, time: float) -> float:
    """The chance of a failure by ``time``."""
    _need(min(rate, time) >= 0, "a rate and a time of at least 0")
    return -expm1(-rate * time)


def glm(on_demand: float, rate: float, repair: float, time: float) -> float:
    """The chance that a repairable part, which may fail on demand, is down at ``time``."""
    _need(0 <= on_demand <= 1 and min(rate, repair) >= 0, "a probability and rates of at least 0")
    both = rate + repair
    settled = exponential(both, time)
    return on_demand * exp(-both * time) + (rate / both * settled if both else 0)


def weibull(scale: float, shape: float, shift: float, time: float) -> float:
    """The chance of a failure by ``time``, at a rate that changes with age."""
    _need(
        min(scale, shape) > 0 <= min(shift, time), "a scale and a shape above 0, and times from 0"
    )
    return exponential(1, (max(time - shift, 0) / scale) ** shape)


def instant_repair(rate: float, period: float, first: float, time: float) -> float:
    """A periodic test that takes no time, and nor does the repair."""
    _need(period > 0 <= first, "a period above 0, and a first test from 0")
    return exponential(rate, time if time <= first else (time - first) % period or period)


def instant_test(rate: float, repair: float, period: float, first: float, time: float) -> float:
    """A periodic test that takes no time, and finds every failure."""
    return periodic_test(rate, 0, repair, period, first, 0, 0, True, 1, 0, time)


def periodic_test(
    rate: float,
    rate_in_test: float,
    repair: float,
    period: float,
    first: float,
    broken_by_test: float,
    duration: float,
    works_in_test: float,
    detected: float,
    bad_restart: float,
    time: float,
) -> float:
    """The chance that a part is down at ``time``, where only a test finds its failures."""
    _need(period > 0 <= first, "a period above 0, and a first test from 0")
    _need(0 <= duration <= period, "a test that is no longer than its period")
    chances = broken_by_test, detected, bad_restart
    _need(0 <= min(chances) <= max(chances) <= 1, "probabilities from 0 to 1")

    def after(state: State, span: float, fails: float, found: float) -> State:
        working, failed, in_repair = state
        gap, mended = abs(repair - rate), exponential(repair, span)
        restored = (1 - bad_restart) * repair * exp(-min(repair, rate) * span)
        restored *= exponential(gap, span) / gap if gap else span  # mended, and working since
        failed += working * fails
        return (
            working * (1 - fails) + in_repair * restored,
            failed * (1 - found) + in_repair * max(mended - restored, 0),
            failed * found + in_repair * exp(-repair * span),
        )

    def fails_in_test(span: float) -> float:
        return broken_by_test + (1 - broken_by_test) * exponential(rate_in_test, span)

    def from_test(state: State, span: float) -> State:
        tested = min(span, duration)
        state = after(state, tested, fails_in_test(tested), detected)
        return after(state, span - tested, exponential(rate, span - tested), 0)

    failed = exponential(rate, min(time, first))
    if time <= first:
        return failed
    periods, rest = divmod(time - first, period)
    state = _repeated(lambda s: from_test(s, period), int(periods), (1 - failed, failed, 0))
    idle = 0 if works_in_test or rest > duration else state[0] * (1 - fails_in_test(rest))
    return min(fsum([idle, *from_test(state, rest)[1:]]), 1)


def _repeated(step: Callable[[State], State], times: int, state: State) -> State:
    """Apply a linear step many times, by squaring it."""

    def applied(state: State) -> State:
        return tuple(
            fsum(p * row[to] for p, row in zip(state, rows, strict=True)) for to in range(3)
        )

    rows = [step((1, 0, 0)), step((0, 1, 0)), step((0, 0, 1))]
    while times:
        times, is_odd = divmod(times, 2)
        state = applied(state) if is_odd else state
        rows = [applied(row) for row in rows]
    return state


def uniform_mean(low: float, high: float) -> float:
    """The mean between two bounds."""
    _need(low <= high, "its lower bound first")
    return (low + high) / 2


def normal_mean(mean: float, deviation: float) -> float:
    """The mean, as given."""
    _need(deviation >= 0, "a deviation of at least 0")
    return mean


def lognormal_mean(mean: float, error_factor: float, level: float) -> float:
    """The mean, as given."""
    _need(mean > 0 and error_factor >= 1, "a mean above 0, and an error factor of at least 1")
    _need(0 < level < 1, "a confidence level between 0 and 1")
    return mean


def lognormal_mean_from_logarithm(mean: float, deviation: float) -> float:
    """The mean, from the mean and the deviation of the logarithm."""
    return exp(normal_mean(mean, deviation) + deviation**2 / 2)


def gamma_mean(shape: float, scale: float) -> float:
    """The mean of a gamma distribution."""
    _need(min(shape, scale) > 0, "a shape and a scale above 0")
    return shape * scale


def beta_mean(alpha: float, beta: float) -> float:
    """The mean of a beta distribution."""
    _need(min(alpha, beta) > 0, "shapes above 0")
    return alpha / (alpha + beta)


def histogram_mean(bounds: list[float], values: list[float]) -> float:
    """The mean of the bins' values, each weighted by its width."""
    widths = [high - low for low, high in pairwise(bounds)]
    _need(min(widths) > 0, "rising bounds")
    return fsum(w * value for w, value in zip(widths, values, strict=True)) / fsum(widths)
