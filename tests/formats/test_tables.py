"""Bills of materials from spreadsheets and from dicts."""

import csv
import io
import math
import re
import unicodedata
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
        CLEAN + "wheel,,,,14,2\nplank,,,,1,\n",
        CLEAN + "Total,,1508,,12.75,\nPrices as of May\n",
    ],
)
def test_a_table_as_people_save_it(read, text):
    assert nx.utils.graphs_equal(read(text), read(CLEAN))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("quantity", "quantty"), "line 1: unknown column 'quantty'; did you mean"),
        (CLEAN.replace("quantity", "Qty"), "did you mean 'quantity'"),
        (CLEAN.replace("cost", "unit price"), "did you mean 'cost'"),
        (CLEAN.replace("makes", "cost"), "the column 'cost' twice"),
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


names = st.text("ab,;\t\n\"' é", max_size=3).map(lambda text: re.sub(" +", " ", f"x{text}x"))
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
