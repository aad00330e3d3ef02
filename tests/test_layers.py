"""Imports point one way."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "andor"


@pytest.mark.parametrize(
    ("layer", "allowed"),
    [
        ("model", {"drawing"}),  # for notebooks, and only when one asks
        ("kernel", {"model"}),
        ("paths", {"model", "kernel"}),
        ("reduction", {"model", "kernel"}),
        ("verify", {"model"}),
        ("drawing", {"model"}),
        ("formats", {"model"}),
    ],
)
def test_imports(layer, allowed):
    imported = {
        node.module.split(".")[1]
        for path in (PACKAGE / layer).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("andor.")
    }
    assert imported - {layer} == allowed
