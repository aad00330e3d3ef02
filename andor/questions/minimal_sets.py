"""The minimal sets of goals, or of supplies, that solve the start."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping

from andor.model.attributes import Node
from andor.model.exploration import Exploration
from andor.model.labeling import solved_nodes
from andor.model.listings import Listing, is_tip, usable_children
from andor.model.measures import MeasureLike
from andor.model.query import Goal, Weight
from andor.model.rules import RuleNode
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.questions.set_diagrams import FREE, NONE, Families
from andor.results.explanations import Sets
from andor.results.run import Run, question
from andor.support.collector import without_full_collections
from andor.support.errors import ProblemError, limit_error
from andor.support.limits import UNLIMITED, Budget, Check, Stop
from andor.support.walks import components
from andor.support.wording import quote

# Work is counted in steps on families, so that every process does the same.
_WORK_PER_LINK = 4
_WORK_AT_ONCE = 10_000
_LARGE_COMPONENT = 1_000  # gates, whose sets are never few
_MET = 0  # the gate of whatever is solved already


class _Enough(Stop):
    """The allowed work is done."""


class Circuit:
    """What solves the start, as AND and OR gates over elements that can be supplied.

    ``needs`` gives the children of each node below the start; a child that is not among its keys
    is solved already. ``elements`` gives the element that solves a node outright. ``ordered`` lists
    the strongly connected components of ``needs``, children first. With ``retries``, an AND node
    is a chance that may be taken again.
    """

    def __init__(
        self,
        listing: Listing,
        needs: Mapping[Node, Collection[Node]],
        elements: Mapping[Node, Node],
        ordered: Iterable[list[Node]],
        retries: bool,
        check: Check,
    ) -> None:
        self.retries = retries
        self.inputs: list[list[int]] = [[]]
        self.is_and = [True]
        self.blocks: list[range] = []  # gates that are worked out together, inputs first
        self.elements: list[Node] = []
        self.leaves: list[int] = []  # the gate of each element
        self.root = _MET
        leaf_of: dict[Node, int] = {}
        gate_of: dict[Node, int] = {}

        def is_and(node: Node) -> bool:
            return len(needs[node]) > 1 and listing[node][0]["kind"] == "and"

        def inputs_of(group: list[Node]) -> list[int]:
            gates: dict[int, None] = {}
            for node in group:
                check()
                if node in elements:
                    gates[leaf_of[elements[node]]] = None
                for child in needs[node]:
                    gates[gate_of.get(child, _MET)] = None
            return list(gates)

        def merged(component: list[Node]) -> list[list[Node]]:
            """Group the OR nodes that reach each other through OR nodes: they are solved alike."""
            ors = {node: None for node in component if not is_and(node)}
            groups = components(ors, lambda node: filter(ors.__contains__, needs[node]), check)
            # A group comes after those met through it, which saves rounds.
            by_first = {group[0]: group for group in groups}
            return [
                by_first.get(n, [n]) for n in reversed(component) if n in by_first or n not in ors
            ]

        for element in elements.values():
            check()
            if element not in leaf_of:
                leaf_of[element] = self._add_gate([], False)
        for component in ordered:
            first = len(self.inputs)
            if len(component) == 1 and component[0] not in needs[component[0]]:
                inputs = inputs_of(component) or [_MET]  # what always holds needs nothing
                gate = (
                    inputs[0] if len(inputs) == 1 else self._add_gate(inputs, is_and(component[0]))
                )
                gate_of[component[0]] = gate
            else:
                groups = merged(component)
                for gate, group in enumerate(groups, first):
                    gate_of.update(dict.fromkeys(group, gate))
                for group in groups:
                    self._add_gate(inputs_of(group), is_and(group[0]))
            if first < len(self.inputs):
                self.blocks.append(range(first, len(self.inputs)))
            self.root = gate_of[component[0]]
        self._order_elements({gate: element for element, gate in leaf_of.items()}, check)

    def _add_gate(self, inputs: list[int], is_and: bool) -> int:
        self.inputs.append(inputs)
        self.is_and.append(is_and)
        return len(self.inputs) - 1

    def _order_elements(self, element_at: dict[int, Node], check: Check) -> None:
        """Number the elements depth first, small inputs first.

        That keeps related elements together, and makes each step of a long chain a short one.
        """
        bulk = [1] * len(self.inputs)
        self.entries = {self.root}  # the gates that are read from outside their block
        for block in self.blocks:
            for gate in block:
                check()
                bulk[gate] = min(sum([bulk[each] for each in self.inputs[gate]]) + 1, UNLIMITED)
                self.entries.update([each for each in self.inputs[gate] if each < block.start])
        seen = set()
        stack = [self.root]
        while stack:
            check()
            gate = stack.pop()
            if gate not in seen:
                seen.add(gate)
                stack += sorted(self.inputs[gate], key=bulk.__getitem__)[::-1]
                if gate in element_at:
                    self.elements.append(element_at[gate])
                    self.leaves.append(gate)

    def sets(self, budget: Budget, patience: int = UNLIMITED) -> Sets:
        """Yield the minimal sets, smallest first.

        A limit raises LimitError, as does ``patience`` more work than a plain tree would take.
        """
        try:
            for members in self._sets(budget, patience):
                yield frozenset([self.elements[member] for member in members])
        except Stop as stop:
            raise limit_error("minimal_sets", stop.reason) from None

    def _sets(self, budget: Budget, patience: int) -> Iterator[list[int]]:
        def check() -> None:
            budget.check()
            if families.work > allowed:
                raise _Enough("patience")

        families = Families(check)
        linear = _WORK_PER_LINK * sum(map(len, self.inputs))
        tangled = any(len(block) > _LARGE_COMPONENT for block in self.blocks)
        allowed = 0 if tangled else linear + _WORK_AT_ONCE
        try:
            whole = self._family(families, UNLIMITED)
        except _Enough:
            whole = None
        allowed += linear + patience
        if whole is not None:
            yield from families.sets(whole, 0)
            return
        # All sets at once are too many. Small ones come far cheaper, so go size by size, in
        # longer strides while a round costs little more than the last.
        smallest, size, stride, last_round = 0, 1, 1, UNLIMITED
        while True:
            before = families.work
            families.forget_sizes()
            family = self._family(families, size)
            this_round = families.work - before
            yield from families.sets(family, smallest)
            if not families.dropped or size >= len(self.elements):
                return
            stride = 2 * stride if this_round < 2 * last_round and size > 1 else 1
            smallest, size, last_round = size + 1, size + stride, this_round

    @without_full_collections
    def _family(self, families: Families, size: int) -> int:
        """Return the root's minimal sets of at most ``size`` elements."""
        values = [NONE] * len(self.inputs)
        values[_MET] = FREE
        for element, gate in enumerate(self.leaves):
            families.check()
            values[gate] = families.family(element, NONE, FREE)
        for block in self.blocks:
            if len(block) > 1 or block.start in self.inputs[block.start]:
                self._settle(families, block, values, size)
            else:
                operands = [values[each] for each in self.inputs[block.start]]
                values[block.start] = families.join(operands, self.is_and[block.start], size)
        return values[self.root]

    def _settle(self, families: Families, block: range, values: list[int], size: int) -> None:
        """Work out a cycle of gates from nothing up, so that it never supports itself."""
        entries = self.entries.intersection(block)
        # No solution of a gate uses that gate, so a lone entry need not go round again.
        silent = entries if len(entries) == 1 and not self.retries else set()
        readers: dict[int, list[int]] = {gate: [] for gate in block}
        for gate in block:
            families.check()
            for each in self.inputs[gate]:
                if each in block and each not in silent:
                    readers[each].append(gate)
        # With retries, a chance needs one outcome that leads on and none that is hopeless. What
        # is hopeful shrinks from everything to what the last round solved.
        hopeful = [FREE] * len(block)
        while True:
            queue, queued = deque(block), set(block)
            while queue:
                gate = queue.popleft()
                queued.remove(gate)
                inputs, is_and = self.inputs[gate], self.is_and[gate]
                operands = [NONE if each in silent else values[each] for each in inputs]
                if is_and and self.retries:
                    operands = [families.join(operands, False, size)]
                    operands += [
                        hopeful[e - block.start] if e in block else values[e] for e in inputs
                    ]
                value = families.join(operands, is_and, size)
                if value != values[gate]:
                    values[gate] = value
                    queue += [reader for reader in readers[gate] if reader not in queued]
                    queued.update(readers[gate])
            if not self.retries or hopeful == values[block.start : block.stop]:
                return
            hopeful = values[block.start : block.stop]
            values[block.start : block.stop] = [NONE] * len(block)


