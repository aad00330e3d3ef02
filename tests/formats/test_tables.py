"""Bills of materials from spreadsheets and from dicts."""

import csv
import io
import math
import random
import re
import unicodedata
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import given, settings, strategies as st
from oracle import best_cost

import andor
from andor import ProblemError

CLEAN = """\
item,part,quantity,recipe,cost,makes
cart,café,1,assemble,2.5,
cart,wheel,4,assemble,,
café,plank,1500,,3,
wheel,plank,3,carve,1,2
wheel,,,,6,
plank,,,,0.25,
"""
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "bill.csv"

    def read(text):
        path.write_bytes(text.encode())
        return andor.load(path)

    return read


def test_rows_become_rules_and_prices(read):
    built = andor.AndOrGraph(start="cart")
    built.add_rule("cart", {"café": 1, "wheel": 4}, 2.5, "assemble")
    built.add_rule("café", {"plank": 1500}, 3)
    built.add_rule("wheel", {"plank": 3}, 1, "carve", makes=2)
    built.add_goal("wheel", 6)
    built.add_goal("plank", 0.25)
    assert nx.utils.graphs_equal(read(CLEAN), built)
    assert "1506 x plank" in str(andor.solve(read(CLEAN)))


@pytest.mark.parametrize(
    "text",
    [
        GERMAN,
        GERMAN.replace("1500", "1.500"),
        GERMAN.replace("1500", "1\u00a0500,00").replace("2,5", "2,50 €"),
        "sep=;\n" + GERMAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("2.5", ' "$2.50" ').replace("1500", '"1,500"'),
        CLEAN.replace("2.5", '"2,5"').replace("0.25", "1/4"),
        'Parts, by item\n"Autumn; draft",,\n,,,\n\n' + CLEAN,
        CLEAN.replace("\n", "\n,,,,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace(",\n", "\n"),
        CLEAN.replace("item,part,quantity", " ITEM,Part ,Quantity").replace("cost", "Cost (EUR)"),
        CLEAN.replace("makes\n", "makes,Supplier\n").replace("6,\n", '6,,"a, b\nc"\n'),
        CLEAN.replace("cart,café", unicodedata.normalize("NFD", "cart,café")),
        CLEAN.replace("assemble,,", "assemble,2.5,"),
        CLEAN.replace("wheel,4,assemble,,", "wheel,1,assemble,,\ncart,wheel,3.0,assemble,,"),
        CLEAN.replace("wheel,,,,6", "item,part,quantity,recipe,cost,makes\nwheel,,1,,6"),
        CLEAN.replace("cost,makes", '"Cost\n(EUR)","Batch\r\n  size"'),
        '"Parts\n' + CLEAN.replace("makes", "Yield"),
        CLEAN.replace("makes\n", "makes,Total cost,Stock code,Stock\n").replace(
            "6,\n", "6,,6,W,0\n"
        ),
        CLEAN.replace("makes\n", "makes,Discount,Unit\n") + ",,,,,,,kg\n",
        CLEAN + "wheel,,,,7,\nplank,,,,1,\n",
        CLEAN.replace("item,part,quantity", "Assembly,Ingredient,Qty"),
        CLEAN.replace("item,part,quantity", "Parent Part No.,Item,Qty per"),
        CLEAN.replace("makes\n", "makes,Material,Product\n").replace("6,\n", "6,,oak,toy\n"),
        CLEAN + "Total,,1508,,12.75,\nPrices as of May\n",
    ],
)
def test_a_table_as_people_save_it(read, text):
    assert nx.utils.graphs_equal(read(text), read(CLEAN))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("quantity", "quantty"), "line 1: unknown column 'quantty'; did you mean"),
        (CLEAN.replace("cost", "unit price"), "line 5: 'plank' has price 1 here and 3 on line 4"),
        (CLEAN.replace("makes", "cost"), "line 5 has the column 'cost' twice"),
        (CLEAN.replace("makes", '"makes'), "line 1 opens a quote"),
        (CLEAN.replace("makes", "Yield (%)"), "'Yield (%)' cannot be a percentage"),
        (CLEAN.replace("cost", "Cost (per 100)"), "the 'per 100' in 'Cost (per 100)' is not"),
        (CLEAN.replace("cost", "Cost (EUR/kg)"), "is not applied"),
        (CLEAN.replace("recipe", "Recipe name"), "did you mean 'recipe'"),
        (CLEAN.replace("wheel,plank", "wheel,Plank"), "line 5: nothing makes or prices 'Plank'"),
        (CLEAN.replace("part", "x"), "no column 'part'"),
        (CLEAN.partition("\n")[2], "is a header"),
        (CLEAN.partition("\n")[0], "no rows"),
        (CLEAN.replace("wheel,4", "wheel,four"), "line 3: quantity must be a number, not 'four'"),
        (CLEAN.replace("wheel,4", "wheel,-4"), "line 3: quantity must be a finite number above 0"),
        (CLEAN.replace("assemble,,", "assemble,7,"), "has cost 7 here and 2.5 on line 2"),
        (CLEAN.replace("carve,1,2", "carve,1,5,2"), "line 5 has more cells than the header"),
        (CLEAN.replace("carve", '"carve'), "line 5 opens a quote"),
        (CLEAN.replace("cart,wheel", ",wheel"), "line 3: the item is blank"),
        (CLEAN.replace("cart,wheel", "Cart,wheel"), "line 3: nothing uses 'Cart'"),
        (CLEAN.replace("cart,wheel", "cart.,wheel"), "line 3: nothing uses 'cart.'"),
        (CLEAN.replace("cart,wheel", "\uff43art,wheel"), "did you mean 'cart'"),
        (CLEAN.replace("4,assemble", "4,Assemble"), "line 3: 'cart' has the recipes 'assemble'"),
        (CLEAN.replace("wheel,,,,6", "wheel,,10,,6"), "line 6: 'wheel' has a quantity but no part"),
        (CLEAN.replace("wheel,,,,6", "wheel,,,carve,6"), "line 6: a row without a part is a price"),
        (CLEAN.replace("0.25", ""), "line 7: 'plank' has neither a part nor a cost"),
        (CLEAN.replace("2.5", "$2.5").replace("0.25", "£1"), "line 7: the costs mix"),
        ("item;part;quantity\na;b;1.234\n", "line 2: quantity '1.234' may be 1234 or 1.234"),
        ('item,part,quantity\na,b,"1,234"\n', "line 2: quantity '1,234' may be 1234 or 1.234"),
    ],
)
def test_what_is_ambiguous_or_malformed(read, text, message):
    with pytest.raises(ProblemError, match=r"bill\.csv: .*" + re.escape(message)):
        read(text)


