import os

import databases
import pytest


@pytest.fixture(scope="session", params=["duckdb", "postgres"])
def database(request):
    return databases.Database(request.param, request.getfixturevalue(f"{request.param}_connection"))


@pytest.fixture(scope="session")
def duckdb_connection():
    with databases.duckdb_connection() as connection:
        yield connection


@pytest.fixture(scope="session")
def postgres_connection():
    """Each process of a parallel run has a server of its own."""
    if databases.postgres_programs() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(databases.NO_POSTGRES)
    with databases.postgres_connection() as connection:
        yield connection
