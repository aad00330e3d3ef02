"""The stepper's page, in Chromium."""

import os
import re
import runpy
import shutil
import subprocess

import networkx as nx
import pytest
from drawing.examples import FIGURES, detour, graph_of_rules, random_rules

import andor
from andor.comparison import SEARCHES
from andor.domains import bill_of_materials, route_map, sliding_tiles
from andor.drawing import Picture
from andor.support.limits import Stop

pytestmark = pytest.mark.slow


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
        if thing is not None:
            andor.draw(thing, path, **style)
        browser.get(path.as_uri())
        self.browser = browser

    def find(self, id):
        return self.browser.find_element("id", id)

    def press(self, key, shift=False):
        from selenium.webdriver import ActionChains, Keys

        chain, key = ActionChains(self.browser), getattr(Keys, key, key)
        if shift:
            chain.key_down(Keys.SHIFT)
        chain.send_keys(key).key_up(Keys.SHIFT).perform()

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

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
    assert page.find("sentence").text.startswith("Select a, with f = 5. A better path reopens m:")
    page.press("RIGHT")  # one step, though the slider has the focus
    assert_at(3)
    assert browser.get_log("browser") == []


def test_a_long_run_lists_its_first_bases_and_its_last(browser, tmp_path, monkeypatch):
    monkeypatch.setattr("andor.drawing.story.bases._MOST_BASE_NODES", 1)
    trace = andor.ao_star(bill_of_materials.cart(), trace=True).trace
    page = Page(browser, trace, tmp_path / "run.html")
    assert [f1 for _, f1 in page.rows("base")] == [f"f1 = {trace[0].f}"]
    page.press("RIGHT")
    assert "Not listed" in page.rows("base")[0][0]
    assert "base" not in vars(trace[1])  # it was never built
    page.press("END")
    assert [f1 for _, f1 in page.rows("base")] == ["f1 = 33"]
    assert browser.get_log("browser") == []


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


NEEDS = {"beam": {"width": 9}, "focal": {"epsilon": 1}, "dynamic_astar": {"epsilon": 1, "depth": 2}}
AND_OR = ("ao_star", "gbf_star", "lao_star", "proof_number", "backtracking")


def stop_at(node, reason):
    """Strike as a clock or a memory gauge would, but at a known step."""

    def on_step(step):
        if step.node == node:
            raise Stop(reason)

    return {"on_step": on_step}


def endings(search):
    """Yield a problem, options, and the status and reason that they must end in."""
    line = andor.StateSpaceGraph(start="s")
    nx.add_path(line, "sabt", weight=2)
    line.add_goal("t")
    yield line, {}, "solved", None
    yield line, {"without": ["t"]}, "unsolvable", None
    yield line, {"max_expansions": 2}, "stopped", "max_expansions"
    yield line, {"max_expansions": 0}, "stopped", "max_expansions"
    yield line, {"max_cost": 3}, "stopped", "max_cost"
    yield line, {"on_step": lambda step: step.node == "a"}, "stopped", "on_step"
    for reason in ("time_limit", "max_memory", "progress"):
        yield line, stop_at("a", reason), "stopped", reason
    yield andor.explore(line, max_nodes=3), {}, "stopped", "unexpanded"
    if search in ("depth_first", "iterative_deepening"):
        yield line, {"max_depth": 2}, "stopped", "max_depth"
    forked = line.copy()
    if search == "beam":
        forked.add_move("s", "x", 1)
        yield forked, {"width": 1}, "stopped", "width"
    elif search not in ("proof_number", "breadth_first", "greedy", "iterative_deepening"):
        forked.add_move("s", "t", 99)  # those would take it at once
        yield forked, {"max_expansions": 1}, "solved", "max_expansions"


@pytest.fixture(scope="module")
def remembering():
    """Most of these pages have one picture, which Graphviz need draw only once."""
    run, answers = subprocess.run, {}

    def once(command, input, **options):
        if (key := (*command, input)) not in answers:
            answers[key] = run(command, input=input, **options)
        return answers[key]

    return once


@pytest.mark.parametrize("search", [name for name in SEARCHES if name != "anytime"])
def test_the_last_step_tells_how_the_run_ended(browser, tmp_path, monkeypatch, remembering, search):
    monkeypatch.setattr(subprocess, "run", remembering)
    for number, (problem, options, status, reason) in enumerate(endings(search)):
        result = getattr(andor, search)(problem, trace=True, **NEEDS.get(search, {}) | options)
        assert (result.status, result.reason) == (status, reason), options
        page = Page(browser, result, tmp_path / f"{number}.html")
        said, lists = page.run(
            """document.getElementById("last").click();
            return ["sentence", "lists"].map((id) => document.getElementById(id).innerText);"""
        )
        nodes = page.nodes()
        bold = {name for name, each in nodes.items() if each["bold"]}
        assert ("Stopped by" in said, "It is optimal" in said) == (bool(reason), result.optimal)
        assert ("s has no solution" in said) == (status == "unsolvable")
        assert ("without a solution" in said) == (status == "stopped")
        if reason is not None:
            value = options.get(reason)
            assert (f"{reason}={value}" if isinstance(value, int) else reason) in said
        if result.solved:
            assert f"cost {result.cost}." in said
            assert bold == set(result.path) or search == "bidirectional"
            assert search in AND_OR or " → ".join(result.path) in said
        elif not result.trace:
            assert list(nodes) == ["s"]
        elif search in AND_OR:
            label = dict(page.rows("labels"))["s"]
            assert (label == "unsolvable") == (status == "unsolvable")
            if result.base is not None:
                assert label == nodes["s"]["note"] == f"estimate {result.base.estimate}"
        elif reason in ("on_step", "time_limit", "max_memory", "progress"):
            assert (page.rows("open")[0][0], page.rows("closed")) == ("a", [["s"]])
        assert lists or not result.trace
    assert browser.get_log("browser") == []


