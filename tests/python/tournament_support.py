"""What the tests of tournaments share."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

from click.testing import CliRunner

from pinochle_ai._cli import main

DATA = Path(__file__).parents[1] / "data"
USER_AGENTS = Path(__file__).with_name("user_agents.py")
PINOCHLE = [sys.executable, "-c", "from pinochle_ai._cli import main; main()"]


def user(spec):
    return f"{USER_AGENTS}::{spec}"


def cli(*arguments, status=0):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def cli_json(*arguments):
    return json.loads(cli(*arguments, "--json").stdout)


def refusal(*arguments):
    return cli(*arguments, status=1).stderr


@contextmanager
def running(*command, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([str(part) for part in command], **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


def query(db, sql):
    with closing(sqlite3.connect(db, timeout=30)) as connection, connection:
        return connection.execute(sql).fetchall()


def deals(db):
    return query(db, "SELECT * FROM deals ORDER BY pairing, pair, game, deal")


def stored_pairs(db):
    try:
        return query(db, "SELECT count(*) FROM pairs")[0][0] if db.exists() else 0
    except sqlite3.OperationalError:  # not created yet
        return 0


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
