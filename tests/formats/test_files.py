"""load, for the formats that it only reads, and what holds for every format."""

import csv
import gzip
import itertools
import json
import random
import re
import sys
import unicodedata
from fractions import Fraction
from types import SimpleNamespace

import networkx as nx
import pytest
from hypothesis import given, settings, strategies as st
from oracle import best_cost, solution_graphs

import andor
from andor import ProblemError, RuleNode
from andor.formats.registry import FORMATS

TOML = """\
start = "cart"
goals = { plank = 2, wheel = 6, "café" = 0.5 }

[[rules]]
solves = "cart"
needs = { frame = 1, wheel = 4, "café" = 2 }
cost = 2
label = "assemble"

[or]
frame = { kit = 1, plank = 9 }
[and]
kit = ["plank", "plank"]
[h]
frame = 4
"""
NODE_LINK = """{"directed": true, "graph": {"start": "s"},
"nodes": [{"id": "s", "kind": "and", "cost": 1}, {"id": "a", "goal": false},
          {"id": "café", "goal": true, "cost": 2}],
"edges": [{"source": "s", "target": "a", "weight": 3, "count": 2},
          {"source": "s", "target": "café", "weight": 0}, {"source": "a", "target": "café"}]}
"""
GRAPHML = """<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="s" for="graph" attr.name="start" attr.type="string"/>
<key id="g" for="node" attr.name="goal" attr.type="boolean"><default>false</default></key>
<key id="w" for="edge" attr.name="weight" attr.type="int"><default>5</default></key>
<graph edgedefault="directed"><data key="s">s</data>
<node id="s"/><node id="a"/><node id="café"><data key="g">true</data></node>
<edge source="s" target="a"/>
<edge source="café" target="a" directed="false"><data key="w">2</data></edge>
</graph></graphml>
"""
EGRAPH = """{"nodes": {
"mul": {"op": "*", "eclass": "x", "children": ["two", "a", "two"], "cost": 4},
"old": {"op": "<<", "eclass": "x", "cost": 0, "subsumed": true},
"two": {"op": "2", "eclass": "k"},
"a": {"op": "café", "eclass": "y", "cost": 0.5}},
"root_eclasses": ["x", "x"]}
"""
DIMACS = "c café\np sp 4 4\na 1 2 7\nc again\na 1 2 3\na 1 2 9\na 2 3 0\n"
OPEN_PSA = """<?xml version="1.0"?>
<opsa-mef><define-fault-tree name="t">
<define-gate name="top"><label>x</label><and><gate name="v"/><event name="café"/></and>
</define-gate>
<define-gate name="v"><atleast min="2">
<basic-event name="a"/><basic-event name="b"/><basic-event name="c"/></atleast></define-gate>
</define-fault-tree><model-data><define-basic-event name="café"/></model-data></opsa-mef>
"""
PHASE = """<define-alignment name="year"><define-phase name="repair" time-fraction="1">
<set-house-event name="h"><constant value="true"/></set-house-event>
</define-phase></define-alignment>"""
CSV = "item,part,quantity,cost\ncart,café,4,1\ncafé,,,2.5\n"
SAMPLES = {
    "a.toml": TOML,
    "links.json": NODE_LINK,
    "a.graphml": GRAPHML,
    "egraph.json": EGRAPH,
    "a.gr": DIMACS,
    "a.xml": OPEN_PSA,
    "a.csv": CSV,
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def read(name, content, **options):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return andor.load(path, **options)

    return read


def edited(name, old, new):
    assert old in SAMPLES[name]
    return SAMPLES[name].replace(old, new)


@pytest.mark.parametrize(
    ("name", "cost"),
    [("a.toml", 32), ("links.json", 15), ("a.graphml", 7), ("egraph.json", 13), ("a.csv", 11)],
)
def test_samples_cost_what_they_should(read, name, cost):
    assert best_cost(read(name, SAMPLES[name])) == cost


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_takes_files_as_they_are_saved(read, name):
    text = SAMPLES[name]
    clean = read(name, text)
    for other_name, content in [
        (name, text.replace("\n", "\r\n")),
        (name, text.replace("\n", "\r")),
        (name, text.replace("\n", "  \n\n")),
        (name, text.rstrip()),
        (name, "\ufeff" + text),
        (name.upper(), text),
        (name + ".GZ", gzip.compress(text.encode())),
    ]:
        assert nx.utils.graphs_equal(read(other_name, content), clean)
    for encoding in "cp1252", "utf-16":
        assert nx.utils.graphs_equal(read(name, text.encode(encoding), encoding=encoding), clean)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.toml", "[and]", "[AND]"),
        ("a.toml", "solves", "Solves"),
        ("a.toml", "cost = 2", 'cost = " 2 "'),
        ("a.toml", "0.5", '"0,5"'),
        ("a.toml", "0.5", '"1/2"'),
        ("a.toml", '"plank"]', '" plank "]'),
        ("a.toml", '"café" = 2', unicodedata.normalize("NFD", '"café" = 2')),
        ("links.json", '"edges"', '"links"'),
        ("links.json", '"directed": true,', ""),
        ("links.json", '"directed": true', '"Directed": "TRUE"'),
        ("links.json", '"kind": "and"', '"Kind": " AND"'),
        ("links.json", "false", '"false"'),
        ("links.json", '"weight": 3', '"Weight": "3"'),
        ("links.json", '"target": "a"', '"Target": "a "'),
        ("a.graphml", '"boolean"', '"string"'),
        ("a.graphml", '"int"', '"string"'),
        ("a.graphml", ">2<", "> 2.0 <"),
        ("a.graphml", ' xmlns="http://graphml.graphdrawing.org/xmlns"', ""),
        ("egraph.json", '"cost": 4', '"Cost": "4"'),
        ("egraph.json", '"op": "2"', '"op": "2", "subsumed": "false"'),
        ("a.gr", "a 2 3 0", "  A\t2  3 0.0"),
        ("a.xml", "and>", "AND>"),
        ("a.xml", '<gate name="v"/>', '<gate name="t.v "/>'),
        ("a.xml", "<opsa-mef>", '<!DOCTYPE opsa-mef SYSTEM "absent.dtd"><opsa-mef>'),
    ],
)
def test_files_as_they_are_typed(read, name, old, new):
    assert nx.utils.graphs_equal(read(name, edited(name, old, new)), read(name, SAMPLES[name]))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("a.toml", "needs", "neds", "rule 1: it has an unknown key 'neds'; did you mean 'needs'"),
        ("a.toml", "goals", "goal", "did you mean 'goals'"),
        ("a.toml", 'start = "cart"', 'start = "crat"', "did you mean 'cart'"),
        ("a.toml", "start =", 'measure = "maxx"\nstart =', "did you mean 'max'"),
        ("a.toml", "frame = 4", "fram = 4", "did you mean 'frame'"),
        ("a.toml", "cost = 2", "cost = nan", "rule 1: a rule for 'cart': cost must be a number"),
        ("a.toml", "cost = 2", "cost = true", "rule 1: cost must be a number"),
        ("a.toml", "cost = 2", 'cost = "1,234"', "may be 1234 or 1.234"),
        ("a.toml", "cost = 2", "cost = ", "line 7"),
        ("a.toml", "cost = 2", 'goals = ["x"]', "move 'goals' above"),
        ("a.toml", "wheel = 4", "wheel = 0", "count must be a finite number above 0"),
        ("a.toml", "wheel = 4", "wheel = { cuont = 4 }", "did you mean 'count'"),
        ("a.toml", "wheel = 4", "wheel = { p = 1 }", "no measure is stated"),
        ("a.toml", "kit = 1", "kit = { count = 2 }", "only an AND node's has count"),
        ("a.toml", "kit = [", "frame = [", "[and] 'frame'"),
        ("links.json", '"kind"', '"type"', "needs kind='and'"),
        ("links.json", '"kind"', '"knid"', "node 's': it has 'knid' but no 'kind'"),
        ("links.json", '"goal": true', '"gaol": true', "did you mean 'goal'"),
        ("links.json", '"goal": true', '"goal": NaN', "goal must be true or false"),
        ("links.json", '"weight": 3', '"wieght": 3', "link 's' -> 'a': it has 'wieght'"),
        ("links.json", '"weight"', '"cost"', "links have 'cost' but none has 'weight'"),
        ("links.json", '"weight": 3', '"weight": "far"', "link 's' -> 'a': weight must be"),
        ("links.json", '"weight": 3', '"weight": 3, "weight": 4', "the key 'weight' twice"),
        ("links.json", '"directed": true', '"directed": false', "AND node in an undirected"),
        ("links.json", '"start"', '"strat"', "did you mean 'start'"),
        ("links.json", '"edges"', '"egdes"', "did you mean 'edges'"),
        ("links.json", '"target": "a"', '"target": "cafe"', "did you mean 'café'"),
        ("links.json", '"source": "a"', '"sorce": "a"', "edges[2] has no 'source'"),
        ("links.json", '"source": "a"', '"source": "s"', "twice under an AND node"),
        ("links.json", '"id": "a"', '"id": "s"}, {"id": "a"', "node 's' is listed twice"),
        ("links.json", '"id": "a"', '"id": {}', "not hashable"),
        ("links.json", "false", "", "line 2, column"),
        ("a.graphml", ">2<", ">far<", "line 9: 'weight' must be"),
        ("a.graphml", 'key="w"', 'key="v"', "line 9: no <key> has the id 'v'"),
        ("a.graphml", '<node id="a"/>', '<node id="a"><graph/></node>', "line 7: a <graph>"),
        ("a.graphml", "</graph>", "", "line 10"),
        ("egraph.json", '["x", "x"]', '["x", ["y"]]', "must be a list of classes"),
        ("egraph.json", '"a", "two"]', '"a", "twoo"]', "e-node 'mul': its child 'twoo'"),
        ("egraph.json", '"children"', '"childern"', "did you mean 'children'"),
        ("egraph.json", ', "eclass": "k"', "", "e-node 'two' needs 'eclass'"),
        ("a.gr", "a 2 3 0", "a 2 5 0", "line 7: node 5 is not among the nodes 1 to 4"),
        ("a.gr", "a 2 3 0", "a 0 3 0", "line 7: node 0"),
        ("a.gr", "a 2 3 0", "a 2 3 nan", "line 7: the weight must be a number"),
        ("a.gr", "a 2 3 0", "a 2 3", "line 7 must read 'a FROM TO WEIGHT'"),
        ("a.gr", "a 2 3 0", "", "promises 4 arcs, but the file has 3"),
        ("a.gr", "p sp 4 4", "", "line 3 must read 'p sp NODES ARCS'"),
        ("a.gr", "p sp 4 4", "p sp 9999999999 9999999999", "more than the limit"),
        ("a.xml", '<gate name="v"/>', '<gate name="vv"/>', "not defined; did you mean 'v'"),
        ("a.xml", '<event name="café"', '<event name="cafe"', "did you mean 'café'"),
        ("a.xml", '<basic-event name="a"/>', '<gate name="top"/>', "form a cycle"),
        ("a.xml", "define-gate", "define-gaet", "did you mean <define-gate>"),
        ("a.xml", 'name="a"', 'name="b"', "one of its inputs twice"),
        ("a.xml", 'min="2"', 'min="4"', "min must be from 1 to its 3 inputs"),
        ("a.xml", 'name="a"', 'name="other.café"', "'other.café' is not defined"),
        ("a.xml", '<gate name="v"/>', '<basic-event name="v"/>', "'v' is a gate, not"),
        ("a.xml", 'gate name="top"', 'gate name="top" role="secret"', "public or private"),
        ("a.xml", 'gate name="top"', 'gate name="v" role="private"', "already defined on line 3"),
        ("a.xml", "<model-data>", PHASE + "<model-data>", "<set-house-event> would change"),
        ("links.json", '"graph"', '"goals": ["a"], "graph"', "the key 'goals' is not read"),
        ("a.xml", "<model-data>", '<model-data><include file="b.xml"/>', "<include>"),
    ],
)
def test_refusals_name_the_file_the_place_and_the_cause(read, name, old, new, message):
    with pytest.raises(ProblemError, match=f"{name}: .*{re.escape(message)}"):
        read(name, edited(name, old, new))


