import pickle
import re

import networkx as nx
import pytest
from drawing.examples import detour, graph_of_rules, random_rules
from oracle import admissible_h, random_graph
from svg_reading import Reading

import andor
from andor.domains import bill_of_materials, counterfeit_coin, route_map
from andor.drawing.replay import Replay
from andor.support.limits import Stop

PATH_SEARCHES = {
    "astar": {},
    "bf_star": {"delayed": False},
    "beam": {"width": 1},
    "bidirectional": {},
    "breadth_first": {"repeats": "path"},
    "ida_star": {},
    "iterative_deepening": {},
    "branch_and_bound": {},
}


def stills(trace):
    replay = Replay(trace, {})
    return ((step, replay.still(step.index)) for step in trace)


def sentences(result, **style):
    return [frame.sentence for frame in Replay(result.trace, style).frames]


def last_notes(result):
    replay = Replay(result.trace, {})
    scene = replay.still(len(replay.frames) - 1)
    return {box.node: box.notes[-1] for box in scene.boxes if box.notes}


def own(place):
    return place.node if isinstance(place, andor.Occurrence) else place


@pytest.mark.parametrize("search", PATH_SEARCHES)
def test_each_still_of_a_path_search_agrees_with_its_step(search):
    for seed in range(25):
        graph = random_graph(seed, and_share=0)
        options = PATH_SEARCHES[search] | {"h": admissible_h(graph, seed), "trace": True}
        trace = getattr(andor, search)(graph, **options).trace
        for step, scene in stills(trace) if trace else ():
            waiting = [own(box.node) for box in scene.boxes if box.look in ("open", "focus")]
            assert sorted(waiting) == sorted(map(own, step.open))
            closed = [own(box.node) for box in scene.boxes if box.look == "closed"]
            assert sorted(closed) == sorted(map(own, step.closed))
            marked = [own(box.node) for box in scene.boxes if box.marked]
            assert sorted(marked) == sorted(step.tree.pointer_path(step.selected.place))


@pytest.mark.parametrize("search", ["ao_star", "gbf_star", "lao_star", "proof_number"])
def test_each_still_of_an_and_or_search_agrees_with_its_step(search):
    for seed in range(25):
        graph = graph_of_rules(random_rules(seed)) if seed % 2 else random_graph(seed, counts=(1,))
        if search == "lao_star" and seed % 2:
            continue
        options = {"f1": lambda base: base.cost} if search == "gbf_star" else {}
        trace = getattr(andor, search)(graph, trace=True, **options).trace
        for step, scene in stills(trace) if trace else ():
            problems = {node for node in step.base.graph if not isinstance(node, andor.RuleNode)}
            assert {box.node for box in scene.boxes if box.marked} == problems
            known = {node for node in step.explored if not isinstance(node, andor.RuleNode)}
            assert {box.node for box in scene.boxes if box.look != "hidden"} == known


@pytest.mark.parametrize("search", ["ao_star", "gbf_star", "lao_star", "proof_number"])
def test_a_node_is_marked_unsolvable_from_the_step_that_shows_it(search):
    marked = 0
    for seed in range(30):
        graph = random_graph(seed, counts=(1,))
        if search == "lao_star":
            for node in [node for node, kind in graph.nodes(data="kind") if kind == "and"]:
                for link in graph[node].values():
                    link["p"] = 1 / len(graph[node])
        options = {"f1": lambda base: base.cost} if search == "gbf_star" else {}
        trace = getattr(andor, search)(graph, trace=True, **options).trace
        for step, scene in stills(trace) if trace else ():
            labels = andor.solved_labeling(step.explored)
            lost = {node for node, label in labels.items() if label == "unsolvable"}
            assert {box.node for box in scene.boxes if box.look == "dead"} == lost, seed
            marked += len(lost)
    assert marked


def test_every_estimate_is_what_the_explored_graph_costs_with_free_tips():
    checked = 0
    for seed in range(25):
        graph = random_graph(seed)
        trace = andor.ao_star(graph, trace=True).trace
        for step, scene in stills(trace) if trace else ():
            known = step.explored
            for node in [node for node, tip in known.nodes(data="unexpanded") if tip]:
                known.nodes[node].update(unexpanded=False, goal=True, cost=0)
            for box in scene.boxes:
                if (
                    box.look == "plain"
                    and box.notes
                    and box.notes[-1].startswith(("estimate", "solved"))
                ):
                    assert float(box.notes[-1].split()[-1]) == andor.solve(known, box.node).cost
                    checked += 1
    assert checked > 50