def shelf(heading, on_part="", on_price=""):
    """A shelf of 8 screws at 5 each, with more columns."""
    return f"item,part,quantity,cost,{heading}\nshelf,screw,8,,{on_part}\nscrew,,,5,{on_price}\n"


def as_dicts(text):
    return andor.from_table(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        (shelf("scrap", "25"), 50),
        (shelf("Scrap", "12.5%", "0"), 45),
        (shelf("Scrap (%)", "0.5"), 40.2),
        (shelf("scrap", "25") + "Total,,8,5,25\n", 50),
        (shelf("scrap", "1"), Fraction(202, 5)),
        (shelf("BatchSize", "4"), 10),
        (shelf("pack", "1", "25"), Fraction(8, 5)),
        (shelf("Pack size,MOQ", ",", "10,10"), 4),
        (shelf("min_order", "", "1"), 40),
        (shelf("UOM", "pcs.", "EA"), 40),
        (shelf("unit", "m2", "M2"), 40),
        (shelf("currency", "GBP", "usd").replace(",5,", ",$5,"), 40),
        (shelf("note").replace("quantity,cost", "Quantity (kg),Cost (EUR/kg)"), 40),
        (shelf('"Unit\nprice"', "", "3").replace(",5,", ",,"), 24),
        (shelf("alternative", "screwed") + "shelf,glue,2,,glued\nglue,,,7,\n", 14),
    ],
)
def test_columns_that_are_applied(read, text, cost):
    assert best_cost(read(text)) == best_cost(as_dicts(text)) == pytest.approx(cost)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (shelf("scrap", "0.2"), "scrap 0.2 may be a share or a percentage"),
        (shelf("scrap", "-5"), "scrap must be a number of at least 0"),
        (shelf("scrap", "", "5"), "put the scrap on the rows that have 'screw' as a part"),
        (shelf("scrap (pcs)", "2"), "is not applied"),
        (shelf("pack", "25"), "put the pack and the min order of 'screw' beside its price"),
        (shelf("price", "", "2"), "the cost and the price differ"),
        (shelf("pack,makes", ",", "2,3"), "the makes and the pack differ"),
        (shelf("Min. order", "100"), "put the pack and the min order of 'screw' beside its price"),
        (shelf("stock", "2", "3"), "'screw' has stock 3 here and 2 on"),
        (shelf("also", "2 offcut"), "write the by-product '2 offcut' as 'name: amount'"),
        (shelf("unit", "g", "kg"), "'screw' is in 'kg' here and in 'g' on"),
        (shelf("unit", "", "kg").replace("quantity", "quantity (g)"), "in 'kg' here and in 'g'"),
        (shelf("unit", "", "box of 25"), "has a number"),
        (shelf("currency", "", "USD") + "nut,,,1,CAD\n", "mix 'CAD' with the 'USD' of"),
        (shelf("currency", "", "USD") + "nut,,,£1,\n", "mix 'GBP' with the 'USD' of"),
        (shelf("note").replace("cost", "cost (EUR)") + "nut,,,$1,\n", "mix '$' with the 'EUR'"),
        (shelf("alternative") + "shelf,glue,2,,B\n", "an alternative is a whole recipe"),
        (shelf("alternative", "nail") + "nail,,,1,\n", "an alternative is a whole recipe"),
        *(
            (shelf(heading, "", "2"), f"the column {heading!r} may change the answer")
            for heading in ("Qty on order", "Setup cost", "Discount %", "Variant ID", "WasteFactor")
        ),
    ],
)
def test_columns_that_cannot_be_applied_are_refused(read, text, message):
    for build in read, as_dicts:
        with pytest.raises(ProblemError, match=re.escape(message)):
            build(text)