@pytest.mark.parametrize("section", ["[or]", "[AND]"])
@pytest.mark.parametrize("key", ["start", "measure", "goals"])
def test_a_setting_typed_below_a_section_is_not_taken_for_a_node(read, section, key):
    lines = {"start": 'start = "s"', "measure": 'measure = "max"', "goals": 'goals = ["t"]'}
    late = lines.pop(key)
    with pytest.raises(ProblemError, match=f"move '{key}' above"):
        read("a.toml", "\n".join([*lines.values(), section, 's = ["t"]', late]))


def test_nodes_may_have_the_names_of_settings(read):
    text = 'goals = ["t"]\n[or]\nstart = ["measure"]\nmeasure = "t"'
    assert andor.solve(read("a.toml", text), "start").path == ["start", "measure", "t"]


def test_a_kind_in_any_case_makes_a_file_directed(read):
    text = NODE_LINK.replace('"directed": true,', "").replace('"kind"', '"Kind"')
    assert nx.utils.graphs_equal(read("links.json", text), read("links.json", NODE_LINK))


def test_the_file_itself_may_be_at_fault(read, tmp_path):
    with pytest.raises(ProblemError, match=r"absent\.toml: there is no such file") as caught:
        andor.load(tmp_path / "absent.toml")
    assert isinstance(caught.value, FileNotFoundError)
    (tmp_path / "folder.json").mkdir()
    with pytest.raises(ProblemError, match="not a regular file"):
        andor.load(tmp_path / "folder.json")
    for name, content, message in [
        ("a.tml", TOML, "did you mean '.toml'"),
        ("a.csv", " \n", "empty"),
        ("a.csv", CSV.encode("cp1252"), "line 2 is not UTF-8"),
        ("a.gr.gz", DIMACS, "cannot be unpacked"),
        ("a.gr.gz", gzip.compress(DIMACS.encode())[:-9], "cannot be unpacked"),
    ]:
        with pytest.raises(ProblemError, match=message):
            read(name, content)