def test_the_end_has_the_final_labels_and_estimates():
    cart = bill_of_materials.cart()
    notes = last_notes(lost := andor.ao_star(cart, trace=True, without=["plank"]))
    assert [notes[n] for n in ("cart", "frame", "plank")] == [*["unsolvable"] * 2, "unavailable"]
    assert sentences(lost)[-2].endswith("That makes cart and frame unsolvable.")
    notes = last_notes(andor.ao_star(cart, trace=True, max_expansions=2))
    assert (notes["cart"], notes["frame"]) == ("estimate 13", "solved, cost 11")


def test_an_h_that_the_run_ignored_is_not_shown():
    cart = bill_of_materials.cart()
    nx.set_node_attributes(cart, 77, "h")
    scenes = stills(andor.solve(cart, trace=True).trace)
    notes = [note for _, scene in scenes for box in scene.boxes for note in box.notes]
    assert notes
    assert not any("77" in note for note in notes)


def test_weighted_ao_star_does_not_call_its_base_the_best():
    result = andor.ao_star(counterfeit_coin.coins(4), inflate=2, trace=True)
    assert sentences(result)[0].startswith("The selected base has estimate")


def test_options_go_by_the_labels_of_their_rules():
    said = " ".join(sentences(andor.ao_star(counterfeit_coin.coins(4), trace=True)))
    assert "1U vs 1U (1H 1L and 2U)" in said
    assert "1H vs 1G (outright, at 1)" in said


def test_a_better_path_says_whose_pointer_moves():
    said = sentences(andor.astar(detour(), trace=True))
    assert said[2].endswith("reopens m: its pointer moves from s to a, and g falls from 3 to 2.")
    assert said[3].endswith("reaches t: its pointer stays at m, and g falls from 6 to 5.")


def test_bounds_are_stated():
    result = andor.ida_star(detour(), trace=True)
    assert [step.bound for step in result.trace] == [0, 3, 3, 5, 5, 5, 5]
    assert result.trace.table().split()[:6] == ["step", "node", "g", "h", "f", "bound"]
    assert sentences(result)[1] == (
        "Start again. Select s, with f = 0, within the bound 3. Expanding it puts a, m and x on "
        "OPEN. The bound then cuts off a (f = 5)."
    )
    assert "the depth limit 2" in sentences(andor.iterative_deepening(detour(), trace=True))[-1]
    assert "below the best cost 6" in " ".join(
        sentences(andor.branch_and_bound(detour(), trace=True))
    )


def test_a_bidirectional_step_is_credited_with_just_its_own_children():
    roads = route_map.route("Ashby", "Larkfield")
    for options in ({}, {"max_expansions": 10}):
        trace = andor.bidirectional(roads, trace=True, **options).trace
        assert all(each.parent == step.selected.place for step in trace for each in step.generated)
    first, second = (step.row() for step in trace[:2])
    assert (first["OPEN"], first["backward OPEN"]) == ("Ashby:0", "Larkfield:0")
    assert (first["direction"], second["direction"]) == ("forward", "backward")


@pytest.mark.parametrize("search", ["astar", "depth_first", "ida_star", "branch_and_bound"])
def test_a_node_that_a_limit_kept_from_expansion_stays_open(search):
    def successors(node):
        if node == 2:
            raise Stop("time_limit")
        return [(node + 1, 0)]

    for options in ({}, {"on_step": lambda step: step.node == 2}):
        result = getattr(andor, search)(andor.Problem(0, successors, 9), trace=True, **options)
        assert [each["status"] for each in result.tree.nodes.values()] == [*["closed"] * 2, "open"]
        scene = Replay(result.trace, {}).still(3)
        assert [box.look for box in scene.boxes] == ["closed", "closed", "open"]


class Twin:
    def __repr__(self):
        return "twin"