@pytest.mark.parametrize("seed", range(30))
def test_a_sub_assembly_counts_once_however_often_it_is_listed(seed):
    rng = random.Random(seed)
    parts = {
        n: {m: rng.randint(1, 3) for m in range(n + 1, 7) if rng.random() < 0.6} for n in range(5)
    }
    parts[0][1] = 1

    def exploded(item):
        for part, quantity in parts.get(item, {}).items():
            yield {"item": item, "part": part, "quantity": quantity}
            yield from exploded(part)

    def pieces(item):
        return sum(n * pieces(part) for part, n in parts.get(item, {}).items()) or 1

    prices = [{"item": n, "cost": 1} for n in range(7) if not parts.get(n)]
    assert andor.solve(andor.from_table([*exploded(0), *prices])).cost == pieces(0)


def test_rows_that_may_be_a_repeat_or_more(read):
    def bolts(*rows):
        return best_cost(read("\n".join(["item,part,quantity,cost", *rows, "bolt,,,1"])))

    two, uses = "leg,bolt,2", ("desk,leg,4", "desk,drawer,1", "drawer,leg,1")
    assert bolts(uses[0], two, two) == 16
    assert bolts(uses[0], two, two, *uses[1:], two, two) == 20
    for rows in [
        (*uses, two, two),
        (uses[0], "leg,bolt,8", *uses[1:], two),
        (two, uses[0], two),
    ]:
        with pytest.raises(ProblemError, match="'leg' lists 'bolt' again"):
            bolts(*rows)