def test_what_is_no_path(tmp_path):
    with (tmp_path / "a.json").open("w") as file:
        for path in {"nodes": []}, file, {tmp_path}, None, b"a.json", "a\0.json":
            with pytest.raises(ProblemError, match=r"must be a file's name.*node_link_graph"):
                andor.load(path)
            with pytest.raises(ProblemError, match=r"must be a file's name.*opens the file"):
                andor.save(nx.DiGraph(), path)


def test_one_line_registers_a_format(tmp_path, monkeypatch):
    module = SimpleNamespace(
        read=lambda source: (nx.parse_edgelist(source.text().splitlines()), True),
        write=lambda graph: "\n".join(nx.generate_edgelist(graph)),
    )
    monkeypatch.setitem(sys.modules, "andor.formats.edges", module)
    monkeypatch.setitem(FORMATS, ".edges", "edges")
    andor.save(nx.Graph([("a", "b")]), tmp_path / "a.edges.gz")
    assert list(andor.load(tmp_path / "a.edges.gz").edges) == [("a", "b")]
    for call in andor.load, lambda path: andor.save(nx.Graph(), path):
        with pytest.raises(ProblemError, match=r"did you mean '\.edges'"):
            call(tmp_path / "a.egdes")


def test_size_limits(read):
    size = len(DIMACS.encode())
    assert len(read("a.gr", DIMACS, max_bytes=size)) == 4
    with pytest.raises(ProblemError, match="larger than the limit"):
        read("a.gr", DIMACS, max_bytes=size - 1)
    packed = gzip.compress(DIMACS.encode() + b"\n" * 1000)
    assert len(read("a.gr.gz", packed, max_bytes=size + 1000)) == 4
    with pytest.raises(ProblemError, match="unpacks to more than the limit"):
        read("a.gr.gz", packed, max_bytes=size + 999)


