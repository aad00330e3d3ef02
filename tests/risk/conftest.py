import pytest

from andor.risk import building, diagrams


@pytest.fixture(params=["at once", "by turns"])
def method(request, monkeypatch):
    """By turns, small problems go as hard ones do: size by size, paused, and in rival orders."""
    if request.param == "by turns":
        monkeypatch.setattr(diagrams, "_HEAD_START", 0)
        monkeypatch.setattr(diagrams, "_HEAD_START_PER_LINK", 0)
        monkeypatch.setattr(building, "STEPS_PER_LINK", 0)
        for module in building, diagrams:
            monkeypatch.setattr(module, "SLICE", 1)