def test_names_stay_apart():
    long = [f"{'a' * side} {middle} {'z' * side}" for side in (30, 200) for middle in "xy"]
    boards = [(*range(5), *middle, *range(7, 16)) for middle in ((5, 6), (6, 5))]
    nodes = ["s", 1, "1", Twin(), Twin(), *long, *boards]
    story = Replay(andor.astar(nx.path_graph(nodes), "s", [boards[1]], trace=True).trace, {}).story
    names = list(map(story.name, nodes))
    assert len(set(names)) == len(nodes)
    assert {"1", "'1'", *long[:2], *map(str, boards)} <= set(names)


@pytest.mark.parametrize("search", ["astar", "solve", "bidirectional", "ida_star", "ao_star"])
def test_labels_may_name_an_attribute(search):
    graph = detour()
    nx.set_node_attributes(graph, {node: f"town {node}" for node in graph}, "name")
    for problem in (graph, andor.prepare(graph)):
        result = getattr(andor, search)(problem, trace=True)
        assert "town s" in sentences(result, labels="name")[0]
        assert {
            box.name[0][:4] for box in Replay(result.trace, {"labels": "name"}).scene.boxes
        } == {"town"}
    with pytest.raises(andor.ProblemError, match="no node has the attribute"):
        sentences(result, labels="nmae")


@pytest.mark.parametrize("search", ["astar", "ao_star", "bidirectional", "ida_star"])
def test_a_step_outside_the_picture_gets_a_close_up(search):
    roads = route_map.route("Ashby", "Larkfield")
    trace = getattr(andor, search)(roads, trace=True).trace
    replay, close_ups = Replay(trace, {"max_nodes": 2}), 0
    for step in trace[:-1]:
        scene = replay.still(step.index)
        assert [own(box.node) for box in scene.boxes if box.look == "focus"] == [step.node]
        if scene is not replay.scene:
            close_ups += 1
            children = {each.node for each in getattr(step, "generated", ())}
            assert children <= {own(box.node) for box in scene.boxes if box.look != "hidden"}
    assert close_ups


def test_a_pickled_trace_tells_the_same_story():
    for search in (andor.astar, andor.ao_star):
        result = search(detour(), trace=True, max_expansions=2)
        assert sentences(pickle.loads(pickle.dumps(result))) == sentences(result)


def test_nodes_keep_their_places_from_slide_to_slide():
    places, sizes, shown = {}, [], []
    for step in andor.astar(detour(), trace=True).trace:
        picture = Reading(andor.draw(step))
        sizes.append([float(side.removesuffix("pt")) for side in picture.size])
        shown.append("".join(sorted(picture.named)))
        for name, node in picture.named.items():
            outline = list(map(float, re.findall(r"-?[\d.]+", node.first_shape["d"])))
            # A hidden box has its size rounded and a shown one its text's, which shifts the page.
            assert places.setdefault(name, outline) == pytest.approx(outline, abs=0.5)
    assert shown == ["s", "amsx", "amstx", "amstx", "amstx"]
    assert sizes == [pytest.approx(sizes[0], abs=1)] * 5  # in whole points


def test_a_step_draws_while_its_search_runs():
    drawn = []
    for search in (andor.astar, andor.ao_star):
        search(detour(), on_step=lambda step: drawn.append(andor.to_graphviz(step).source))
    assert len(drawn) > 6
    assert all("n0" in each for each in drawn)


def test_a_page_needs_a_trace_with_steps(tmp_path):
    with pytest.raises(andor.ProblemError, match="trace=True"):
        andor.draw(andor.astar(detour()), tmp_path / "run.html")
    with pytest.raises(andor.ProblemError, match="no step"):
        andor.draw(andor.Trace("astar"), tmp_path / "run.html")


@pytest.mark.slow
@pytest.mark.parametrize("search", [andor.astar, andor.ao_star])
@pytest.mark.parametrize("shape", [nx.path_graph, nx.star_graph])
def test_the_page_grows_with_steps_plus_nodes(search, shape):
    def size(nodes):
        graph = nx.DiGraph(shape(nodes).edges, start=0)
        graph.add_edge(nodes - 1, "goal", weight=5)
        graph.nodes["goal"]["goal"] = True
        return len(str(andor.draw(search(graph, trace=True).trace)))

    assert size(200) < 4.6 * size(50)