@pytest.mark.parametrize("depth", [101, 100_000])
def test_nesting_limit(read, depth):
    lists = "[" * depth + "]" * depth
    for name, content in [
        ("links.json", edited("links.json", '"id": "a"', f'"x": {lists}, "id": "a"')),
        ("a.toml", "a." * depth + "a = 1"),
        ("a.toml", f"goals = {lists}"),
        ("a.xml", "<opsa-mef>" + "<and>" * depth),
        ("a.graphml", "<graphml>" + "<node>" * depth),
    ]:
        with pytest.raises(ProblemError, match=r"deeper than the limit|must be a name"):
            read(name, content)


@pytest.mark.parametrize("entity", ['"text"', 'SYSTEM "a.csv"'])
@pytest.mark.parametrize(("name", "root"), [("a.xml", "opsa-mef"), ("a.graphml", "graphml")])
def test_xml_entities_are_refused(read, name, root, entity):
    with pytest.raises(ProblemError, match="the entity 'e' is refused"):
        read(name, f"<!DOCTYPE {root} [<!ENTITY e {entity}>]><{root}>&e;</{root}>")


JUNK = ["", "0", "-1", "1e999", "9" * 5000, "nan", "true", "null", "[]", "{}", '""', '"', "[[1]]"]
JUNK += ['{"a": 1}', "\n", "\0", ",", "<", "and", "s", "v", "id", "nodes", "parts", "$", "²"]


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 999), st.sampled_from(JUNK)), min_size=1, max_size=2))
def test_damage_gives_a_graph_or_a_one_line_refusal(read, name, changes):
    tokens = re.findall(r'"[^"]*"|\w+|.|\n', SAMPLES[name])
    for position, junk in changes:
        tokens[position % len(tokens)] = junk
    try:
        outcome = read(name, "".join(tokens))
    except ProblemError as error:
        outcome = str(error)
    if isinstance(outcome, str):
        assert name in outcome
        assert "\n" not in outcome
    else:
        assert andor.solved_labeling(outcome).keys() == set(outcome)


