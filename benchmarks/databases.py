"""A DuckDB in memory, and a PostgreSQL of one's own on a private socket."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import duckdb
import psycopg

NO_POSTGRES = "PostgreSQL's initdb is not installed: apt-get install postgresql"


class Database:
    def __init__(self, dialect, connection):
        self.dialect, self._connection = dialect, connection

    def run(self, statement):
        cursor = self._connection.execute(statement)
        return cursor.fetchall() if cursor.description else None

    def load(self, columns, rows):
        """Make `input` a table of these text cells."""
        names = ", ".join('"' + name.replace('"', '""') + '" text' for name in columns)
        self.run("DROP TABLE IF EXISTS input")
        self.run(f"CREATE TABLE input ({names})")
        mark = "?" if self.dialect == "duckdb" else "%s"
        unnested = ", ".join([f"unnest(CAST({mark} AS text[]))"] * len(columns))
        cells = [list(column) for column in zip(*rows, strict=True)]
        self._connection.execute(f"INSERT INTO input SELECT {unnested}", cells)


@contextmanager
def duckdb_connection():
    with duckdb.connect(config={"threads": 1}) as connection:
        yield connection


@contextmanager
def postgres_connection():
    programs = postgres_programs()
    if programs is None:
        raise FileNotFoundError(NO_POSTGRES)
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory(prefix="synth-postgres-") as folder:
        if user:
            shutil.chown(folder, user)
        data, process = f"{folder}/data", {"user": user, "cwd": folder}
        # The C locale knows no letter beyond ASCII, so a query cannot lean on the locale.
        settings = ["-U", "synth", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run(
            [programs / "initdb", *settings, data], check=True, stdout=subprocess.DEVNULL, **process
        )
        options = f"-k {folder} -h '' -p 5432 -F"
        control = [programs / "pg_ctl", "-D", data, "-s", "-w"]
        subprocess.run([*control, "-l", "log", "-o", options, "start"], check=True, **process)
        try:
            address = {"host": folder, "port": 5432, "user": "synth", "dbname": "postgres"}
            with psycopg.connect(**address, autocommit=True, client_encoding="UTF8") as connection:
                yield connection
        finally:
            subprocess.run([*control, "-m", "immediate", "stop"], check=True, **process)


def postgres_programs():
    on_path = shutil.which("initdb")
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *filter(None, [on_path])]
    return Path(found[0]).resolve().parent if found else None
