"""A database is touched only through SQLite, and damage to one is named rather than passed on."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from tournament_support import DATA, PINOCHLE, cli, deals, query, refusal, running, wait_until

import pinochle_ai as pa

PAGE = 16384
COMMAND = ["tournament", "greedy", "random", "--unit", "deal", "--workers", 1]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    db = tmp_path_factory.mktemp("whole") / "t.db"
    cli(*COMMAND, "--pairs", 120, "--db", db)
    return db


@pytest.fixture
def db(whole, tmp_path):
    return shutil.copy(whole, tmp_path / "t.db")


def exported(db):
    target = db.with_name("t.jsonl")
    cli("export", db, "--to", target)
    return target.read_text()


def figures(db):
    return pa.load_results(db).to_dict() | {"timing": None}


@pytest.mark.parametrize(
    "read",
    [
        pa.load_results,
        lambda db: pa.load_results(db).to_frame(),
        lambda db: pa.decisions(db),
        lambda db: cli("replay", db),
        lambda db: cli("analyse", db, "--at", 1, "--agent", "ismcts:iterations=5"),
        lambda db: cli("report", db),
        exported,
    ],
)
def test_reading_drops_no_lock_that_this_process_holds(read, db):
    probe = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    with closing(sqlite3.connect(db)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        read(db)
        other = subprocess.run([sys.executable, "-c", probe, db], capture_output=True, text=True)
    assert "database is locked" in other.stderr


@pytest.mark.parametrize("size", [PAGE, 512])
def test_a_zeroed_page_or_sector_is_named_unless_nothing_was_in_it(size, whole, db):
    data, refusals = whole.read_bytes(), 0
    expected = {read: read(db) for read in (pa.load_results, lambda db: pa.load_results(db).to_frame())}
    for start in range(0, len(data), PAGE if size == PAGE else 15 * size):
        db.write_bytes(data[:start] + bytes(size) + data[start + size :])
        for read, right in expected.items():
            try:
                found = read(db)
            except ValueError as error:
                message, refusals = str(error), refusals + 1
            else:
                message = f"{db} damaged"
                assert found.pairings == right.pairings if read is pa.load_results else found.equals(right)
            assert str(db) in message
            assert "damaged" in message
    assert refusals >= 8


@pytest.mark.parametrize("lost", [1, 100, PAGE, 3 * PAGE])
def test_a_file_cut_short_is_refused_by_every_command(lost, db):
    db.write_bytes(cut := db.read_bytes()[:-lost])
    for command in ([*COMMAND, "--db", db], ["export", db, "--to", db.with_suffix(".csv")], ["report", db]):
        assert f"{db} is damaged" in refusal(*command)
    assert f"{db} is damaged" in refusal("replay", db)
    assert list(db.parent.iterdir()) == [db]
    assert db.read_bytes() == cut


@pytest.mark.parametrize(
    ("sql", "named"),
    [
        ("DELETE FROM deals WHERE pair = 119", "has 238 of its 240 deals"),
        ("DELETE FROM pairs WHERE pair = 7", "has 119 of its 120 pairs"),
        ("DELETE FROM pairs WHERE pair = 119", "has 119 of its 120 pairs"),
        ("UPDATE pairs SET margin = margin + 1 WHERE pair = 3", "contradict"),
        ("UPDATE pairs SET half_wins = 9 WHERE pair = 3", "contradict"),
        ("UPDATE deals SET deck = zeroblob(143) WHERE pair = 119", "damaged: greedy against random"),
        ("DROP TABLE deals", "no such table"),
        ("DELETE FROM config", "configuration cannot be read"),
        ("UPDATE config SET json = substr(json, 1, 99)", "configuration cannot be read"),
        ("UPDATE config SET json = '[]'", "configuration cannot be read"),
        ("UPDATE config SET json = json_remove(json, '$.agents[1]')", "no valid agents"),
        ("UPDATE config SET json = json_set(json, '$.agents[0].name', 5)", "no valid agents[0].name"),
        ("UPDATE config SET json = json_set(json, '$.rules.spec', 'stbndard')", "no valid rules"),
    ],
)
def test_lost_and_altered_rows_stop_an_export_and_a_resume(sql, named, db):
    query(db, sql)
    assert named in refusal("export", db, "--to", db.with_suffix(".csv"))
    assert named in refusal(*COMMAND, "--pairs", 121, "--db", db)
    assert list(db.parent.iterdir()) == [db]


@pytest.mark.skipif(sys.platform != "linux", reason="uses LD_PRELOAD")
def test_a_disk_without_locks_is_not_called_full(tmp_path):
    (tmp_path / "shim.cpp").write_text(
        "#include <cerrno>\n"
        + "".join(
            f'extern "C" int {name}(int, int command, ...) '
            "{ errno = ENOSYS; return command >= 5 && command <= 7 ? -1 : 0; }\n"
            for name in ("fcntl", "fcntl64")
        )
    )
    subprocess.run(["c++", "-shared", "-fPIC", "shim.cpp", "-o", "shim.so"], cwd=tmp_path, check=True)
    command = [*PINOCHLE, *COMMAND, "--db", tmp_path / "t.db"]
    with running(*command, env=os.environ | {"LD_PRELOAD": str(tmp_path / "shim.so")}) as process:
        _, message = process.communicate()
    assert "no working locks" in message
    assert "full" not in message
    assert "safe" not in message


def test_the_next_export_removes_a_killed_ones_draft_but_not_a_living_ones(db):
    writer = (
        "import sys, time, pathlib; from pinochle_ai._common.files import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as draft: draft.write_text('half'); time.sleep(99)"
    )

    def drafts():
        return [draft for draft in db.parent.glob(".*.part") if draft.read_text()]

    (db.parent / ".thesis.1.part").write_text("")
    with running(sys.executable, "-c", writer, db.with_name("other.csv")):
        wait_until(drafts)
        exported(db)
        assert len(drafts()) == 1
    exported(db)
    assert [draft.name for draft in db.parent.glob(".*.part")] == [".thesis.1.part"]


def change_config(db, path, value):
    query(db, f"UPDATE config SET json = json_set(json, '$.{path}', json('{json.dumps(value)}'))")


def test_another_release_resumes_while_its_agents_play_the_same(db, tmp_path):
    change_config(db, "version", "0.0.1")
    cli(*COMMAND, "--pairs", 125, "--db", db)
    cli(*COMMAND, "--pairs", 125, "--db", tmp_path / "unbroken.db")
    assert deals(db) == deals(tmp_path / "unbroken.db")
    change_config(db, "agents[0].behaviour", 99)
    assert "greedy plays in another way in this release" in refusal(*COMMAND, "--db", db)


@pytest.mark.parametrize(("sample", "space"), [("resumable-v1.db", r"\xa0"), ("identities-v1.db", "\xa0")])
def test_the_stored_samples_extend_to_the_games_of_an_unbroken_run(sample, space, tmp_path):
    db, unbroken = shutil.copy(DATA / sample, tmp_path / "t.db"), tmp_path / "unbroken.db"
    stored = deals(db)
    agents = {
        f"a{space}search": "ismcts:iterations=10,rollout=greedy",
        "own": f"{DATA}/stored_agent.py::Nth:n=-1",
        "chance": "random",
    }
    extended = pa.tournament(agents, pairs=3, unit="deal", seed=2**63 + 1, db=db)
    assert (
        extended.pairings == pa.tournament(agents, pairs=3, unit="deal", seed=2**63 + 1, db=unbroken).pairings
    )
    assert stored == [deal for deal in deals(unbroken) if deal[1] < 2] != []
    assert figures(db) | {"version": None} == figures(unbroken) | {"version": None}


def test_a_run_of_an_agent_that_has_since_changed_opens_but_does_not_resume(tmp_path):
    db = shutil.copy(DATA / "champion-v1.db", tmp_path / "t.db")
    assert "champion plays in another way" in refusal(
        "tournament", "champion:iterations=20", *COMMAND[1:2], *COMMAND[3:], "--db", db
    )
    assert len(pa.load_results(db).to_frame()) == 2