def test_another_weight_and_measure(read):
    text = NODE_LINK.replace('"weight"', '"cost"')
    with pytest.raises(ProblemError, match="'a' -> 'café' has no 'cost'"):
        read("a.json", text, weight="cost")
    text = text.replace('"café"}]', '"café", "cost": 1}]')
    assert best_cost(read("a.json", text, weight="cost")) == 15
    assert best_cost(read("a.json", text, weight=None)) == 12
    with pytest.raises(ProblemError, match="did you mean 'cost'"):
        read("a.json", text, weight="cots")
    chance = edited(
        "a.toml", '["plank", "plank"]', '{ plank = { p = "1/3" }, wheel = { p = "2/3" } }'
    )
    assert read("a.toml", chance, measure="max").edges["kit", "plank"]["p"] == Fraction(1, 3)


@pytest.mark.parametrize(
    ("options", "h"),
    [({"measure": "sum"}, 4), ({"measure": "max"}, None), ({"weight": None}, None)],
)
def test_h_goes_with_the_weights_and_the_measure(read, options, h):
    assert read("a.toml", 'measure = "sum"\n' + TOML, **options).nodes["frame"].get("h") == h


def test_links_by_position(read):
    def edges(key, names, target=2):
        links = [{"source": 1, "target": target}]
        data = {"directed": True, "nodes": [{key: name} for name in names], "links": links}
        return list(read("a.json", json.dumps(data)).edges)

    assert edges("name", "xyz") == edges("index", [0, 1, 2]) == [(1, 2)]
    assert edges("id", "xyz") == [("y", "z")]
    assert edges("id", "120") == [("1", "2")]
    with pytest.raises(ProblemError, match="no 'id'; if 'number' is that"):
        edges("number", [1, 2, 3])
    with pytest.raises(ProblemError, match="node 3 is not in the graph"):
        edges("name", "xyz", target=3)