@pytest.mark.parametrize("gap", ["  ", "\u00a0", " \u00a0"])
def test_stray_spaces_within_a_name(read, gap):
    text = f"item,part,quantity,cost\ncart,long{gap}bolt,2,\nlong bolt,,,3\n"
    assert andor.solve(read(text)).shopping_list == {"long bolt": 2}


def test_three_decimals_follow_the_rest_of_the_file(read):
    assert best_cost(read("item,part,quantity,cost\na,,,1.234\n")) == 1.234
    assert best_cost(read("item;part;quantity;cost\na;;;1,234\n")) == 1.234
    assert best_cost(read("item;part;quantity;cost\na;b;0.5;\nb;;;1.234\n")) == 0.617


def test_several_products_leave_the_start_open(read):
    assert "start" not in read(CLEAN + "sledge,plank,2\n").graph
    assert read(CLEAN + "unused,,,,2\n").graph["start"] == "cart"


def test_dicts_keep_their_values():
    rows = [
        {"Item": (0, 1), "part": 7.0, "quantity": Fraction(1, 3), "cost": math.nan},
        {},
        {"Item": 7, "part": None, "cost": Decimal("0.30"), "makes": "2"},
    ]
    assert andor.solve(andor.from_table(iter(rows))).cost == Fraction(1, 20)
    for table, message in [
        ([{"item": "a", "prat": "b"}], "did you mean 'part'"),
        ([{"item": "a", "part": ["b"]}], r"row 1: part \['b'\] is not hashable"),
        ([{"item": "a", "part": 7}, {"item": "7", "cost": 1}], "nothing uses '7'"),
        ([namedtuple("Row", ["item", "scrap %"], rename=True)("a", 5)], "'_1' may change"),
        ([("a", "b", 1)], "row 1 must be a dict"),
        ("bill.csv", "a list of dicts"),
    ]:
        with pytest.raises(ProblemError, match=message):
            andor.from_table(table)


def test_a_data_frame(read):
    pandas = pytest.importorskip("pandas")
    frame = pandas.read_csv(io.StringIO(CLEAN))
    records = frame.to_dict("records"), frame.to_records(), frame.itertuples()
    for table in frame, frame.convert_dtypes(), *records:
        assert nx.utils.graphs_equal(andor.from_table(table), read(CLEAN))
    assert nx.utils.graphs_equal(read(frame.to_csv()), read(CLEAN))


names = st.text("ab,;\t\n\"' é", max_size=3)
names = names.map(
    lambda text: re.sub(" +", " ", f"x{text}x").replace("\n", "(\n)").replace("\t", "[\t]")
)
amounts = st.integers(1, 10**6) | st.integers(1, 10**6).map(lambda cents: cents / 100)


@settings(max_examples=60)
@given(
    st.dictionaries(
        st.tuples(names, names),
        st.tuples(st.dictionaries(names, amounts, min_size=1, max_size=3), amounts),
        min_size=1,
        max_size=3,
    ),
    st.permutations(["item", "part", "quantity", "recipe", "cost", "note"]),
    st.sampled_from([",.", ",,", ";,", ";.", "\t,"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_dialect_gives_the_builders_graph(read, recipes, columns, marks, quoting):
    built, text = andor.AndOrGraph(), io.StringIO()
    writer = csv.DictWriter(text, columns, delimiter=marks[0], quoting=quoting)
    writer.writeheader()
    for (item, recipe), (parts, cost) in recipes.items():
        built.add_rule(item, parts, cost, recipe)
        for part, quantity in parts.items():
            numbers = {"quantity": quantity, "cost": cost}
            cells = {name: str(number).replace(".", marks[1]) for name, number in numbers.items()}
            writer.writerow({"item": item, "part": part, "recipe": recipe, **cells})
            cost = ""
    loaded = read(text.getvalue())
    loaded.graph.clear()
    assert nx.utils.graphs_equal(loaded, built)
