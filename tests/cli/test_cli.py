"""The command line, in this process except where signals, pipes and terminals matter."""

import csv
import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import networkx as nx
import pytest

import andor
from andor.cli import main
from andor.comparison import SEARCHES
from andor.domains.demos import DEMOS
from andor.support.errors import LimitError

TRIP = """start = "home"
goals = ["work"]
[or]
home = { station = 2, park = 3, work = 9 }
station = { work = 5 }
park = { work = 2 }
[h]
park = 2
"""
MAP = "type octile\nheight 3\nwidth 4\nmap\n....\n.@@.\n....\n"
FILES = {
    "trip.toml": TRIP,
    "rash.toml": TRIP.replace("park = 2", "park = 20"),
    "typo.toml": 'start = "cart"\ngoals = ["wheel"]\n[and]\ncart = ["whel"]',
    "kit.toml": 'start = "r"\ngoals = { m = 10, kit = 15 }\n'
    '[or]\nr = ["both", "kit"]\na = { m = 1 }\nb = { m = 1 }\n[and]\nboth = ["a", "b"]',
    "thirds.csv": "item,part,quantity,cost,makes\nbolt,rod,1,,3\nrod,,,2,\n",
    "two.csv": "item,part,quantity\ncart,wheel,4\nbike,wheel,2\nwheel,,\n",
    "roads.gr": "p sp 3 2\na 1 2 4\na 2 3 5\n",
    "floor.map": MAP,
    "open.map": MAP.replace("@", "."),
    "floor.map.scen": "version 1\n0 x.map 4 3 0 0 3 2 5.00\n0 x.map 4 3 0 0 0 2 2\n",
    "floor.maze": "S.\n.T\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)

    def run(line, *more):
        status = main([*line.split(), *map(str, more)])
        out, err = capsys.readouterr()
        report = json.loads(out, parse_constant=pytest.fail) if "--json" in line and out else None
        return SimpleNamespace(status=status, out=out, err=err, report=report)

    return run


def test_solve_prints_the_result(run):
    done = run("solve kit.toml")
    assert (done.status, done.err) == (0, "")
    assert done.out == f"{andor.solve(andor.load('kit.toml'))}\n"


@pytest.mark.parametrize(
    ("arguments", "cost"),
    [
        ("kit.toml", 15),
        ("kit.toml --measure Shared", 12),
        ("kit.toml --without kit", 22),
        ("trip.toml --start station", 5),
        ("trip.toml --goal park --goal station", 2),
        ("trip.toml --weight none", 1),
        ("trip.toml -a bf-star -o delayed=false", 9),
        ("two.csv --start bike", 0),
        ("roads.gr --start 1 --goal 3", 9),
        ("floor.map --start 0,0 --goal 3,2", 5),
        ("floor.map --start 0,0 --goal 2,0 --without 1,0", 8),
        ("open.map --start 0,0 --goal 3,2", pytest.approx(1 + 2 * 2**0.5)),
        ("open.map --start 0,0 --goal 3,2 --moves 4", 5),
        ("floor.map.scen --query 2", 2),
        ("floor.map.scen", 7),
        ("floor.maze", 2),
    ],
)
def test_costs(run, arguments, cost):
    done = run(f"solve {arguments} --json")
    assert (done.status, done.report["status"], done.report["cost"]) == (0, "solved", cost)


@pytest.mark.parametrize("name", SEARCHES)
def test_every_search(run, name):
    own = {
        "beam": "-o width=3",
        "focal": "-o epsilon=0",
        "dynamic_astar": "-o epsilon=0 -o depth=3",
    }
    report = run(f"solve trip.toml --json --algorithm {name} {own.get(name, '')}").report
    assert name in (report["algorithm"], "solve")  # solve names the method that it chose
    assert report["cost"] == nx.path_weight(andor.load("trip.toml"), report["path"], "weight")
    assert report["cost"] == 5 or not report["optimal"]


def test_the_solution_in_json_loads_again(run):
    report = run("solve thirds.csv --json").report
    assert (report["cost"], report["exact_cost"], report["optimal"]) == (2 / 3, "2/3", True)
    assert report["shopping_list"] == [{"node": "rod", "quantity": 1 / 3}]
    Path("plan.json").write_text(json.dumps(report["solution"]))
    assert run("solve plan.json --json").report["exact_cost"] == "2/3"


@pytest.mark.parametrize(
    ("nodes", "text", "cost"),
    [
        ([7], "7", 1),
        (["7"], "7", 1),
        (["7", 7], "7", 2),
        (["7", 7], '"7"', 1),
        ([1, "true"], "true", 2),
        ([(2, 3)], "2,3", 1),
        ([(2, "a")], "(2, 'a')", 1),
    ],
)
def test_naming_a_node(run, nodes, text, cost):
    graph = nx.DiGraph((node, "t", {"weight": n}) for n, node in enumerate(nodes, 1))
    andor.save(graph, "a.json")
    assert run("solve a.json --goal t --json --start", text).report["cost"] == cost


def test_an_unsolvable_problem_says_why(run):
    done = run("solve typo.toml")
    assert done.status == 1
    assert "supply whel" in done.out
    assert "did you mean 'wheel'" in done.out
    for extra in "", "--top 2":
        done = run(f"solve typo.toml --json {extra}")
        assert (done.status, done.report["cost"], done.report["solution"]) == (1, None, None)
        assert done.report["explanation"]["dead_ends"] == ["whel"]


@pytest.mark.parametrize("limit", ["--time-limit 0", "--max-expansions 0", "-o max_cost=0"])
def test_a_limit_stops(run, limit):
    done = run(f"solve trip.toml -a astar --json {limit}")
    assert (done.status, done.report["status"]) == (3, "stopped")


def test_top(run):
    report = run("solve trip.toml --top 2 --json --draw plan-{}.dot").report
    assert [report["cost"], *(each["cost"] for each in report["solutions"])] == [5, 5, 7]
    assert sorted(path.name for path in Path().glob("*.dot")) == ["plan-1.dot", "plan-2.dot"]
    out = run("solve trip.toml --top 9").out
    assert out.count("Solved") == 3
    assert "no more" in out
    assert run("solve trip.toml --top 2 --time-limit 0").status == 3


@pytest.mark.parametrize("arguments", ["trip.toml", "trip.toml -a astar", "kit.toml", "floor.maze"])
def test_traces_and_pictures(run, arguments):
    assert run(f"solve {arguments} --trace --draw a.svg").out.startswith("step")
    assert "<svg" in Path("a.svg").read_text()
    assert run(f"solve {arguments} --trace --json --draw a.html").report["trace"]
    assert "<svg" in Path("a.html").read_text()


@pytest.mark.parametrize(
    "arguments",
    ["two.csv a.svg", "floor.map a.svg", "kit.toml a.svg --solution --legend --direction LR"],
)
def test_draw(run, arguments):
    assert run(f"draw {arguments}").status == 0
    assert "<svg" in Path("a.svg").read_text()


def test_check(run):
    assert run("check trip.toml").status == 0
    assert run("check rash.toml --without park").status == 0
    assert run("check floor.map --start 0,0 --goal 3,2").status == 0
    assert run("check trip.toml --time-limit 0").status == 3
    done = run("check rash.toml --json --draw a.dot")
    assert (done.status, done.report["holds"]) == (1, False)
    example = done.report["checks"]["admissible"]["counterexample"]
    assert (example["node"], example["h"], example["true_cost"]) == ("park", 20, 2)
    assert "park" in Path("a.dot").read_text()


def test_compare(run):
    report = run("compare trip.toml -a astar,breadth_first -a beam -o width=3 --json").report
    assert list(report) == ["astar", "breadth_first", "beam"]
    assert [report["astar"]["cost"], report["breadth_first"]["cost"]] == [5, 9]
    assert "ao_star" in run("compare kit.toml").out
    assert run("compare typo.toml").status == 1


def test_other_questions(run):
    assert sorted(run("sets kit.toml").out.split()) == ["{kit}", "{m}"]
    assert run("sets kit.toml --without m --json").report["sets"] == [["kit"]]
    assert run("sets kit.toml --top 1").out.count("\n") == 1
    assert run("explain kit.toml").status == 0
    for command in "sets", "count", "explain":
        assert run(f"{command} typo.toml").status == 1
        assert run(f"{command} kit.toml --time-limit 0").status == 3


def test_count_says_what_it_counted_beside_the_bare_number(run):
    done = run("count trip.toml")
    assert done.out == "3\n"
    assert all(words in done.err for words in ("solution graphs", "not of cut sets", "andor sets"))
    assert run("count trip.toml --json").report == {"count": 3, "counted": "solution graphs"}


@pytest.mark.parametrize("copies", [1, 30], ids=["few", "enough for landmarks"])
def test_a_blocked_query_spoils_no_other(run, copies):
    queries = "0 x.map 4 3 1 1 0 0 0\n0 x.map 4 3 0 0 3 2 5\n" * copies
    Path("floor.map.scen").write_text("version 1\n" + queries)
    done = run("solve floor.map.scen")
    assert (done.status, done.out.count("start blocked")) == (1, copies)
    found = run("solve floor.map.scen --json").report["queries"]
    assert [(each["cost"], each["blocked"]) for each in found] == [
        (None, ["start"]),
        (5, []),
    ] * copies


def test_moving_ai_files_in_another_encoding(run):
    for name in "floor.map", "floor.map.scen":
        Path(name).write_text(FILES[name], encoding="utf-16")
    assert run("solve floor.map.scen --encoding utf-16 --json").report["cost"] == 7


@pytest.mark.parametrize(
    ("error", "status", "said"),
    [
        (MemoryError(), 3, "andor: out of memory\n"),
        (OSError(errno.ENOMEM, "Cannot allocate memory"), 3, "Cannot allocate memory"),
        (LimitError("too many", "limit"), 3, "andor: too many\n"),
        (KeyboardInterrupt(), 3, "andor: interrupted\n"),
        (RecursionError("deep"), 4, "RecursionError: deep"),
        (andor.ProblemError("odd", ("time_limit", 5)), 2, "andor: odd; pass --time-limit 5\n"),
        (andor.ProblemError("no node 'pass weight=3'"), 2, "andor: no node 'pass weight=3'\n"),
    ],
)
def test_no_failure_exits_as_unsolvable(run, monkeypatch, error, status, said):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("andor.cli.inputs.load", fail)
    done = run("solve trip.toml")
    assert (done.status, done.out) == (status, "")
    assert said in done.err


def test_a_broken_installation_is_a_crash(run):
    code = "import sys; sys.modules['networkx'] = None; import andor.__main__"
    done = subprocess.run([sys.executable, "-c", code, "solve", "trip.toml"], capture_output=True)
    assert (done.returncode, b"networkx" in done.stderr) == (4, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_running_out_of_memory(run):
    Path("long.gr").write_text("p sp 300000 299999\n")
    with open("long.gr", "a") as file:
        file.writelines(f"a {n} {n + 1} 1\n" for n in range(1, 300_000))
    code = (
        "import andor.cli.commands, psutil; me = psutil.Process()\n"
        "me.rlimit(psutil.RLIMIT_AS, [me.memory_info().vms + 40 * 2**20] * 2)\n"
        "import andor.__main__"
    )
    line = "solve long.gr --start 1 --goal 9"
    done = subprocess.run([sys.executable, "-c", code, *line.split()], capture_output=True)
    assert (done.returncode, done.stderr[-21:]) == (3, b"andor: out of memory\n")


def test_a_scenario_that_differs_from_its_published_length(run):
    done = run("solve floor.map.scen --map open.map")
    assert (done.status, done.out.count("differs")) == (1, 1)
    assert run("solve floor.map.scen --map open.map --moves 4").status == 0
    assert run("solve floor.map.scen --time-limit 0").status == 3


def test_demo(run):
    first = next(iter(DEMOS))
    assert "Solved" in run("demo").out
    assert "<svg" in Path(f"{first}.svg").read_text()
    assert [line.split()[0] for line in run("demo --list").out.splitlines()] == list(DEMOS)


def test_a_demo_answers_to_the_name_of_its_module(run):
    for module in set(andor.domains.__all__) - {"demos"}:
        assert run("demo", module).status == 0


def test_a_missing_route_is_not_explained_as_circular_rules(run):
    done = run("solve roads.gr --start 2 --goal 1")
    assert (done.status, done.out.splitlines()[-1]) == (1, "No path leads from 2 to a goal.")


def test_a_search_without_steps_says_so(run):
    for option, status in ("--trace", 0), ("--draw steps.html", 2):
        done = run(f"solve kit.toml --measure shared {option}")
        assert (done.status, "no steps" in done.err) == (status, True)


def test_the_usual_short_names_of_searches(run):
    found = [run(f"solve trip.toml --json -a {name}").report for name in ("BFS", "dijkstra")]
    assert [each["algorithm"] for each in found] == ["breadth_first", "uniform_cost"]


def test_without_a_renderer(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    hidden = "import sys; sys.modules['pygraphviz'] = None; import andor.__main__"

    def bare(line):
        command = [sys.executable, "-c", hidden, *line.split()]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    done = bare("demo hanoi")
    assert (done.returncode, "cost 7" in done.stdout, "install" in done.stderr) == (0, True, True)
    assert Path("hanoi.dot").exists()
    done = bare("draw trip.toml a.svg")
    assert (done.returncode, done.stderr.count("\n"), "install" in done.stderr) == (2, 1, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve", "FILE"),
        ("solv trip.toml", "did you mean 'solve'"),
        ("solve absent.toml", "absent.toml: there is no such file"),
        ("solve trip.tml", "did you mean '.toml'"),
        ("solve trip.toml --mesure max", "did you mean '--measure'"),
        ("solve trip.toml --start hme", "did you mean 'home'"),
        ("solve trip.toml --measure shard", "did you mean 'shared'"),
        ("solve trip.toml --weight wieght", "did you mean 'weight'"),
        ("solve trip.toml -a astar --h guess", "no node has the attribute"),
        ("solve trip.toml -a astr", "did you mean 'astar'"),
        ("solve trip.toml -a beam", "needs --option width="),
        ("solve trip.toml -a beam -o widht=2", "did you mean 'width'"),
        ("solve trip.toml -a beam -o width=wide", "width must be"),
        ("solve trip.toml -a bf_star -o delayed=nope", "true or false"),
        ("solve trip.toml -o 3", "NAME=VALUE"),
        ("solve trip.toml --top 0", "--top"),
        ("solve trip.toml --top 2 -a astar", "--top"),
        ("solve trip.toml --time-limit nan", "time"),
        ("solve trip.toml --moves 4", "--moves is for a grid"),
        ("solve trip.toml --draw a.gif", ".gv, .html"),
        ("solve trip.toml --draw absent/a.svg", "no such folder"),
        ("solve kit.toml -a astar", "AND"),
        ("solve two.csv", "pass --start, perhaps 'cart' or 'bike'"),
        ("solve roads.gr --start 1", "pass --goal"),
        ("solve floor.map --start 1,1 --goal 0,0", "blocked"),
        ("solve floor.map --start 0,0 --goal 1,0 --moves 5", "4 or 8"),
        ("solve floor.map.scen --query 3", "from 1 to 2"),
        ("solve floor.map.scen --trace", "pass --query"),
        ("draw trip.toml a.svg --direction sideways", "sideways"),
        ("draw floor.maze a.svg --direction LR", "--direction is not for"),
        ("compare trip.toml -a astar,focal", "needs --option epsilon="),
        ("demo hanio", "did you mean 'hanoi'"),
    ],
)
def test_bad_input_is_one_line(run, line, message):
    done = run(line)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


@pytest.mark.parametrize(
    "command",
    [
        "",
        "solve",
        "plan",
        "check",
        "draw",
        "compare",
        "costs",
        "explain",
        "sets",
        "risk",
        "count",
        "demo",
    ],
)
def test_help(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        sys.exit(main([*command.split(), "--help"]))
    assert capsys.readouterr().out.startswith(f"usage: andor {command}")


def test_advice_names_the_option(run):
    andor.save(nx.DiGraph([(1, 2, {"cost": 3})]), "a.json")
    assert "pass --weight 'cost'" in run("solve a.json --start 1 --goal 2").err
    assert run("solve a.json --start 1 --goal 2 --weight cost --json").report["cost"] == 3


ANDOR = [sys.executable, "-m", "andor"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")


@posix_only
def test_progress_on_a_terminal_and_the_best_so_far_after_ctrl_c(run):
    graph = nx.complete_graph(30, nx.DiGraph)
    graph.add_edges_from([(node, "t") for node in range(30)], weight=1000)
    andor.save(graph, "paths.json")
    screen, terminal = os.openpty()
    line = "solve paths.json --start 0 --goal t -a branch_and_bound --json --time-limit 30"
    with subprocess.Popen(
        [*ANDOR, *line.split()], stdout=subprocess.PIPE, stderr=terminal
    ) as child:
        os.close(terminal)
        assert b"expanded" in os.read(screen, 100)
        child.send_signal(signal.SIGINT)
        report = json.loads(child.communicate()[0])
    os.close(screen)
    assert (child.returncode, report["status"], report["reason"]) == (0, "solved", "progress")
    assert not report["optimal"]


@posix_only
def test_a_closed_pipe_and_an_ascii_terminal_are_quiet(run):
    Path("a.toml").write_text('start = "café"\ngoals = ["café"]', encoding="utf-8")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*ANDOR, "solve", "a.toml"], capture_output=True, env=ascii_only)
    assert (done.returncode, done.stderr, rb"caf\xe9" in done.stdout) == (0, b"", True)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*ANDOR, "solve", "a.toml"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_solving_imports_nothing_heavy(run):
    heavy = {"rich", "graphviz", "pygraphviz", "numpy", "clingo", "ortools", "hypothesis"}
    code = "import sys, andor.cli; andor.cli.main(['solve', 'kit.toml']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.startswith("Solved")
    assert not heavy.intersection(done.stdout.split())


@pytest.mark.slow
def test_real_egraphs(run, data):
    with (data / "egraphs" / "expected.csv").open() as file:
        for row in csv.DictReader(file):
            report = run("solve --json", data / "egraphs" / row["file"]).report
            assert report["cost"] == pytest.approx(float(row["sum_cost"])), row["file"]
            assert report["optimal"]


@pytest.mark.slow
def test_real_scenarios(run, data):
    done = run("solve --json", data / "movingai" / "arena.map.scen")
    assert (done.status, len(done.report["queries"])) == (0, 160)
    for query in done.report["queries"]:
        assert query["cost"] == pytest.approx(query["published"], abs=0.01)
