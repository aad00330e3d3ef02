"""A plan, replayed step by step and held against a search over all that could be needed."""

import math
from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, product
from typing import Any, TypeAlias

from andor.model.attributes import Node
from andor.model.query import Query
from andor.model.views.forms import AnyProblem, view_of
from andor.results.plans import Plan, PlanStep
from andor.results.verdicts import Verdict
from andor.support.errors import ProblemError
from andor.support.limits import Budget, Stop
from andor.support.numbers import INF, number_text, to_float
from andor.support.wording import quote
from andor.verify.attempts import Attempt
from andor.verify.counterexamples import Flaw
from andor.verify.options import Options, check_max_nodes
from andor.verify.recipes import Cookbook, Recipe, fraction
from andor.verify.reports import undecided, violated
from andor.verify.walks import components

Need: TypeAlias = dict[Node, Any]
Layer: TypeAlias = dict[frozenset[tuple[Node, Any]], Any]  # a need -> the least spent to get there

_MOST_NEEDS = 200_000
_LIMITS = ("time_limit", "max_memory", "max_nodes")


def optimal_plan(problem: AnyProblem, plan: Plan, options: Options) -> Verdict:
    """Check that a plan can be carried out as it says, and that none is cheaper."""
    if others := sorted(options.keys() - _LIMITS):
        raise ProblemError(f"a plan is checked for what it was asked, and takes no {others[0]}")
    request, most_needs = plan.request, check_max_nodes(options.get("max_nodes", _MOST_NEEDS))
    if plan.status == "stopped":
        message = f"not optimal: the search stopped without a plan ({plan.reason})"
        return violated(message, 1, next(iter(request.want), None), cost=INF)
    budget = Budget(options.get("time_limit"), max_memory=options.get("max_memory"))
    view = view_of(problem, Query(without=request.without), budget, False, coupled=True)
    book = Cookbook(view, request)
    try:
        cost = _replay(plan, book) if plan.solved else INF
    except Flaw as flaw:
        return violated(f"not a valid plan: {flaw.message}", 1, flaw.node)
    valid = f"the plan can be carried out, at cost {number_text(plan.cost)}" if plan else ""
    if cost and not request.whole:
        message = "undecided, since cheaper steady states are not looked for"
        return Verdict(None, message + (valid and f": {valid}"))
    with Attempt() as attempt:
        best = _Regression(book, cost, most_needs).cheapest() if cost else 0
        if best < cost and not _agree(plan.cost, best):
            found = f"it costs {number_text(plan.cost)}" if plan else "no plan was given"
            message = f"not optimal: {found}, and there is one of cost {number_text(best)}"
            return violated(message, 1, next(iter(request.want)), true_cost=best, cost=plan.cost)
    if attempt.doubt or book.has_tips:
        return undecided(attempt.doubt or "unexpanded", valid)
    if not plan:
        return Verdict(True, "unsolvable: no plan fills the order")
    return Verdict(True, f"optimal: {valid}, and none is cheaper")


def _agree(stated: Any, true: Any) -> bool:
    if isinstance(stated, float):
        return math.isclose(stated, to_float(true), rel_tol=1e-12)
    return bool(fraction(stated) == true)


def _same(stated: Need, true: Need, times: Any = 1) -> bool:
    return all(_agree(stated.get(item, 0), true.get(item, 0) * times) for item in stated | true)


