"""Tables in the shapes that people keep: other headings, flat and indented lists, workbooks."""

import csv
import io
import random
import re
import zipfile

import networkx as nx
import openpyxl
import pytest

import andor
from andor import ProblemError


@pytest.fixture
def read(tmp_path):
    def read(text, name="boat.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return andor.load(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Parent,Component,Qty,Unit price\nboat,hull,1,40\nboat,oar,2,7.5\n",
        "Product,Item,Quantity,Price each\nboat,hull,1,40\nboat,oar,2,7.5\nboat,flag,0,3\n",
        "Assembly,Description,Qty,Unit cost\nboat,hull,1,40\nboat,oar,2,7.5\n",
        "Recipe,Ingredient,Amount,Price\nboat,hull,1,40\nboat,oar,2,7.5\n",
        "Part Name,Quantity,Price (USD),Total (USD)\nhull,1,40,40\noar,2,7.5,15\nTotal,3,,55\n",
        "Item,Part,Qty,Cost,Total cost\n1,hull,1,$40,$40\n2,oar,2,$7.50,$15\n,,,,$55\n",
        "Item,Material,Qty,Price\nBelow deck\nhull,oak,1,40\noar,ash,2,7.5\n",
        "Item,Part #,Qty,Price\nhull,H-1,1,40\noar,O-1,2,7.5\n",
        "#,Part number,Description,Qty.,Price\n1,,hull,1,40\n2,O-1,oar,2,7.5\n",
        "Boats Ltd\nPart list\n\nName\tCount\tPrice\noar\t1\t7,5\nhull\t1\t40\noar\t1\t7,5\n",
        "Level,Item,Qty,Price\n0,boat,,\n1,hull,1,40\n1,oar,2,7.5\nTotal,,3,47.5\n",
        "Part,Qty,Price\nhull,1,40\noar,2,7.5\nTotal cost (USD):,,55\n",
        "Level,Component,Qty,Price\n.1,rig,1,\n..2,oar,2,7.5\n.1,hull,1,40\n",
        "ITEM NO.,PART NUMBER,QTY.,Price\n1,hull,1,40\n2,rig,2,\n2.1,oar,1,7.5\n",
        "Level,Part,Qty,Price\n1.0,hull,1,40\n2.0,rig,2,\n2.1,oar,1,7.5\n",
    ],
)
def test_a_boat_in_many_shapes(read, text):
    found = andor.plan(read(text), {"boat": 2})
    assert (found.cost, found.shopping_list) == (110, {"hull": 2, "oar": 4})
    assert read(text).graph["start"] == "boat"
    if "\t" in text:
        assert nx.utils.graphs_equal(read(text, "boat.tsv"), read(text))
    else:
        assert andor.plan(andor.from_table(csv.DictReader(io.StringIO(text)))).cost == 55


@pytest.mark.parametrize("seed", range(20))
def test_an_indented_list_is_its_parts_explosion(read, seed):
    rng = random.Random(seed)
    parts = {
        n: {m: rng.randint(0, 3) for m in range(n + 1, 7) if rng.random() < 0.6} for n in range(5)
    }
    parts[0][6] = 1
    lines, leaves = ["Level,Part,Qty"], {}

    def explode(item, outline, times):
        for number, (part, quantity) in enumerate(parts[item].items(), 1):
            below = [*outline, str(number)]
            lines.append(f"{'.'.join(below) if seed % 2 else len(below)},p{part},{quantity}")
            if parts.get(part):
                explode(part, below, times * quantity)
            elif times * quantity:
                leaves[f"p{part}"] = leaves.get(f"p{part}", 0) + times * quantity

    explode(0, [], 1)
    found = andor.plan(read("\n".join(lines))).shopping_list
    assert {item: n for item, n in found.items() if not parts.get(int(item[1:]))} == leaves


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Part,Qty,Price\noar,1,7\nhull,1,9\noar,1,8\n",
            "line 4: 'oar' has price 8 here and 7 on line 2",
        ),
        ("Part,Qty,Cost\noar,2,7\n", "line 2: 'oar' has no parts below it"),
        ("Part,Qty,Price\noar,2,7\n,3,1\n", "line 3: the part is blank"),
        ("Part,Qty,Supplier price\noar,2,7\n", "pass columns={'price': 'Supplier price'}"),
        ("Item,Needs,Qty\nboat,oar,2\nboat,hull,1\n", "no column 'part'"),
        ("Level,Part,Qty\n1,rig,1\n3,oar,2\n", "line 3: no row above 'oar' is one level higher"),
        ("Level,Part,Qty\n1,rig,1\n,oar,2\n", "line 3: the level must be"),
        (
            "Level,Part,Qty\n1,a,1\n2,b,2\n1,a,1\n2,b,3\n",
            "line 4: 'a' has other parts or quantities here than on line 2",
        ),
        ("Level,Part,Qty,Price\n1,a,2,0\n2,b,2,5\n", "line 2: 'a' has parts, and a price of 0"),
    ],
)
def test_what_is_ambiguous_names_its_rows(read, text, message):
    with pytest.raises(ProblemError, match=re.escape(message)):
        read(text)


