import os

import pytest

from synth.atomic import atomic_write
from synth.errors import InputError


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old"
    path.write_bytes(b"old")
    return path


def test_interruption_leaves_the_old_file_and_nothing_else(old):
    with pytest.raises(KeyboardInterrupt), atomic_write(old) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_links_and_permissions_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o640)


@pytest.mark.skipif(os.getuid() != 0, reason="only root can set up another user's file")
@pytest.mark.parametrize("may_give_away", [True, False])
def test_the_owner_is_kept(old, monkeypatch, may_give_away):
    def refuse(*_):
        raise PermissionError

    os.chown(old, 1234, 5678)
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    with atomic_write(old) as file:
        file.write(b"new")
    assert (old.read_bytes(), old.stat().st_uid, old.stat().st_gid) == (b"new", 1234, 5678)
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output(name, capfd):
    with atomic_write(name) as file:
        file.write(b"new")
    assert capfd.readouterr().out == "new"


def test_a_pipe_is_written_directly():
    reader, writer = os.pipe()
    with atomic_write(f"/dev/fd/{writer}") as file:
        file.write(b"new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize("name", ["absent/file", "."])
def test_an_impossible_destination_is_bad_input(tmp_path, name):
    with pytest.raises(InputError, match="cannot write"), atomic_write(tmp_path / name):
        pass
