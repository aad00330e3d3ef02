"""How much memory a run may take, so that a search of an infinite space ends in time."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from andor.support.numbers import Number

DEFAULT_MAX_MEMORY = 2 * 2**30
_PROCESS = Path("/proc/self")


class MemoryWatch:
    """Compares the growth of the process with an allowance."""

    def __init__(self, allowance: Number | None) -> None:
        self._process = psutil.Process()
        self._baseline = self._process.memory_info().rss
        # A third: a table that doubles holds its old and new copy at once.
        self._allowance = (
            min(DEFAULT_MAX_MEMORY, self._room() // 3) if allowance is None else allowance
        )

    def _room(self) -> int:
        rooms = [psutil.virtual_memory().available]
        if hasattr(psutil, "RLIMIT_AS"):
            address_space, _ = self._process.rlimit(psutil.RLIMIT_AS)
            if address_space != psutil.RLIM_INFINITY:
                rooms.append(address_space - self._process.memory_info().vms)
        rooms += [limit - self._baseline for limit in cgroup_limits()]
        return int(min(rooms))

    def exhausted(self) -> bool:
        """Say whether the process has grown past its allowance."""
        return bool(self._process.memory_info().rss - self._baseline > self._allowance)


def cgroup_limits() -> Iterator[int]:
    """Yield the memory limit of the process's control group, and of each group above it."""
    try:
        groups = [line.split(":", 2) for line in _lines(_PROCESS / "cgroup")]
        mounts = [line.split(" ") for line in _lines(_PROCESS / "mountinfo")]
    except OSError:
        return
    for _, _, _, root, mounted_at, *_, kind, _, options in mounts:
        if kind == "cgroup2":
            controller, name = "", "memory.max"
        elif kind == "cgroup" and "memory" in options.split(","):
            controller, name = "memory", "memory.limit_in_bytes"
        else:
            continue
        for group in (Path(path) for _, kinds, path in groups if controller in kinds.split(",")):
            # A container mounts only its own part of the tree.
            inner = group.relative_to(root) if group.is_relative_to(root) else Path()
            for folder in inner, *inner.parents:
                with suppress(OSError, ValueError):  # no file, or "max"
                    yield int(Path(mounted_at, folder, name).read_text())


def _lines(path: Path) -> list[str]:
    return [os.fsdecode(line) for line in path.read_bytes().splitlines()]
