from xml.etree import ElementTree

import pytest

from andor.cli import main
from andor.domains.demos import DEMOS

# Something that each demo prints, and something that its picture says.
EXPECTED = {
    "cart": ("12 x plank", "cost 33"),
    "plan": ("cost 63, optimal", "by-product 15"),
    "hanoi": ("18,446,744,073,709,551,615 moves", "2 discs A→B"),
    "route": ("cost 121, optimal", "Larkfield"),
    "grid": ("stopped (width)", "astar: cost 14"),
    "tiles": ("cost 6, optimal", "7 8 _"),
    "jugs": ("cost 6, optimal", "pour A into B"),
    "missionaries": ("cost 11, optimal", "3M 3C boat"),
    "packing": ("[3, 2, 2], [3, 2, 2]", "new bin for 3"),
    "coin": ("cost 3, optimal", "4U vs 4U"),
    "matrix-chain": ("best 4 of 42", "A1..A6"),
    "tic-tac-toe": ("X cannot force a win", "X X X"),
    "nim": ("them: 2 2", "take 1 of 3"),
    "shared": ("measure=shared: cost 12", "mould"),
    "explain": ("supply sand", "scrap"),
    "retry": ("cost 2, optimal", "it cracks"),
    "risk": ("probability 0.0063926", "diesel"),
}


@pytest.mark.parametrize("name", DEMOS)
def test_each_demo_prints_and_draws_its_answer(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    printed, drawn = EXPECTED[name]
    assert main(["demo", name]) == 0
    assert printed in capsys.readouterr().out
    picture = ElementTree.parse(f"{name}.svg")
    assert any(drawn in text.text for text in picture.findall(".//{*}text"))
