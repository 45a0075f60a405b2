"""Against a real Dask scheduler and workers on loopback."""

import json
import shutil
import sys
from contextlib import ExitStack

import distributed
import pytest
from tournament_support import PINOCHLE, USER_AGENTS, cli, deals, running, stored_pairs, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """Its address, its scheduler and its two workers."""
    with ExitStack() as stack:
        log, file = stack.enter_context((tmp_path / "log").open("w")), tmp_path / "scheduler.json"

        def start(role, *arguments):
            command = [
                sys.executable,
                "-m",
                f"distributed.cli.dask_{role}",
                *LOOPBACK,
                "--scheduler-file",
                file,
            ]
            return stack.enter_context(running(*command, *arguments, stdout=log, stderr=log))

        scheduler = start("scheduler", "--port", 0)
        workers = [
            start("worker", "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path) for _ in range(2)
        ]
        with distributed.Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(file.read_text())["address"], scheduler, workers


def test_a_cluster_that_loses_a_worker_and_then_its_scheduler_loses_no_deal(cluster, tmp_path):
    address, scheduler, workers = cluster
    file, db = tmp_path / "mine.py", tmp_path / "dask.db"
    shutil.copy(USER_AGENTS, file)
    agents = [f"{file}::Dice", f"{file}::Faulty:fault=raise", "ismcts:iterations=50"]
    command = ["tournament", *agents, "--unit", "deal"]

    with running(*PINOCHLE, *command, "--pairs", 10**6, "--scheduler", address, "--db", db) as process:
        wait_until(lambda: stored_pairs(db))
        file.unlink()  # the workers must be playing from the text that they were sent
        workers[0].kill()
        # Pairs are stored in order, so to get this far the lost batches must have been played again.
        beyond = stored_pairs(db) + 150
        wait_until(lambda: stored_pairs(db) > beyond)
        scheduler.kill()
        _, message = process.communicate(timeout=60)
    assert process.returncode == 1
    assert address in message
    assert "Traceback" not in message

    shutil.copy(USER_AGENTS, file)
    pairs = max(deal[1] for deal in deals(db)) + 1
    local = tmp_path / "local.db"
    assert (
        cli(*command, "--pairs", pairs, "--db", db).stdout
        == cli(*command, "--pairs", pairs, "--db", local).stdout
    )
    assert deals(db) == deals(local)
