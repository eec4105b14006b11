import pytest
from support import write_csv

CODES = [["id", "code"], ["7", ""], ["12", ""], ["40", ""], ["n/a", ""], ["385", ""], ["91", ""]]


@pytest.fixture(autouse=True)
def private_journals(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def codes(tmp_path):
    return write_csv(tmp_path / "codes.csv", CODES)
