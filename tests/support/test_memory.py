import mmap

import pytest

from andor.support import memory

MB = 2**20
V1 = "40 36 0:36 {} {} rw,relatime shared:9 - cgroup cgroup rw,memory"
V2 = "46 36 0:42 {} {} rw,nosuid - cgroup2 cgroup2 rw,nsdelegate"
VERSIONS = {
    1: (V1, "5:cpu:/other\n4:memory:{}\n0::/other", "memory.limit_in_bytes", 2**63 - 4096),
    2: (V2, "0::{}", "memory.max", "max"),
}


@pytest.fixture(params=VERSIONS)
def confine(request, tmp_path, monkeypatch):
    """Put the process in ``group`` of a fake tree, of which the part under ``root`` is mounted."""
    mount, membership, name, unlimited = VERSIONS[request.param]

    def confine(group, limits, root="/"):
        other = "28 1 8:1 / / rw - ext4 /dev/sda1 rw"
        (tmp_path / "mountinfo").write_text(f"{other}\n{mount.format(root, tmp_path / 'fs')}\n")
        (tmp_path / "cgroup").write_text(membership.format(group) + "\n")
        (tmp_path / name).write_text("1\n")  # above the mount, so no limit at all
        for folder, limit in limits.items():
            (tmp_path / "fs" / folder).mkdir(parents=True, exist_ok=True)
            (tmp_path / "fs" / folder / name).write_text(f"{limit or unlimited}\n")

    monkeypatch.setattr(memory, "_PROCESS", tmp_path)
    return confine


@pytest.mark.parametrize("tightest", [".", "a", "a/b", "a/b/c"])
def test_every_ancestor_counts_and_no_other_group(confine, tightest):
    limits = {".": None, "a": 900, "a/b": None, "a/b/c": 800, "a/b/c/d": 5, "other": 5}
    confine("/a/b/c", limits | {tightest: 700})
    assert min(memory.cgroup_limits()) == 700


def test_a_container_sees_only_its_own_part_of_the_tree(confine):
    confine("/docker/id/job", {".": 900, "job": 700}, root="/docker/id")
    assert sorted(memory.cgroup_limits()) == [700, 900]
    confine("/elsewhere", {}, root="/docker/id")
    assert list(memory.cgroup_limits()) == [900]


def test_a_system_without_cgroups(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_PROCESS", tmp_path)
    assert list(memory.cgroup_limits()) == []


def test_a_nested_limit_sets_the_allowance(confine):
    confine("/a/b", {"a": None})
    roomy = memory.MemoryWatch(None)
    confine("/a/b", {"a": memory.psutil.Process().memory_info().rss + 30 * MB})
    tight = memory.MemoryWatch(None)
    assert not tight.exhausted()
    with mmap.mmap(-1, 40 * MB) as ballast:  # fresh pages, where the heap may have old ones
        for _ in range(40):
            ballast.write(b"x" * MB)
        assert (tight.exhausted(), roomy.exhausted()) == (True, False)