def test_what_yed_writes(read):
    text = """<graphml xmlns:y="http://www.yworks.com/xml/graphml">
    <key id="n" for="node" yfiles.type="nodegraphics"/><key id="l" for="node" attr.name="label"/>
    <key id="e" for="edge" yfiles.type="edgegraphics"/>
    <key id="x" for="node" attr.name="Expanded" attr.type="boolean"><default>true</default></key>
    <graph edgedefault="directed">
    <node id="n0"><data key="n"><y:GenericNode><y:NodeLabel hasText="false"/>
      <y:NodeLabel>Mill<y:LabelModel/>
      </y:NodeLabel></y:GenericNode></data></node>
    <node id="n1"><data key="l">own</data>
      <data key="n"><y:ShapeNode><y:NodeLabel>shown</y:NodeLabel></y:ShapeNode></data></node>
    <edge source="n0" target="n1">
      <data key="e"><y:PolyLineEdge><y:EdgeLabel>ferry</y:EdgeLabel></y:PolyLineEdge></data></edge>
    </graph></graphml>"""
    graph = read("a.graphml", text)
    assert graph.nodes["n0"] == {"label": "Mill", "Expanded": True}
    assert graph.nodes["n1"]["label"] == "own"
    assert andor.solve(graph, "n0", "n1").actions == ["ferry"]


@pytest.mark.parametrize("measure", ["sum", "shared"])
def test_a_null_cost_is_infinite(read, measure):
    text = edited("egraph.json", '"cost": 0, "subsumed": true', '"cost": null')
    assert andor.solve(read("a.json", text), "x", measure=measure).choices["x"] == RuleNode("x", 0)
    assert not andor.solve(read("a.json", text.replace("0.5", "null")), measure=measure).solved


def test_a_missing_root_class_bars_only_the_roots(read):
    graph = read("a.json", edited("egraph.json", '["x", "x"]', '["x", "gone"]'))
    assert andor.solve(graph, "x").cost == 6.5
    result = andor.solve(graph)
    assert (result.status, list(result.dead_ends)) == ("unsolvable", ["gone"])


def test_what_networkx_writes(read):
    grid = nx.grid_2d_graph(2, 3)
    grid.graph["start"] = (0, 0)
    grid.nodes[1, 2].update(goal=True, host=7, H="foreign")
    for edges in "edges", "links":
        text = json.dumps(nx.node_link_data(grid, edges=edges))
        assert nx.utils.graphs_equal(read("a.json", text), grid)
    roads = nx.MultiDiGraph([("a", "b", {"weight": 8}), ("a", "b", {"weight": 2.5})])
    assert nx.utils.graphs_equal(read("a.graphml", "\n".join(nx.generate_graphml(roads))), roads)


def test_no_parallel_link_is_lost(read):
    links = [{"source": 1, "target": "2", "weight": weight} for weight in (3, 8)]
    graph = read("a.json", json.dumps({"nodes": [{"id": 1}, {"id": 2}], "links": links}))
    assert list(graph.edges(data="weight")) == [(1, 2, 3), (1, 2, 8)]


def test_an_egraph_keeps_what_rebuilds_the_term(read):
    graph = read("a.json", EGRAPH)
    assert list(graph["x"]) == [RuleNode("x", 0)]
    enode = graph.nodes[RuleNode("x", 0)]
    assert (enode["id"], enode["label"], enode["parts"]) == ("mul", "*", ("k", "y", "k"))