def _replay(plan: Plan, book: Cookbook) -> Any:
    """Return what a plan really costs, or raise the first flaw in it."""
    request = plan.request
    held: Any = Counter(book.stock)
    totals: Any = Counter()
    bought: Any = Counter()
    for number, step in enumerate(plan.steps, 1):
        book.budget.check()
        recipe, runs = _recipe_of(step, number, book), fraction(step.runs)
        if runs <= 0 or (request.whole and not recipe.divisible and runs % 1):
            raise Flaw(f"step {number} cannot run {number_text(step.runs)} times", step.item)
        for item, amount in recipe.at_hand().items() if request.whole else ():
            change = recipe.gives.get(item, 0) - recipe.takes.get(item, 0)
            if min(held[item], held[item] + change * (runs - 1)) < amount:  # first run and last
                raise Flaw(f"step {number} lacks {quote(item)}", item)
        held.subtract({item: amount * runs for item, amount in recipe.takes.items()})
        held.update({item: amount * runs for item, amount in recipe.gives.items()})
        totals[recipe] += runs
        if not recipe.at_hand() and not book.always_holds(step.item):
            bought[step.item] += recipe.gives[step.item] * runs
    for recipe, runs in totals.items():
        if not recipe.least <= runs <= recipe.most:
            raise Flaw(f"{quote(recipe.node)} may not run {number_text(runs)} times", recipe.node)
        for tool in () if request.whole else recipe.tools:
            if held[tool] < 1:
                raise Flaw(f"it lacks the tool {quote(tool)}", tool)
    held.subtract(book.want)
    for item, amount in held.items():
        if amount < 0:
            raise Flaw(f"it ends {number_text(-amount)} short of {quote(item)}", item)
    cost, first = sum(each.cost * runs for each, runs in totals.items()), next(iter(held), None)
    if not _agree(plan.cost, cost):
        stated = number_text(plan.cost)
        raise Flaw(f"it states cost {stated}, but its steps cost {number_text(cost)}", first)
    if not (_same(plan.leftovers, held) and _same(plan.shopping_list, bought)):
        raise Flaw("its shopping list or its leftovers are not those of its steps", first)
    return cost


def _recipe_of(step: PlanStep, number: int, book: Cookbook) -> Recipe:
    runs = fraction(step.runs)
    for recipe in book.recipes.get(step.item, ()):
        if recipe.node == step.node and _agree(step.cost, recipe.cost * runs):
            if _same(step.takes, recipe.takes, runs) and _same(step.gives, recipe.gives, runs):
                return recipe
    raise Flaw(f"step {number} is no rule of the problem for {quote(step.item)}", step.item)


