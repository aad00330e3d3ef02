"""Printed results speak the language of the problem's field."""

import json
import pickle
import random
import re
from fractions import Fraction

import pytest

import andor
from andor.support.naming import amount_text, name_text

TREE = """<opsa-mef><define-fault-tree name="t">
<define-gate name="top"><atleast min="2"><event name="a"/><event name="b"/><gate name="g"/>
</atleast></define-gate>
<define-gate name="g"><and><event name="c"/><event name="d"/></and></define-gate>
<define-basic-event name="a"><label>Valve sticks</label></define-basic-event>
<define-basic-event name="b"/><define-basic-event name="c"/><define-basic-event name="d"/>
</define-fault-tree></opsa-mef>"""


def egraph(folder, enodes, roots):
    nodes = {
        name: {"op": op, "eclass": name, "children": children}
        for name, (op, children) in enodes.items()
    }
    (folder / "e.json").write_text(json.dumps({"nodes": nodes, "root_eclasses": roots}))
    return andor.load(folder / "e.json")


def test_a_fault_tree_prints_its_cut_set_in_every_form(tmp_path):
    (tmp_path / "t.xml").write_text(TREE)
    tree = andor.load(tmp_path / "t.xml")
    forms = [tree, pickle.loads(pickle.dumps(andor.prepare(tree))), andor.explore(tree)]
    forms += [andor.solve(tree).solution, andor.solve(tree).explored]
    for name in ("t.json", "t.graphml"):
        andor.save(tree, tmp_path / name)
        forms.append(andor.load(tmp_path / name))
    for form in forms:
        lines = str(pickle.loads(pickle.dumps(andor.solve(form)))).splitlines()
        assert lines[1:] == ["Cut set of top, with 2 events:", "  a: Valve sticks", "  b"]


@pytest.mark.parametrize("seed", range(20))
def test_a_term_reads_back_as_what_was_extracted(tmp_path, seed):
    rng = random.Random(seed)
    enodes, written = {}, {}
    for name in map(str, range(12)):
        children = rng.choices(list(enodes), k=rng.randint(1, 3)) if len(enodes) > 1 else []
        enodes[name] = (op := f"operator{name}", children)
        written[name] = f"({op} {' '.join(map(written.get, children))})" if children else op
    _, first, *rest = str(andor.solve(egraph(tmp_path, enodes, ["11"]))).splitlines()
    term, names = first.removeprefix("Term: "), dict(line.strip().split(" = ") for line in rest[1:])
    while "$" in term:
        term = re.sub(r"\$\d+", lambda name: names[name[0]], term)
    assert term == written["11"]


def test_a_deep_term_that_doubles_at_each_step_stays_short(tmp_path):
    enodes = {"0": ("x", [])} | {str(n): ("+", [str(n - 1)] * 2) for n in range(1, 3000)}
    text = str(andor.solve(egraph(tmp_path, enodes, ["2999", "1"]), measure="shared"))
    assert text.splitlines()[1:4:2] == ["Terms, one for each root:", "  (+ x x)"]
    assert len(text) < 100_000


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(8037, 32), "8037/32 (about 251.16)"),
        (Fraction(-25, 2), "-25/2 (-12.5)"),
        (Fraction(1, 3000), "1/3000 (about 0.000333)"),
        (Fraction(2, 3), "2/3"),
        (7, "7"),
    ],
)
def test_a_hard_fraction_has_its_decimal(value, text):
    assert amount_text(value) == text
    graph = andor.AndOrGraph(start="s")
    graph.add_goal("s", value)
    assert f"cost {text}," in str(andor.solve(graph))


def test_sets_are_written_as_sets():
    assert name_text((frozenset({10, 2}), frozenset(), "a")) == "({2, 10}, {}, a)"
    assert name_text(("a", 1)) == "('a', 1)"