names = st.text(min_size=1, max_size=3).map(lambda s: unicodedata.normalize("NFC", s.strip()))
names = names.filter(bool) | st.sampled_from("abc")
amounts = st.integers(1, 9) | st.floats(0.1, 9)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(names, st.dictionaries(names, amounts, max_size=3), amounts), max_size=4),
    st.dictionaries(names, amounts, min_size=1, max_size=3),
)
def test_toml_mirrors_the_builders(read, rules, goals):
    def text(name):
        return '"' + "".join(f"\\U{ord(c):08x}" for c in name) + '"'

    def table(numbers):
        return "{" + ", ".join(f"{text(name)} = {n}" for name, n in numbers.items()) + "}"

    built, lines = andor.AndOrGraph(), [f"goals = {table(goals)}"]
    for problem, parts, cost in rules:
        built.add_rule(problem, parts, cost)
        lines += ["[[rules]]", f"solves = {text(problem)}", f"needs = {table(parts)}", f"{cost=}"]
    for goal, cost in goals.items():
        built.add_goal(goal, cost)
    assert nx.utils.graphs_equal(read("a.toml", "\n".join(lines)), built)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 4), st.integers(-3, 10**30))))
def test_dimacs_keeps_every_node_and_the_cheapest_arcs(read, arcs):
    lines = [f"p sp 5 {len(arcs)}", *(f"a {a} {b} {weight}" for a, b, weight in arcs)]
    graph = read("a.gr", "\n".join(lines))
    cheapest = {(a, b): weight for a, b, weight in sorted(arcs, reverse=True)}
    assert list(graph) == [1, 2, 3, 4, 5]
    assert nx.get_edge_attributes(graph, "weight") == cheapest
    assert set(graph.in_edges) == set(cheapest)


@pytest.mark.parametrize("seed", range(30))
def test_an_egraph_has_a_solution_for_each_term(read, seed):
    rng = random.Random(seed)
    enodes = {}
    for number in range(8):
        eclass = number // 2
        below = [name for name, enode in enodes.items() if enode["eclass"] < eclass]
        children = rng.choices(below, k=rng.randint(0, 3)) if below else []
        enodes[f"n{number}"] = {"eclass": eclass, "children": children, "cost": rng.randint(0, 5)}

    def cheapest(eclass):
        return min(
            enode["cost"] + sum(cheapest(enodes[child]["eclass"]) for child in enode["children"])
            for enode in enodes.values()
            if enode["eclass"] == eclass
        )

    graph = read("a.json", json.dumps({"nodes": enodes, "root_eclasses": [3, 2]}))
    assert best_cost(graph) == cheapest(3) + cheapest(2)


