"""Nothing is lost, whatever stops a run."""

import resource
import shutil
import signal
from concurrent.futures import Future

import pytest
from tournament_support import DATA, PINOCHLE, cli, deals, query, refusal, running, stored_pairs, wait_until

import pinochle_ai as pa
from pinochle_ai._storage.store import Store
from pinochle_ai._tournaments.games import coordinator
from pinochle_ai._tournaments.games.referee import play_batch
from pinochle_ai._tournaments.plan import Plan

FOUR = ["tournament", "greedy", "random", "ismcts:iterations=4", "ismcts:iterations=8", "--seed", 7]
TWO = ["tournament", "greedy", "random", "--unit", "deal"]


def assert_equals_an_unbroken_run(command, db):
    unbroken = db.with_name("unbroken.db")
    assert cli(*command, "--db", db).stdout == cli(*command, "--db", unbroken).stdout
    assert deals(db) == deals(unbroken)
    assert query(db, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.slow
def test_four_agents_killed_three_times_equal_an_unbroken_run(tmp_path):
    db = tmp_path / "t.db"
    for workers in (2, 1, 2):
        before = stored_pairs(db)
        with running(*PINOCHLE, *FOUR, "--pairs", 10**6, "--workers", workers, "--db", db) as process:
            wait_until(lambda before=before: stored_pairs(db) > before)
        assert process.returncode == -signal.SIGKILL
    [(pairs,)] = query(db, "SELECT max(pair) + 10 FROM pairs")
    assert_equals_an_unbroken_run([*FOUR, "--pairs", pairs], db)
    assert query(db, "SELECT count(*) FROM runs WHERE seconds > 0") == [(4,)]


def test_ctrl_c_stops_a_long_search_and_keeps_what_was_played(tmp_path):
    db = tmp_path / "t.db"
    command = [*TWO, "ismcts:ms=100000", "--pairs", 1, "--workers", 2, "--db", db]
    # A shell's background job inherits Ctrl-C ignored.
    with running(
        *PINOCHLE, *command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        wait_until(lambda: stored_pairs(db))
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20) == ("", "Interrupted. The same command resumes.\n")
    assert process.returncode == 130
    assert [(p.a, p.b) for p in pa.load_results(db).pairings] == [("greedy", "random")]


def test_a_full_disk_is_reported_and_the_run_resumes(tmp_path):
    db, command = tmp_path / "t.db", [*TWO, "--pairs", 3000]
    cli(*TWO, "--pairs", 100, "--db", db)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    with running(*PINOCHLE, *command, "--db", db, preexec_fn=limit_files) as process:
        _, message = process.communicate()
    assert process.returncode == 1
    assert message.startswith(f"Error: cannot write {db}")
    assert 100 <= stored_pairs(db) < 3000
    assert_equals_an_unbroken_run(command, db)


@pytest.mark.slow
def test_two_runs_on_one_file_both_finish_with_the_right_deals(tmp_path):
    db, command = tmp_path / "t.db", [*TWO, "--pairs", 10_000, "--workers", 1]
    with running(*PINOCHLE, *command, "--db", db) as one, running(*PINOCHLE, *command, "--db", db) as two:
        assert one.communicate() == two.communicate()
    assert (one.returncode, two.returncode) == (0, 0)
    assert_equals_an_unbroken_run(command, db)


def test_more_pairs_extend_a_run_and_fewer_show_its_start(tmp_path):
    db = tmp_path / "t.db"
    short = cli(*TWO, "--pairs", 5, "--db", db).stdout
    assert_equals_an_unbroken_run([*TWO, "--pairs", 30], db)
    assert cli(*TWO, "--pairs", 5, "--db", db).stdout == short
    assert stored_pairs(db) == 30


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (["--seed", 1], "its seed is 0, not 1"),
        (["--unit", "match"], "unit"),
        (["--rules", "classic"], "rules"),
        (["--scores", "0,5"], "scores"),
        (["--gauntlet"], "gauntlet"),
    ],
)
def test_another_configuration_is_refused_untouched(change, named, tmp_path):
    db = tmp_path / "t.db"
    cli(*TWO, "--pairs", 1, "--workers", 1, "--db", db)
    before = db.read_bytes()
    assert named in refusal(*TWO, *change, "--db", db)
    assert db.read_bytes() == before


@pytest.mark.parametrize("kind", ["text", "sqlite", "tuning", "newer", "cut short"])
def test_a_file_that_is_not_ours_is_refused_untouched(kind, tmp_path):
    db = tmp_path / "t.db"
    if kind == "text":
        db.write_text("my thesis")
    elif kind == "sqlite":
        query(db, "CREATE TABLE deals (price)")
    elif kind == "cut short":
        db.write_bytes((DATA / "tournament-v1.db").read_bytes()[:20_000])
    else:
        shutil.copy(DATA / ("tuning-v1.db" if kind == "tuning" else "tournament-v1.db"), db)
        query(db, f"PRAGMA user_version = {1 if kind == 'tuning' else 3}")
    before = db.read_bytes()
    for command in ([*TWO, "--db", db], ["export", db, "--to", tmp_path / "x.csv"], ["report", db]):
        assert str(db) in refusal(*command)
    assert db.read_bytes() == before
    assert list(tmp_path.iterdir()) == [db]


def test_reading_a_missing_database_does_not_create_it(tmp_path):
    assert "does not exist" in refusal("export", tmp_path / "t.db", "--to", tmp_path / "x.csv")
    assert "no folder" in refusal(*TWO, "--db", tmp_path / "nowhere" / "t.db")
    assert not list(tmp_path.iterdir())


def test_a_stuck_batch_holds_back_only_a_bounded_number_of_deals(monkeypatch):
    monkeypatch.setattr(coordinator, "_MOST_DEALS_WAITING", 100)
    monkeypatch.setattr(coordinator, "_MOST_DEALS_A_BATCH", 20)

    class FirstBatchStuck:
        batch_seconds, backlog_seconds, stuck, issued, stalled_at = 1, 0, None, 0, None

        def workers(self):
            return 2

        def submit(self, batch):
            future = Future()
            self.issued += len(batch.pairs)
            if self.stuck is None:
                self.stuck = future, batch
            else:
                future.set_result(play_batch(batch))
            return future

        def watch(self, done, total, workers):
            if done == self.issued - 1 and self.stalled_at is None:
                self.stalled_at = self.issued
                self.stuck[0].set_result(play_batch(self.stuck[1]))

    plan = Plan.checked(["greedy", "random"], unit="deal", rules=None, scores=(0, 0), seed=0, timeout=1)
    store, pool = Store(None, plan.description()), FirstBatchStuck()
    coordinator.Coordinator(plan, store, pool, 1000).run(pool.watch)
    assert 50 <= pool.stalled_at <= 100
    assert store.query("SELECT count(*), max(pair) FROM pairs") == [(1000, 999)]
