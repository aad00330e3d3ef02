"""andor plan."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

from andor.cli import main

FILES = {
    "desk.csv": "Parent,Component,Qty,Unit price,Pack,Supplier\n"
    "desk,leg,4,,,\ndesk,=1+1,1,3,,\nleg,screw,2,10,25,Ace\nleg,board,0.5,4,,\n",
    "shelves.csv": "Part,Bin,On hand\nscrew,A,10\nscrew,B,2\nglue,C,1\nTotal,,13\n",
    "odd.csv": "Dish,Needs,Qty,Discount\nsoup,leek,3,5\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)

    def run(line):
        return main(line.split()), *capsys.readouterr()

    return run


def test_it_prints_what_to_buy_the_steps_and_what_is_left(run):
    status, out, err = run("plan desk.csv --want desk=5 --stock shelves.csv --stock leg=2")
    assert status == 0
    assert out.startswith("Plan for 5 x desk: cost 61, optimal\nBuy:\n")
    assert "  25 x screw (1 pack; cost 10)\n" in out
    assert out.endswith("  2. 5 x desk from 20 x leg, 5 x =1+1\nLeft over:\n  1 x screw\n")
    assert "skipped the column 'Supplier'" in err
    assert "shelves.csv: no rule has 'glue'" in err


def test_json_prices_and_steady_states(run):
    report = json.loads(run("plan desk.csv --price board=1 --price =1+1=0 --steady --json")[1])
    assert (report["status"], report["cost"], report["optimal"]) == ("solved", 5.2, True)
    assert {"node": "screw", "quantity": 8} in report["shopping_list"]
    assert report["steps"][-1]["gives"] == [{"node": "desk", "quantity": 1}]
    status, out, _ = run("plan desk.csv --without screw")
    assert (status, out) == (1, "No plan gives 1 x desk\nShort of:\n  8 x screw\n")
    assert run("plan desk.csv --time-limit 0")[0] == 3


def test_names_stay_text_in_what_it_writes(run):
    for name in "plan.csv", "plan.xlsx":
        assert run(f"plan desk.csv --out {name} --draw plan.dot")[0] == 0
    rows = list(csv.DictReader(Path("plan.csv").read_text().splitlines()))
    assert {row["item"] for row in rows if row["action"] == "buy"} == {"screw", "board", "'=1+1"}
    assert (rows[-1]["action"], rows[-1]["quantity"]) == ("left over", "17")
    book = openpyxl.load_workbook("plan.xlsx")
    assert ("=1+1", 1, None, 1, 3) in list(book["Buy"].values)
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    assert "buy 25, left over 17" in Path("plan.dot").read_text()


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("", "the file is empty"),
        ("Thing,Left\nscrew,2\n", "names a part and a quantity"),
        ("Part,On hand (thousands)\nscrew,2\n", "with the column 'pack'"),
        ("Part,On hand (31 Dec; 000s)\nscrew,2\n", "with the column 'pack'"),
    ],
)
def test_a_stock_list_that_cannot_be_read(run, text, end):
    Path("shelves.csv").write_text(text)
    status, _, err = run("plan desk.csv --stock shelves.csv")
    assert (status, err.endswith(f"{end}\n")) == (2, True)


@pytest.mark.parametrize("day", ["31 Dec", "December 31, 2026", "2026-12-31", "as of 31.12.2026"])
def test_a_stock_list_may_be_dated(run, day):
    Path("shelves.csv").write_text(f"Name;On hand ({day})\nscrew;8\nboard;2\n")
    assert json.loads(run("plan desk.csv --stock shelves.csv --json")[1])["cost"] == 3


def test_a_stock_list_may_repeat_its_header(run):
    Path("shelves.csv").write_text("Name,Qty\nscrew,3\nName,Qty\nscrew,5\nboard,2\n")
    assert json.loads(run("plan desk.csv --stock shelves.csv --json")[1])["cost"] == 3


def test_several_products_are_named(run):
    Path("two.csv").write_text("item,part,quantity\ncart,wheel,4\nbike,wheel,2\n")
    assert run("plan two.csv")[2].endswith("pass --want ITEM=N, perhaps 'cart' or 'bike'\n")


def test_columns_by_name(run):
    named = "odd.csv --columns item=Dish --columns part=Needs"
    assert "pass --columns 'ignore=Discount'" in run(f"plan {named}")[2]
    for command in "plan", "solve":
        assert "3 x leek" in run(f"{command} {named} --columns ignore=Discount")[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--want dsek=1", "did you mean 'desk'"),
        ("--want desk=many", "must be a number"),
        ("--stock leg", "takes ITEM=N"),
        ("--stock none.csv", "no such file"),
        ("--price leg=1 --price leg=2", "twice"),
        ("--out desk.csv", "overwrite its own input"),
        ("--out plan.txt", "the extension must be"),
        ("--draw plan.html", "no search to step through"),
        ("--goal leg", "not for plan"),
        ("--sheet A", "only an .xlsx workbook"),
    ],
)
def test_bad_input(run, options, message):
    status, out, err = run(f"plan desk.csv {options}")
    assert (status, out) == (2, "")
    assert message in err
