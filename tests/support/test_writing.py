import os
import subprocess
import sys

import networkx as nx
import pytest

import andor

GRAPH = nx.DiGraph([("here", "there")])
writers = pytest.mark.parametrize(
    ("write", "name"), [(andor.save, "a.json"), (andor.draw, "a.dot")]
)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes, devices and links")


@writers
def test_a_read_only_file_is_refused_even_for_root(tmp_path, write, name):
    path = tmp_path / name
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match=f"read-only.*{name}"):
        write(GRAPH, path)
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", [name])


@posix_only
@writers
def test_a_link_and_a_mode_are_kept(tmp_path, write, name):
    real = tmp_path / "real"
    real.touch(0o600)
    (tmp_path / name).symlink_to(real)
    write(GRAPH, tmp_path / name)
    assert ("there" in real.read_text(), real.stat().st_mode & 0o777) == (True, 0o600)


@posix_only
@writers
def test_a_named_pipe_is_written_into(tmp_path, write, name):
    path = tmp_path / name
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(GRAPH, path)
        assert b"there" in reader.read()
    assert path.is_fifo()


@posix_only
@writers
def test_a_device_is_written_into(tmp_path, write, name):
    screen, terminal = os.openpty()
    (tmp_path / name).symlink_to(os.ttyname(terminal))
    write(GRAPH, tmp_path / name)
    assert os.read(screen, 1) in (b"{", b"d")
    os.close(screen)
    os.close(terminal)


@posix_only
def test_standard_output_is_written_into_wherever_it_leads(tmp_path):
    (tmp_path / "out.dot").symlink_to("/dev/stdout")
    code = "import andor, networkx; andor.draw(networkx.path_graph(2), 'out.dot'); print('after')"
    log = tmp_path / "log"
    log.write_text("before\n")
    with log.open("a") as appended:
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, stdout=appended, check=True)
    piped = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert piped.startswith("digraph")
    assert log.read_text() == "before\n" + piped
