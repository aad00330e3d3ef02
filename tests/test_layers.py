"""Imports point one way, however they are written."""

import ast
from pathlib import Path

import pytest

import andor

PACKAGE = Path(__file__).parents[1] / "andor"
BASE = {"support", "model", "results"}
ANYTHING = {"andor"}  # a bare `import andor` reaches every search

ALLOWED = {
    "support": set(),
    "model": {"support", "drawing"},  # drawing for notebooks, and only when one asks
    "results": {"support", "model"},
    "kernel": BASE,
    "paths": BASE | {"kernel"},
    "expected": BASE | {"kernel", "reduction"},
    "reduction": BASE | {"kernel", "paths"},
    "shared": BASE | {"kernel", "reduction"},
    "improving": BASE | {"kernel", "reduction"},
    "risk": BASE | {"kernel"},
    "questions": BASE | {"kernel", "paths", "reduction", "expected", "risk"},
    "planning": BASE,
    "prepared": BASE | {"kernel"},
    "horizon": {"support", "model"},
    "verify": BASE,
    "testing": BASE | {"verify"},
    "drawing": BASE,
    "formats": BASE,
    "comparison": BASE | ANYTHING,
    "cli": BASE | ANYTHING | {"comparison", "domains", "drawing", "formats"},
    "domains": ANYTHING | {"formats"},
}


def imports_of(source):
    """The packages that some source imports, with "andor" for its public names."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level < 2, "this relative import would hide its package"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        for top, second, *_ in (f"{name}.".split(".") for name in names):
            if top == "andor":
                yield second if second in ALLOWED else top


def test_every_form_of_import_is_seen():
    source = "import andor, andor.kernel.heap\nfrom andor import solve, paths\nimport os"
    assert list(imports_of(source)) == ["andor", "kernel", "andor", "paths"]


def test_every_package_has_its_rule():
    assert {path.stem for path in PACKAGE.iterdir() if path.name[0] != "_"} == {*ALLOWED, "py"}


@pytest.mark.parametrize("layer", ALLOWED)
def test_imports(layer):
    files = [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]
    imported = {name for path in files for name in imports_of(path.read_bytes())}
    assert files
    assert imported - {layer} <= ALLOWED[layer]


def test_every_public_name_loads():
    assert [name for name in andor.__all__ if not hasattr(andor, name)] == []
