"""Against a real Dask scheduler and workers on loopback."""

import json
import shutil
import sys
from contextlib import ExitStack, contextmanager

import distributed
import pytest
from tournament_support import PINOCHLE, USER_AGENTS, cli, deals, refusal, running, stored_pairs, wait_until

from pinochle_ai._engine import SHIPPED_WEIGHTS
from pinochle_ai._tournaments.games.cluster import ClusterPool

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


@pytest.mark.slow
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


@contextmanager
def local_cluster(workers, folder, **scheduler):
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=workers,
        scheduler_kwargs={"dashboard": False, **scheduler},
        local_directory=folder,
        **options,
    ) as started:
        yield started


def test_workers_get_the_weights_files_and_modules_that_an_agent_needs(tmp_path, monkeypatch):
    study = tmp_path / "study"
    study.mkdir()
    shutil.copy(SHIPPED_WEIGHTS, study / "mine.weights")
    (study / "pick.txt").write_text("-1")
    (study / "beside.py").write_text("def pick(path): return int(open(path).read())")
    (study / "mine.py").write_text(
        "import beside, pinochle_ai as pa\n"
        "class A:\n"
        " def __init__(self, model):\n"
        "  self.uses_files = [model, 'mine.weights']\n"
        "  self.n, self.inner = beside.pick(model), pa.agent('policy:weights=mine.weights', 1)\n"
        " def act(self, view):\n"
        "  return self.inner.act(view) if view.trick % 2 else view.legal_actions()[self.n]"
    )
    (study / "t.toml").write_text(
        "unit = 'deal'\npairs = 4\nagents = ['mine.py::A:model=pick.txt', 'policy:weights=mine.weights']"
    )
    command = ["tournament", "--config", study / "t.toml"]
    cli(*command, "--db", tmp_path / "local.db")
    submit = ClusterPool.submit

    def submit_to_a_machine_with_namesakes(pool, batch):
        if not pool._files:
            for entrant in batch.entrants:
                pool._sent(entrant)
            (study / "pick.txt").write_text("0")
            (study / "beside.py").write_text("raise SystemExit")
            (study / "mine.weights").unlink()
        return submit(pool, batch)

    monkeypatch.setattr(ClusterPool, "submit", submit_to_a_machine_with_namesakes)
    with local_cluster(1, tmp_path) as started:
        cli(*command, "--db", tmp_path / "dask.db", "--scheduler", started.scheduler_address)
    assert deals(tmp_path / "dask.db") == deals(tmp_path / "local.db") != []


@pytest.mark.slow
def test_an_empty_cluster_is_mentioned_and_an_adaptive_one_is_asked_to_grow(tmp_path):
    command = [*PINOCHLE, "tournament", "ismcts:ms=1", "random", "--pairs", 10**6, "--unit", "deal"]
    with (
        local_cluster(0, tmp_path) as started,
        running(*command, "--scheduler", started.scheduler_address) as process,
    ):
        assert "has no workers; waiting" in process.stderr.readline()
        started.scale(1)
        wait_until(lambda: started.scheduler.n_tasks > 30)
        wait_until(lambda: started.scheduler.adaptive_target() > 1)


@pytest.mark.parametrize("deaths", [1, 2])
@pytest.mark.slow
def test_a_batch_whose_worker_died_is_submitted_again_a_bounded_number_of_times(
    deaths, tmp_path, monkeypatch
):
    monkeypatch.setattr("pinochle_ai._tournaments.games.cluster._ATTEMPTS", 2)
    (tmp_path / "mine.py").write_text(
        "import os\nclass A:\n def act(self, view):\n"
        f"  with open('{tmp_path}/deaths', 'a', buffering=1) as deaths:\n"
        f"   if deaths.tell() < {deaths}: print(file=deaths); os.kill(os.getppid(), 9)\n"
        "  return view.legal_actions()[0]"
    )
    command = ["tournament", f"{tmp_path}/mine.py::A", "random", "--unit", "deal", "--pairs", 1]
    with local_cluster(1, tmp_path, allowed_failures=0) as started:
        command += ["--db", tmp_path / "t.db", "--scheduler", started.scheduler_address]
        if deaths == 1:
            cli(*command)
        else:
            assert "a batch lost its worker 2 times" in refusal(*command)
    assert len(deals(tmp_path / "t.db")) == (2 if deaths == 1 else 0)
