import json

import pytest

from andor.cli import main

FILES = {
    "shop.csv": "item,part,quantity,cost,makes\n"
    "cart,bolt,6,1,\nbolt,rod,1,,3\nrod,,,2,\nsled,ski,2,,\n",
    "odd.toml": 'goals = ["a\\u001b[2J"]\n[or]\nb = ["a\\u001b[2J"]',
    "roads.gr": "p sp 3 2\na 1 2 4\na 2 3 5\n",
    "hall.maze": "ST.\n",
    "hall.map": "type octile\nheight 1\nwidth 3\nmap\n...\n",
    "hall.map.scen": "version 1\n0 x.map 3 1 0 0 1 0 1\n",
}


@pytest.fixture
def costs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def run(line, status=0):
        assert main(["costs", *line.split()]) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


def rows(text):
    return dict(line.rsplit(None, 1) for line in text.splitlines()[1:])


def test_a_roll_up_has_every_item_and_no_rule(costs):
    whole = {"cart": "5", "bolt": "2/3", "rod": "2", "sled": "inf", "ski": "inf"}
    assert rows(costs("shop.csv")) == whole
    assert rows(costs("shop.csv --start bolt")) == {"bolt": "2/3", "rod": "2"}
    assert rows(costs("shop.csv --measure max"))["cart"] == "3"


def test_json_is_strict_and_exact(costs):
    report = json.loads(costs("shop.csv --json"), parse_constant=pytest.fail)
    found = {each["node"]: (each["cost"], each["exact_cost"]) for each in report["costs"]}
    assert (found["bolt"], found["ski"]) == ((2 / 3, "2/3"), (None, None))


def test_roads_need_a_goal(costs):
    assert rows(costs("roads.gr --goal 3")) == {"1": "9", "2": "5", "3": "0"}
    assert "--goal" in costs("roads.gr", status=1)


@pytest.mark.parametrize("line", ["hall.maze", "hall.map --goal 1,0", "hall.map.scen --query 1"])
def test_a_grid_has_the_cells_behind_its_goal(costs, line):
    assert rows(costs(line)) == {"(0, 0)": "1", "(1, 0)": "0", "(2, 0)": "1"}


def test_refusals_and_limits(costs):
    assert "no cost of its own" in costs("shop.csv --measure shared", status=2)
    assert "time_limit" in costs("shop.csv --time-limit 0", status=3)


def test_a_name_stays_text(costs):
    assert rows(costs("odd.toml")).keys() == {"b", "a\\x1b[2J"}
