"""Every example in the README, the manual and the docstrings runs, and prints what it says.

A command exits 0, unless it ends in a comment such as ``# exits 1``.
"""

import doctest
import importlib
import pkgutil
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import andor

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?', re.M | re.S
)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for language, title, code, printed in blocks(page):
        if title:
            Path(title).write_text(code, encoding="utf-8")
        elif language == "python":
            capsys.readouterr()
            exec(compile(code, page.name, "exec"), namespace)
            assert not printed or capsys.readouterr().out == printed
            for name in [name for name in namespace if name.startswith("test_")]:
                namespace.pop(name)()
        elif language == "console":
            for line in re.findall(r"^\$ (andor .*)", code, re.M):
                command = [sys.executable, "-m", *shlex.split(line, comments=True)]
                run = subprocess.run(command, capture_output=True, text=True)
                stated = re.search(r"# exits (\d+)", line)
                assert run.returncode == (int(stated[1]) if stated else 0), (line, run.stderr)


@pytest.mark.slow
def test_the_batch_on_processes_and_on_a_dask_cluster(tmp_path):
    [code] = [
        code for _, title, code, _ in blocks(ROOT / "docs/searches.md") if title == "batch.py"
    ]
    (tmp_path / "batch.py").write_text(code)
    subprocess.run([sys.executable, "batch.py"], cwd=tmp_path, check=True, timeout=300)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_docstrings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [each.name for each in pkgutil.walk_packages(andor.__path__, "andor.")]
    modules = [importlib.import_module(name) for name in names if name != "andor.__main__"]
    outcomes = [doctest.testmod(module) for module in modules]
    assert sum(outcome.failed for outcome in outcomes) == 0
    assert sum(outcome.attempted for outcome in outcomes) > 50


def test_public_names_have_docstrings():
    assert [name for name in andor.__all__ if not getattr(andor, name).__doc__] == []
