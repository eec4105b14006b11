import io
from typing import NamedTuple

import pytest

from synth.cli import main


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Tests neither read nor write the user's own cache of grammars."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


class Screen(NamedTuple):
    out: str
    err: str


@pytest.fixture
def cli(capsysbinary, monkeypatch):
    """Run the command in this process, and check its exit status."""

    def run(*arguments, stdin="", status=0):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as exit_:
            main(list(map(str, arguments)))
        screen = Screen(*(stream.decode() for stream in capsysbinary.readouterr()))
        assert exit_.value.code == status, screen.err
        return screen

    return run


@pytest.fixture(params=["packed", "lists"])
def either_columns(request, monkeypatch):
    """As installed with a C compiler, and as installed without one."""
    if request.param == "packed":
        pytest.importorskip("synth.language._packed")
    else:
        monkeypatch.setattr("synth.language.packed.IS_COMPILED", False)
