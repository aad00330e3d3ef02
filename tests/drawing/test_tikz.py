import re
import shutil
import subprocess

import pytest
from drawing.examples import MODELS
from svg_reading import Reading

import andor
from andor.domains import bill_of_materials

NAMES = ["50% a_b^c & #1 $5", r"\input{x}\\y", "}{ ~ <b>|", 'say "hi" -- a', r"^^5crelax \n"]

needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="pdflatex and pdftotext are not on the PATH",
)


def graph_of(names):
    graph = andor.AndOrGraph(start="s")
    graph.add_or("s", names)
    for number, name in enumerate(names):
        graph.add_goal(name, number % 2)  # with and without a note
    return graph


def compiled(file):
    """The text of the one page that a file compiles to, without its spaces."""
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape"]
    run = subprocess.run([*command, file.name], cwd=file.parent, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-800:]
    text = subprocess.check_output(["pdftotext", "-raw", file.with_suffix(".pdf"), "-"]).decode()
    assert text.count("\f") == 1
    return "".join(text.split())


def test_tikz_has_the_words_and_the_layout_of_the_svg(tmp_path):
    result = andor.solve(bill_of_materials.cart())
    andor.draw(result, tmp_path / "cart.tex")
    nodes = re.findall(r"at \((.*),(.*)\) \{(\w+)\};", (tmp_path / "cart.tex").read_text("utf-8"))
    named = Reading(andor.draw(result)).named
    assert {name for _, _, name in nodes} == {"cart", "frame", "wheel", "plank"}
    shapes = [(complex(float(x), float(y)), named[name].first_shape) for x, y, name in nodes]
    shifts = [at - complex(float(shape["cx"]), -float(shape["cy"])) for at, shape in shapes]
    assert shifts == pytest.approx(shifts[:1] * 4, abs=1.5)


def test_only_math_lets_latex_through_and_then_whole(tmp_path):
    formula = "$" + " + ".join(rf"\frac{{x^{n}}}{{{n}}}" for n in range(20)) + "$"
    for math in (False, True):
        andor.draw(graph_of([formula, "n_0"]), tmp_path / "a.tex", math=math)
        tex = (tmp_path / "a.tex").read_text("utf-8")
        assert (r"\frac" in tex) == (formula in tex) == ("$n_0$" in tex) == math


@pytest.mark.slow
@needs_latex
def test_the_users_text_stays_text(tmp_path):
    others = ["é ß ą Ж 日本 \N{GREEK SMALL LETTER LAMDA} ≤ x⁴ 😀", "tab\t\x00", "?` '' ,,"]
    andor.draw(graph_of(NAMES + others), tmp_path / "a.tex", title=r"\end{document} 100%")
    text = compiled(tmp_path / "a.tex")
    for name in [*NAMES, r"\end{document} 100%", "65E5", r"tab\t\x00"]:
        assert name.replace(" ", "") in text


@pytest.mark.slow
@needs_latex
def test_every_notation_can_be_input_in_one_document(tmp_path):
    formula = graph_of([r"$\frac{\alpha}{2}$", r"\textbf{bold}"])
    andor.draw(formula, tmp_path / "a.tex", math=True)
    andor.draw(andor.solve(MODELS["cooling"]()), tmp_path / "b.tex")
    andor.draw(andor.solve(MODELS["halving"]()), tmp_path / "c.tex")
    figures = "".join(rf"\resizebox{{!}}{{4cm}}{{\input{{{name}}}}}\par " for name in "abc")
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{figures}Fin\end{{document}}"
    )
    text = compiled(tmp_path / "paper.tex")
    assert all(words in text for words in ("bold", "Thetankoverheats", "<<", "Fin"))
    assert "textbf" not in text