def random_formula(rng, inputs, depth):
    """A formula as XML, and as a function of the events that have occurred."""
    arguments = [
        (f'<event name="{name}"/>', holds) for name, holds in rng.sample(inputs, rng.randint(1, 5))
    ]
    if depth and rng.random() < 0.5:
        arguments.append(random_formula(rng, inputs, depth - 1))
    least = rng.randint(1, len(arguments))
    tag, least = rng.choice([("or", 1), ("and", len(arguments)), *[("atleast", least)] * 2])
    inner = "".join(text for text, _ in arguments)
    return (
        f'<{tag} min="{least}">{inner}</{tag}>',
        lambda events: sum(holds(events) for _, holds in arguments) >= least,
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_fault_tree_is_solved_just_when_its_formula_holds(read, seed):
    rng = random.Random(seed)
    inputs = [(name, lambda events, name=name: name in events) for name in "abcde"]
    inputs += [("on", lambda _: True), ("off", lambda _: False)]
    text = '<define-house-event name="on"><constant value="true"/></define-house-event>'
    text += '<define-house-event name="off"/>'
    for name in "g", "h", "top":
        formula, holds = random_formula(rng, inputs, 2)
        text = f'<define-gate name="{name}">{formula}</define-gate>{text}'
        inputs.append((name, holds))
    graph = read("a.xml", f"<opsa-mef>{text}</opsa-mef>")
    for size in range(6):
        for events in itertools.combinations("abcde", size):
            absent = [name for name in "abcde" if name in graph and name not in events]
            assert (andor.solved_labeling(graph, without=absent)["top"] == "solved") == holds(
                events
            )
    below = nx.descendants(graph, "top")
    assert {node for node in below if graph.nodes[node].get("goal")} <= set("abcde")


SCOPES = """<opsa-mef><define-fault-tree name="site">
<define-gate name="top">{top}</define-gate>
<define-basic-event name="fan"/>
<define-component name="east" role="private">
  <define-basic-event name="fan"/><define-basic-event name="belt"/>
  <define-basic-event name="grid" role="public"/>
  <define-house-event name="fuse"/>
  <define-gate name="g">{east}</define-gate>
  <define-component name="room">
    <define-basic-event name="lamp"/><define-gate name="g">{room}</define-gate>
  </define-component>
</define-component></define-fault-tree>
<model-data><define-basic-event name="fuse"/></model-data></opsa-mef>"""
GATES = {"top": "top", "east": "site.east.g", "room": "site.east.room.g"}


@pytest.mark.parametrize(
    ("where", "name", "event"),
    [
        ("top", "fan", "fan"),
        ("top", "site.fan", "fan"),
        ("top", "east.fan", "site.east.fan"),
        ("top", "site.east.room.lamp", "site.east.room.lamp"),
        ("top", "grid", "grid"),
        ("top", "east.grid", "grid"),
        ("top", "belt", "belt"),
        ("top", "room.lamp", None),
        ("top", "west.fan", None),
        ("east", "fan", "site.east.fan"),
        ("east", "fuse", "fuse"),
        ("east", "room.lamp", "site.east.room.lamp"),
        ("room", "fan", "fan"),
        ("room", "belt", "site.east.belt"),
    ],
)
def test_a_name_is_looked_up_from_where_it_stands(read, where, name, event):
    formulas = dict.fromkeys(GATES, '<event name="grid"/>')
    text = SCOPES.format_map(formulas | {where: f'<basic-event name="{name}"/>'})
    if event is None:
        with pytest.raises(ProblemError, match=f"'{name}' is not defined"):
            read("a.xml", text)
    else:
        assert list(andor.minimal_sets(read("a.xml", text), GATES[where])) == [{event}]


def test_a_top_that_always_holds(read):
    formula = '<or><basic-event name="leak"/><constant value="true"/></or>'
    graph = read("a.xml", f'<opsa-mef><define-gate name="top">{formula}</define-gate></opsa-mef>')
    assert list(andor.minimal_sets(graph)) == [set()]
    assert andor.solve(graph).cost == 0


def test_a_vote_lists_no_combinations(read):
    def vote(least, among):
        events = "".join(f'<basic-event name="e{number}"/>' for number in range(among))
        gate = f'<define-gate name="top"><atleast min="{least}">{events}</atleast></define-gate>'
        return read("a.xml", f"<opsa-mef>{gate}</opsa-mef>")

    assert len(vote(30, 60)) < 2 * 30 * 31 + 60
    small = vote(3, 6)
    assert small.graph == {"start": "top", "measure": "shared", "notation": "gates"}
    assert len(list(solution_graphs(small))) == 20
    assert best_cost(small, "shared") == 3
    with pytest.raises(ProblemError, match="limit"):
        vote(1000, 2000)


def expected(folder):
    with (folder / "expected.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_real_egraphs_have_their_sizes(data):
    for row in expected(data / "egraphs"):
        graph = andor.load(data / "egraphs" / row["file"])
        rules = sum(isinstance(node, RuleNode) for node in graph)
        assert (len(graph) - rules - 1, rules) == (int(row["or_nodes"]), int(row["and_nodes"]))


@pytest.mark.slow
def test_real_fault_trees_have_their_top_gates(data):
    for row in expected(data / "faulttree"):
        path = data / "faulttree" / row["file"]
        assert andor.load(path).graph["start"] == row["top"]
