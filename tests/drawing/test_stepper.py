import os
import re
import runpy
import shutil

import networkx as nx
import pytest
from drawing.test_drawing import FIGURES, detour, graph_of_rules, random_rules
from oracle import admissible_h, random_graph
from svg_reading import Reading

import andor
from andor.domains import bill_of_materials
from andor.drawing.replay import replay_of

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
    replay = replay_of(trace, {})
    return ((step, replay.still(step.index)) for step in trace)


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


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    programs = shutil.which("chromium"), shutil.which("chromedriver")
    if not os.environ.get("CI"):
        pytest.importorskip("selenium")
        if None in programs:
            pytest.skip("chromium and chromedriver are not on the PATH")
    assert None not in programs
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update", "window-size=1200,800"]
    flags += [f"user-data-dir={tmp_path_factory.mktemp('profile')}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")  # Chromium will not start as root otherwise
    for flag in flags:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(programs[1])) as driver:
        yield driver


class Page:
    def __init__(self, browser, thing, path, **style):
        andor.draw(thing, path, **style)
        browser.get(path.as_uri())
        self.browser = browser

    def find(self, id):
        return self.browser.find_element("id", id)

    def press(self, key):
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.browser).send_keys(getattr(Keys, key)).perform()

    def rows(self, id):
        return self.browser.execute_script(
            "return [...document.getElementById(arguments[0]).rows]"
            ".map(row => [...row.cells].map(cell => cell.textContent))",
            id,
        )

    def nodes(self):
        """Each visible problem's place, note, and whether its outline is heavy."""
        return self.browser.execute_script(
            """const found = {};
            for (const group of document.querySelectorAll("g.node:not(.way)")) {
              if (getComputedStyle(group).visibility === "hidden") continue;
              const texts = [...group.querySelectorAll("text")].map(text => text.textContent);
              const shape = group.firstElementChild, { x, y } = shape.getBoundingClientRect();
              const bold = parseFloat(getComputedStyle(shape).strokeWidth) > 1.5;
              found[texts[0]] = { place: [x, y], note: texts.at(-1), bold };
            }
            return found;"""
        )


@pytest.mark.slow
def test_the_page_steps_through_astar(browser, tmp_path):
    trace = andor.astar(detour(), trace=True).trace
    page = Page(browser, trace, tmp_path / "run.html")
    places = {}

    def assert_at(index):
        step, nodes = trace[index], page.nodes()
        assert page.find("counter").text == f"Step {index + 1} of 5"
        assert page.rows("open") == [[node, f"f = {f}"] for node, f in step.open.items()]
        assert {node for (node,) in page.rows("closed")} == set(step.closed)
        assert {name: each["note"] for name, each in nodes.items()} == {
            node: "g={g}  h={h}  f={f}".format(**each) for node, each in step.tree.nodes.items()
        }
        bold = {name for name, each in nodes.items() if each["bold"]}
        assert bold == set(step.tree.pointer_path(step.node))
        for name, each in nodes.items():
            assert places.setdefault(name, each["place"]) == pytest.approx(each["place"], abs=2)

    assert_at(0)
    for control, index in [("next", 1), ("next", 2), ("last", 4), ("previous", 3), ("first", 0)]:
        page.find(control).click()
        assert_at(index)
    for key, index in [("LEFT", 0), ("RIGHT", 1), ("END", 4), ("RIGHT", 4), ("HOME", 0)]:
        page.press(key)
        assert_at(index)
    page.find("slider").click()  # in its middle
    assert_at(2)
    assert page.find("sentence").text == "Select a, with f = 5. A better path reopens m."
    page.press("RIGHT")  # one step, though the slider has the focus
    assert_at(3)
    assert browser.get_log("browser") == []


@pytest.mark.slow
def test_a_long_run_lists_its_first_bases_and_its_last(browser, tmp_path, monkeypatch):
    monkeypatch.setattr("andor.drawing.replay._MOST_BASE_NODES", 1)
    trace = andor.ao_star(bill_of_materials.cart(), trace=True).trace
    page = Page(browser, trace, tmp_path / "run.html")
    assert [f1 for _, f1 in page.rows("base")] == [f"f1 = {trace[0].f}"]
    page.press("RIGHT")
    assert "Not listed" in page.rows("base")[0][0]
    assert "base" not in vars(trace[1])  # it was never built
    page.press("END")
    assert [f1 for _, f1 in page.rows("base")] == ["f1 = 33"]
    assert browser.get_log("browser") == []


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"f1": lambda base: base.cost}])
def test_the_page_steps_through_bases_and_their_rivals(browser, tmp_path, options):
    trace = andor.gbf_star(bill_of_materials.cart(), trace=True, **options).trace
    page = Page(browser, trace, tmp_path / "run.html")
    assert any(step.rivals for step in trace)
    for step in trace:
        assert [f1 for _, f1 in page.rows("base")] == [f"f1 = {step.f}"]
        assert [f1 for _, f1 in page.rows("rivals")] == [f"f1 = {r.value}" for r in step.rivals]
        bold = {name for name, each in page.nodes().items() if each["bold"]} - {"price 6"}
        assert bold == {node for node in step.base.graph if isinstance(node, str)}
        page.press("RIGHT")
    assert browser.get_log("browser") == []


@pytest.mark.slow
def test_the_page_is_offline_and_names_stay_text(browser, tmp_path):
    names = ["</script><b id=x>", "<!--<script>", "$title &amp; \\", "<img src=x>"]
    graph = nx.path_graph(names, nx.DiGraph)
    result = andor.astar(graph, names[0], lambda _: False, trace=True)
    page = Page(browser, result, tmp_path / "run.html", title="</title><i>")
    page.press("END")
    assert page.find("counter").text == "End"
    assert set(page.nodes()) == {node for (node,) in page.rows("closed")} == set(names)
    assert browser.title == "</title><i>"
    assert browser.find_elements("css selector", "b, i, img") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert not re.search(r'(src|href)="(?!data:)', (tmp_path / "run.html").read_text("utf-8"))


@pytest.mark.slow
def test_no_labels_overlap_as_a_browser_sets_them(browser, tmp_path):
    gallery = runpy.run_path(str(FIGURES / "draw.py"))["gallery"]()
    randoms = [(f"seed{seed}", graph_of_rules(random_rules(seed)), {}) for seed in range(12)]
    for name, thing, style in [*gallery, *randoms]:
        overlaps = Page(browser, thing, tmp_path / f"{name}.svg", **style).browser.execute_script(
            """const texts = [...document.querySelectorAll("text")];
            return texts.flatMap((a, at) => texts.slice(at + 1).filter((b) => {
              const p = a.getBBox(), q = b.getBBox();
              return a.parentNode !== b.parentNode && p.x < q.x + q.width && q.x < p.x + p.width
                && p.y < q.y + q.height && q.y < p.y + p.height;
            }).map((b) => [a.textContent, b.textContent]));"""
        )
        assert overlaps == [], name
