"""Fault trees, e-graphs and parts lists, read back from their pictures."""

import json
import random
from collections import Counter

import pytest
from drawing.examples import MODELS, TIMES, read

import andor


def texts(picture):
    return [text for node in picture.nodes.values() for text in node.texts]


def width_of(picture):
    return float(picture.size[0].removesuffix("pt"))


def gates_in(picture):
    """Each gate's symbol and inputs, by name. A repeat has a triangle and no inputs."""
    found = {}
    for line in picture.links:
        tail, head = (picture.nodes[id].texts[0] for id in picture.ends(line))
        if "symbol" not in line.classes:
            found.setdefault(tail, [None, set()])[1].add(head)
        elif line.classes[-1] not in ("stem", "transfer", "basic"):
            found.setdefault(tail, [None, set()])[0] = line.classes[-1]
    return found


def assert_no_box_hides_another(picture):
    boxes = []
    for node in picture.nodes.values():
        if "points" in node.first_shape:
            corners = (map(float, pair.split(",")) for pair in node.first_shape["points"].split())
            xs, ys = zip(*corners, strict=True)
            boxes.append((min(xs), min(ys), max(xs), max(ys)))
    for at, (left, top, right, bottom) in enumerate(boxes):
        for other in boxes[:at]:
            assert right <= other[0] or other[2] <= left or bottom <= other[1] or other[3] <= top


def test_a_fault_tree_has_symbols_probabilities_and_no_invented_nodes():
    picture = read(andor.solve(MODELS["cooling"]()))
    gates = gates_in(picture)
    assert gates["The tank overheats"][0] == "or"
    assert gates["No coolant flows"] == ["and", {"Line A is dry", "Line B is dry"}]
    assert gates["The heat goes"] == ["atleast", {f"Sensor {n} sticks" for n in (1, 2, 3)}]
    assert {"2/3", "p = 0.05"} <= set(texts(picture))
    assert not any("cost" in text or "last" in text for text in texts(picture))
    assert texts(picture).count("GRID") == 1, "a shared gate is drawn once"
    assert picture.caption.startswith("Optimal cut set: 2 events")


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 10))]
)
def test_every_gate_shows_its_connective_and_inputs(seed):
    rng = random.Random(seed)
    events = {f"event{n}": ("", 0.1) for n in range(12)}
    gates, unused = {}, []
    for number in range(16):
        kind = rng.choice(["and", "or", "or", 'atleast min="2"', "nand", "nor", "xor", "not"])
        size = {"not": 1, "xor": 2}.get(kind, rng.randint(3, 5))
        inputs = rng.sample([*events, *gates], size)
        gates[f"g{number}"] = ("", kind, " ".join(inputs))
        unused = [*(name for name in unused if name not in inputs), f"g{number}"]
    gates["top"] = ("", "or", " ".join([*unused, "event0"]))
    picture = read(MODELS["fault_tree"](gates, events), max_nodes=None)
    assert gates_in(picture) == {
        name: [kind.split()[0], set(inputs.split())] for name, (_, kind, inputs) in gates.items()
    }
    assert_no_box_hides_another(picture)


def test_negation_is_a_word_in_plain_dot_and_never_an_arc():
    tree = MODELS["fault_tree"]({"top": ("", "xor", "a b")}, {"a": ("", 0.1), "b": ("", 0.2)})
    assert ">XOR<" in andor.to_graphviz(tree).source
    for style in ({"notation": "arcs"}, {"status": True}):
        with pytest.raises(andor.ProblemError, match="negation"):
            andor.to_graphviz(tree, **style)


def test_a_cut_fault_tree_keeps_its_cut_set_and_counts_the_rest():
    events = {f"e{n}": ("", 0.1) for n in range(300)}
    gates = {"top": ("", "or", " ".join(f"g{n}" for n in range(100)))}
    gates |= {f"g{n}": ("", "and", f"e{n} e{n + 100} e{n + 200}") for n in range(100)}
    gates["g77"] = ("", "and", "e77 e177")
    picture = read(andor.solve(MODELS["fault_tree"](gates, events)))
    assert picture.bold() == {"top", "g77", "e77", "e177"}
    shown = {name for name in picture.named if name in gates or name in events}
    assert f"Not shown: {400 - len(shown)} of 400" in picture.caption
    assert f"… {100 - sum(name[0] == 'g' for name in shown)} more inputs" in picture.named


@pytest.mark.parametrize("direction", ["TB", "RL"])
def test_an_e_graph_shows_operators_and_the_order_of_their_arguments(tmp_path, direction):
    nodes = {name: {"op": name, "eclass": str(700 + n)} for n, name in enumerate("xy")}
    nodes["minus"] = {"op": "<->", "eclass": "702", "children": ["y", "x", "y"]}
    nodes["same"] = {"op": "id", "eclass": "702", "children": ["minus"]}
    (tmp_path / "e.json").write_text(json.dumps({"nodes": nodes, "root_eclasses": ["702"]}))
    picture = read(andor.solve(andor.load(tmp_path / "e.json")), direction=direction)
    assert sorted(texts(picture)) == ["<->", "id", "root", "x", "y"]
    assert all("stroke-dasharray" in node.first_shape for node in picture.named.values())
    leaving = [line for line in picture.links if picture.ends(line)[0].startswith("n")]
    leaving.sort(key=lambda line: line.points[0].real if direction == "TB" else line.points[0].imag)
    heads = [picture.nodes[picture.ends(line)[1]].texts[0] for line in leaving]
    assert heads == ["y", "x", "y", "<->"]
    assert picture.caption == "Optimal term: cost 4"


def test_a_large_bill_of_materials_fits_a_page_whole():
    bicycle = MODELS["bicycle"]()
    picture = read(bicycle)
    assert width_of(picture) < 900
    assert "Not shown" not in picture.caption
    rows = {id: node.texts[0] for id, node in picture.nodes.items()}
    parents = {head: tail for tail, head in map(picture.ends, picture.links)}
    found = Counter()
    for id, parent in parents.items():
        if not rows[id].startswith(("assemble", "price")):
            parent = parents[parent] if rows[parent].startswith("assemble") else parent
            found[rows[parent].rpartition(f"{TIMES} ")[2], rows[id]] += 1
    assert found == Counter(
        (rule.problem, part if count == 1 else f"{count} {TIMES} {part}")
        for rule, part, count in bicycle.edges(data="count", default=1)
        if isinstance(rule, andor.RuleNode)
    )


def test_a_parts_list_says_each_of_a_cost_and_never_of_a_label():
    bicycle = MODELS["bicycle"]()
    bicycle.nodes["spoke"]["label"] = "cost centre 7"
    assert "cost centre 7, cost 0.4 each" in texts(read(bicycle))


@pytest.mark.slow
def test_real_models_are_drawn_in_their_notations_at_a_size_for_a_page(data):
    files = [*sorted(data.glob("egraphs/[de]*/*.json.gz")), *sorted(data.glob("faulttree/*.xml"))]
    assert len(files) > 25
    for file in files:
        graph = andor.load(file)
        picture = read(graph if "das9601" in file.name else andor.solve(graph, measure="sum"))
        assert width_of(picture) < 1800, file.name
        if file.suffix == ".xml":
            assert gates_in(picture)
            assert_no_box_hides_another(picture)
        else:
            assert "root" in texts(picture)
            assert " term: cost" in picture.caption