def test_packs_least_orders_and_stock(read):
    graph = read(
        "Part,Qty,Price,Pack,MOQ,On hand\nscrew,8,3,25,60,\nrope,0.5,4,,2,\noar,2,7,,1,1\n"
    )
    found = andor.plan(graph)
    assert (found.cost, found.shopping_list) == (24, {"screw": 75, "rope": 2, "oar": 1})
    assert andor.plan(read("Part,Qty,Pack\nscrew,8,25\noar,2,\n")).leftovers == {"screw": 17}
    labour = read("Level,Part,Qty,Price,Cost,Yield\n1,rig,3,,5,2\n2,oar,1,7,,\n")
    assert andor.plan(labour).cost == 24


def test_columns_by_name_and_those_that_are_skipped(read):
    text = "Menu item,Needs,Per dish,Price,Net,Discount,Note,Empty\nsoup,leek,3,9,2,5,fresh,\n"
    columns = {"item": "menu item", "part": "Needs", "quantity": "Per dish", "price": "Net"}
    skipped = []
    graph = read(text, columns=columns | {"ignore": ["Discount"]}, on_skip=skipped.append)
    assert (andor.solve(graph).cost, skipped) == (6, ["Note"])
    for wrong, message in [
        ({}, "pass columns={'ignore': 'Discount'}"),
        ({"unit": "Notes"}, "did you mean 'Note'"),
        ({"prise": "Price"}, "did you mean 'price'"),
        ({"unit": "Net"}, "names 'Net' twice"),
    ]:
        with pytest.raises(ProblemError, match=re.escape(message)):
            read(text, columns=columns | wrong)
    with pytest.raises(ProblemError, match="only a table has columns"):
        read("start = 1", "a.toml", columns=columns)


def test_a_workbook(tmp_path):
    path, book = tmp_path / "boat.xlsx", openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Parts")
    for row in ["Boat"], [], ["Part", "Qty", "Price", "Scrap", "Total"]:
        sheet.append(row)
    sheet.append(["rope", 10, 0.1 + 0.2, 0.005, "=B4*C4"])
    sheet.append([4711, 2, "1.50 €"])
    sheet["D4"].number_format = "0.0%"
    book.save(path)
    assert andor.plan(andor.load(path)).shopping_list == {"rope": 10.05, 4711: 2}
    assert andor.plan(andor.load(path)).cost == 6.015
    book.copy_worksheet(sheet)["B5"] = "=1+1"
    book.save(path)
    assert andor.plan(andor.load(path, sheet="Parts")).cost == 6.015
    for options, message in [
        ({}, "the sheets 'Parts' and 'Parts Copy' each have a table; pass sheet='Parts'"),
        ({"sheet": "parts"}, "did you mean 'Parts'"),
        ({"sheet": "Parts Copy"}, "row 5: the quantity is a formula whose value is not in"),
        ({"max_bytes": path.stat().st_size}, "unpacks to more than"),
    ]:
        with pytest.raises(ProblemError, match=re.escape(message)):
            andor.load(path, **options)
    with zipfile.ZipFile(path, "w") as packed:
        packed.writestr("note.txt", "no workbook")
    with pytest.raises(ProblemError, match=r"no \.xlsx workbook"):
        andor.load(path)
