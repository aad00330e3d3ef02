"""What keeps work on millions of Python objects within a time limit."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeAlias, TypeVar

from andor.support.limits import Budget

T = TypeVar("T")
Check: TypeAlias = Callable[[], object]

GRACE_SECONDS = 0.05  # past a time limit, for handing back a result
_BATCH = 256
_FREEING_SHARE = 0.2  # of the time that it took to build something


def paced(things: Iterable[T], budget: Budget) -> Iterator[T]:
    """Iterate, and check the budget now and then."""
    rest = iter(things)

    def batch() -> list[T]:
        budget.check()
        return list(islice(rest, _BATCH))

    return chain.from_iterable(iter(batch, []))


def hurried_budget(time_limit: float | None, max_memory: int | None) -> Budget:
    """Return a budget that ends early enough to free what was built on it."""
    budget = Budget(time_limit, max_memory=max_memory)
    if 0 < (early := _FREEING_SHARE * budget.remaining() - GRACE_SECONDS) < budget.deadline:
        budget.deadline -= early
    return budget