def test_the_two_directions_have_lists_of_their_own(browser, tmp_path):
    trace = andor.bidirectional(route_map.route("Ashby", "Larkfield"), trace=True).trace
    page = Page(browser, trace, tmp_path / "run.html")
    for step in trace:
        for id, kind in (("open", str), ("open-backward", andor.Occurrence)):
            waiting = [str(place) for place in step.open if isinstance(place, kind)]
            assert [name for name, _ in page.rows(id)] == waiting
        page.press("RIGHT")


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    result = andor.astar(sliding_tiles.puzzle("8 6 7 2 5 4 3 0 1"), trace=True, max_expansions=530)
    path = tmp_path_factory.mktemp("long") / "run.html"
    andor.draw(result, path)
    return result.trace, path


IN_VIEW = """const inView = () => {
  const pane = document.getElementById("picture").getBoundingClientRect();
  return [...document.querySelectorAll("g.node")].filter((group) => {
    const box = group.getBoundingClientRect();
    return box.width && group.dataset.look !== "hidden" && box.left >= pane.left
      && box.right <= pane.right && box.top >= pane.top && box.bottom <= pane.bottom;
  }).map((group) => [group.dataset.look, group.textContent.replace(/\\s/g, "")]);
};"""


def test_the_steps_of_a_long_run_show_their_node_and_surroundings(browser, long_run):
    trace, page = long_run[0], Page(browser, None, long_run[1])
    seen = page.run(
        IN_VIEW
        + """return Array.from({ length: 53 }, (_, at) => {
          const slider = Object.assign(document.getElementById("slider"), { value: 10 * at + 9 });
          slider.dispatchEvent(new Event("input"));
          const rows = [...document.getElementById("open").rows].map((r) => r.cells[0].textContent);
          return [inView(), rows];
        });"""
    )
    for step, (nodes, rows) in zip(trace[9::10], seen, strict=True):
        boards = {text.partition("g=")[0]: look for look, text in nodes}
        assert boards[str(step.node).replace(" ", "")] == "focus"
        around = [*(each.node for each in step.generated), step.selected.parent or step.node]
        assert {str(board).replace(" ", "") for board in around} <= boards.keys()
        assert rows == list(map(str, step.open))[:40]  # ties and all
    page.find("more-open").click()
    assert [name for name, _ in page.rows("open")] == list(map(str, trace[-1].open))
    assert browser.get_log("browser") == []


def test_zoom_fit_scrolling_and_reload(browser, long_run):
    page = Page(browser, None, long_run[1])

    def pane(name):
        return page.find("picture").get_property(name)

    page.find("close-up").click()
    for key in ("RIGHT", "RIGHT", "0", "0", "0", "0", "+"):
        page.press(key)
        assert "focus" in [look for look, _ in page.run(IN_VIEW + "return inView();")]
    width = pane("scrollWidth")
    page.find("smaller").click()
    assert pane("clientWidth") < pane("scrollWidth") < width
    left = pane("scrollLeft")
    page.press("LEFT", shift=True)
    assert pane("scrollLeft") < left
    browser.refresh()
    assert page.find("counter").text == "Step 3 of 530"


def test_on_a_phone_and_in_a_notebook(browser, long_run, tmp_path):
    frame = Picture(long_run[1].read_text("utf-8"), is_page=True)._repr_mimebundle_()["text/html"]
    host = tmp_path / "notebook.html"
    host.write_text(
        f'<meta charset="utf-8"><div style="margin:3000px 0;width:392px">{frame}</div>', "utf-8"
    )
    page = Page(browser, None, host)
    browser.switch_to.frame(0)
    rows, overflow = page.run(
        """for (const id of ["close-up", "next", "last"]) document.getElementById(id).click();
        const controls = document.querySelectorAll("header :is(button, input, output)");
        const boxes = [...controls].map((control) => control.getBoundingClientRect());
        return [new Set(boxes.map((box) => Math.round(box.y + box.height / 2))).size,
          Math.max(...boxes.map((box) => box.right)) - innerWidth];"""
    )
    browser.switch_to.default_content()
    assert (rows, page.run("return scrollY")) == (2, 0)
    assert overflow <= 0
    assert browser.get_log("browser") == []


@pytest.mark.parametrize("style", [{}, {"max_nodes": 1}], ids=["whole", "close-up"])
def test_the_page_is_offline_and_names_stay_text(browser, tmp_path, style):
    names = ["</script><b id=x>", "<!--<script>", "$title &amp; \\", "<img src=x>"]
    graph = nx.path_graph(names, nx.DiGraph)
    result = andor.astar(graph, names[0], lambda _: False, trace=True)
    page = Page(browser, result, tmp_path / "run.html", title="</title><i>", **style)
    page.press("END")
    assert page.find("counter").text == "End"
    assert {node for (node,) in page.rows("closed")} == set(names)
    assert set(page.nodes()) == set(names)
    assert browser.title == "</title><i>"
    assert browser.find_elements("css selector", "b, i, img") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert not re.search(r'(src|href)="(?!data:)', (tmp_path / "run.html").read_text("utf-8"))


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
