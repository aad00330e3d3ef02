import json

import pytest

import andor
from andor.cli import main
from andor.domains.fault_tree import cooling

GATES = """<opsa-mef><define-fault-tree name="plant"><define-gate name="spill">
<label>The tank&#155; spills</label>
<or><basic-event name="leak"/><and><basic-event name="rain"/><not><basic-event name="lid"/></not>
</and></or></define-gate></define-fault-tree></opsa-mef>"""
DATA = """<opsa-mef><model-data>
<define-basic-event name="leak"><label>A seam opens</label>
<div><system-mission-time/><int value="87600"/></div></define-basic-event>
<define-basic-event name="rain"><float value="0.5"/></define-basic-event>
<define-basic-event name="lid"><float value="0.6"/></define-basic-event></model-data></opsa-mef>"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gates.xml").write_text(GATES)
    (tmp_path / "data.xml").write_text(DATA)
    andor.save(cooling(), "cooling.json")
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_the_report_and_its_picture(run, tmp_path):
    status, out, _ = run("risk gates.xml data.xml --top 2 --draw tree.dot")
    headline = "spill: probability 0.28 at a mission time of 8760 hours"
    assert (status, out.splitlines()[:2]) == (0, [headline, "The tank\\x9b spills"])
    assert "0.5          {rain}\n0.1          {leak}\n" in out
    assert "2 of 3" in out
    assert out.endswith("A seam opens\n")
    assert "probability 0.28" in (tmp_path / "tree.dot").read_text()


def test_json(run):
    report = json.loads(run("risk gates.xml data.xml --mission-time 0 --json")[1])
    assert (report["probability"], report["mission_time"]) == (pytest.approx(0.2), 0)
    assert (report["count"], report["by_size"]) == (2, {"1": 2})
    assert report["most_probable"][0] == {"events": ["rain"], "probability": 0.5}
    rain, _, lid = report["importance"]
    assert (rain["event"], rain["rrw"], lid["birnbaum"]) == ("rain", None, pytest.approx(-0.5))


@pytest.mark.parametrize("files", ["whole.xml", "gates.xml data.xml"])
def test_a_tree_with_a_negation_takes_no_weights(run, tmp_path, files):
    (tmp_path / "whole.xml").write_text((GATES + DATA).replace("</opsa-mef><opsa-mef>", ""))
    report = json.loads(run(f"risk {files} --weight none --json")[1])
    assert report["probability"] == pytest.approx(0.28)


def test_any_graph_with_probabilities(run):
    report = json.loads(run("risk cooling.json --without leak --max-size 1 --json")[1])
    assert report["probability"] == pytest.approx(0.005 + 0.995 * 0.0004)
    assert (report["mission_time"], report["count"]) == (None, 0)


def test_small_sets(run):
    assert run("sets cooling.json --max-size 1")[:2] == (0, "{leak}\n")
    assert run("sets cooling.json --max-size 1 --without leak")[0] == 3


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("risk gates.xml", 2, "goal 'leak' has no probability"),
        ("risk gates.xml cooling.json", 2, "cooling.json: only Open-PSA"),
        ("risk gates.xml data.xml --time-limit 0", 3, "time_limit"),
        ("solve gates.xml", 2, "uses 'not'"),
    ],
)
def test_errors_print_no_number(run, line, status, message):
    found, out, error = run(line)
    assert (found, out) == (status, "")
    assert message in error