def failing(reason: str) -> Sets:
    """Stand in for the sets of a problem that a limit left unread."""
    yield from ()
    raise limit_error("minimal_sets", reason)


def _goal_circuit(view: View) -> Circuit | None:
    """Return the circuit over the goals, or None if even all of them do not solve the start."""
    check, retries = view.budget.check, view.measure.may_loop
    listing = Exploration(view, [view.start]).expand_all()
    tips = [
        node for node, (attributes, _) in view.budget.paced(listing.items()) if is_tip(attributes)
    ]
    solved = solved_nodes(listing, retries, check, tips)
    if view.start not in solved:
        return None
    needs: dict[Node, list[Node]] = {}
    elements: dict[Node, Node] = {}

    def below(node: Node) -> list[Node]:
        attributes, links = listing[node]
        if attributes["goal"] and not attributes.get("always_holds"):
            elements[node] = node.problem if isinstance(node, RuleNode) else node
        elif is_tip(attributes):
            raise ProblemError(
                f"node {quote(node)} is unexpanded, and the minimal sets depend on what is below it"
            )
        needs[node] = [child for child in usable_children(attributes, links) if child in solved]
        return needs[node]

    ordered = list(components([view.start], below, check))
    return Circuit(listing, needs, elements, ordered, retries, check)


def minimal_sets(
    graph: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    without: Iterable[Node] = (),
    weight: Weight = "weight",
    measure: MeasureLike | None = None,
    time_limit: float | None = None,
    max_memory: int | None = None,
) -> Sets:
    """Yield the minimal sets of goals that suffice to solve the start, smallest first, lazily.

    In a fault tree these are the minimal cut sets. A rule without parts counts as its problem.
    If a limit ends the listing, reading on raises LimitError.

    >>> import andor
    >>> tree = andor.AndOrGraph(start="dark")
    >>> tree.add_or("dark", ["fuse", "both bulbs"])
    >>> tree.add_and("both bulbs", ["left", "right"])
    >>> for event in ["fuse", "left", "right"]:
    ...     tree.add_goal(event)
    >>> [sorted(events) for events in andor.minimal_sets(tree)]
    [['fuse'], ['left', 'right']]
    """
    run = Run(
        "minimal_sets",
        graph,
        start,
        goal,
        question(weight, without, time_limit, max_memory),
        measure,
    )
    run.budget.reserve()
    with run:
        circuit = _goal_circuit(run.view)
        return iter(()) if circuit is None else circuit.sets(run.budget)
    return failing(run.limit_error().reason)