class _Regression:
    """Works back from the order: before a run, its parts are needed in place of its products.

    Recipes that cannot depend on each other both ways are tried in one order only. Prices are
    paid as soon as nothing else can add to an item's need or supply.
    """

    def __init__(self, book: Cookbook, ceiling: Any, most: int) -> None:
        self.ceiling, self.room = ceiling, most
        self.want, self.stock, self.budget = book.want, book.stock, book.budget
        self.makers: dict[Node, list[Recipe]] = {item: [] for item in book.recipes}
        self.served: dict[Node, list[Recipe]] = {item: [] for item in book.recipes}
        recipes = [recipe for each in book.recipes.values() for recipe in each]
        spent = {item for recipe in recipes for item in recipe.takes}
        for recipe in recipes:
            for item in recipe.gives:
                self.makers[item].append(recipe)
            for tool in spent.intersection(recipe.tools):
                self.served[tool].append(recipe)

    def _before(self, node: Any) -> list[Any]:
        if isinstance(node, Recipe):
            return list(node.at_hand())
        return [each for each in self.makers[node] if not each.divisible] + self.served[node]

    def cheapest(self) -> Any:
        """Return the least cost of a plan, if that is below the ceiling; else infinity."""
        layer: Layer = {frozenset(self.want.items()): 0}
        done: set[Any] = set()
        for found, is_loop in reversed(list(components(self.want, self._before, self.budget))):
            if recipes := [node for node in found if isinstance(node, Recipe)]:
                layer = self._undo_loop(layer, recipes) if is_loop else self._undo(layer, *recipes)
            # An item comes before its makers, so it is paid for after the last of them.
            done.update(found)
            for item in {*found, *(item for each in recipes for item in each.gives)}:
                if not isinstance(item, Recipe) and done.issuperset([item, *self._before(item)]):
                    layer = self._pay(layer, item)
        return min(layer.values(), default=INF)

    def _spend(self, size: int) -> None:
        self.budget.check()
        self.room -= 1 + size // 16
        if self.room < 0:
            raise Stop("max_nodes")

    def _keep(self, layer: Layer, need: Need, cost: Any) -> None:
        self._spend(len(need))
        if cost < self.ceiling and cost < layer.get(key := frozenset(need.items()), INF):
            layer[key] = cost

    def _undo(self, layer: Layer, recipe: Recipe) -> Layer:
        """Try each useful number of runs of a recipe that is on no loop."""
        after: Layer = {}
        is_sole = all(self.makers[item] == [recipe] for item in recipe.gives)
        for key, cost in layer.items():
            need = dict(key)
            lacks = [(need.get(i, 0) - self.stock.get(i, 0), n) for i, n in recipe.gives.items()]
            enough = max(-(-lack // each) for lack, each in lacks)
            if enough <= 0 or not is_sole:
                self._keep(after, need, cost)
            least = max(math.ceil(recipe.least), enough if is_sole else 1)
            for runs in range(least, max(enough, least) + 1) if enough > 0 else ():
                if runs <= recipe.most:
                    self._keep(after, _undone(need, recipe, runs), cost + recipe.cost * runs)
        return after

    def _undo_loop(self, layer: Layer, recipes: list[Recipe]) -> Layer:
        """Try every sequence of runs round a loop, short of needs that a cheaper one is within."""
        after: Layer = {}
        tick = count()
        heap = [(cost, next(tick), dict(key), (0,) * len(recipes)) for key, cost in layer.items()]
        heap.sort()
        seen: dict[tuple[int, ...], list[Need]] = {}
        while heap and heap[0][0] < self.ceiling:
            cost, _, need, runs = heappop(heap)
            rivals = seen.setdefault(runs, [])
            self._spend(len(rivals))
            if any(
                all(need.get(i, 0) >= n for i, n in rival.items()) for rival in reversed(rivals)
            ):
                continue
            rivals.append(need)
            if all(not n or n >= each.least for n, each in zip(runs, recipes, strict=True)):
                self._keep(after, need, cost)
            for at, each in enumerate(recipes):
                if runs[at] + 1 <= each.most:
                    is_counted = each.most != INF or runs[at] < each.least
                    more = (*runs[:at], runs[at] + is_counted, *runs[at + 1 :])
                    heappush(heap, (cost + each.cost, next(tick), _undone(need, each, 1), more))
        return after

    def _pay(self, layer: Layer, item: Node) -> Layer:
        after: Layer = {}
        offers = sorted(
            (each for each in self.makers[item] if each.divisible), key=lambda o: o.cost
        )
        for key, cost in layer.items():
            need = dict(key)
            lack = need.pop(item, 0) - self.stock.get(item, 0)
            self._keep(after, need, cost + min(self._bills(lack, offers)) if lack > 0 else cost)
        return after

    def _bills(self, lack: Any, offers: list[Recipe]) -> Iterator[Any]:
        """Yield what an amount costs for each choice among the offers with a least order."""
        yield INF
        for chosen in product(*([True, False] if each.least else [True] for each in offers)):
            self._spend(0)
            taken = [each for each, is_taken in zip(offers, chosen, strict=True) if is_taken]
            left = max(lack - sum(each.least for each in taken), 0)
            bill = 0
            for each in taken:
                left -= (more := min(left, each.most - each.least))
                bill += each.cost * (each.least + more)
            if not left:
                yield bill


def _undone(need: Need, recipe: Recipe, runs: int) -> Need:
    """Return what is needed before some runs, none of which needs what another gives."""
    before = {item: n - recipe.gives.get(item, 0) * runs for item, n in need.items()}
    before = {item: amount for item, amount in before.items() if amount > 0}
    for tool in recipe.tools:
        before[tool] = max(before.get(tool, 0), 1)
    for item, amount in recipe.takes.items():
        before[item] = before.get(item, 0) + amount * runs
    return before
