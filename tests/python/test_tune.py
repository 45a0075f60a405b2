import shutil
from contextlib import closing

import pytest
from tournament_support import DATA, cli, cli_json, query, refusal, user

import pinochle_ai as pa
from pinochle_ai._storage.database import Database
from pinochle_ai._tournaments import tuning
from pinochle_ai._tournaments.ranges import Range

SMALL = [
    "tune",
    "ismcts:iterations=4",
    "--vary",
    "iterations=2..30:log",
    "--vary",
    "exploration=0..2",
    "--pairs",
    4,
]


def test_it_finds_the_better_setting_and_confirms_it_on_fresh_seeds():
    found = cli_json(
        *("tune", "ismcts:iterations=1", "--vary", "iterations=1..200", "--against", "random"),
        *("--trials", 6, "--pairs", 10, "--confirm-pairs", 40),
    )
    assert found["trials"][0]["options"] == {"iterations": 1}
    confirmation = found["confirmation"]
    assert confirmation["winner"]["points_per_deal_interval"][0] > confirmation["start"]["points_per_deal"]
    again = pa.tournament([found["winner"], "random"], pairs=40, unit="deal", seed=confirmation["seed"])
    assert again.pairings[0].points_per_deal == confirmation["winner"]["points_per_deal"]


def test_a_resumed_search_equals_an_unbroken_one(tmp_path):
    db = tmp_path / "t.db"
    short = cli_json(*SMALL, "--trials", 11, "--db", db)
    query(db, "DELETE FROM measurements WHERE rowid > 10")  # as if killed in the eleventh trial
    resumed = cli_json(*SMALL, "--trials", 13, "--db", db)
    assert resumed == cli_json(*SMALL, "--trials", 13)
    assert resumed["confirmation"]["seed"] != short["confirmation"]["seed"]
    assert len(query(db, "SELECT DISTINCT seed FROM measurements")) == 3
    assert "its pairs is 4, not 5" in refusal(*SMALL, "--pairs", 5, "--db", db)


def test_a_users_agent_is_tuned():
    command = ["--against", "random", "--trials", 3, "--pairs", 2, "--workers", 1]
    shown = cli("tune", user("Careless:slips=1.0"), "--vary", "slips=0..1", *command).stdout
    assert pa.agent(shown.splitlines()[-1]).slips < 1


def test_ranges():
    current = {"a_b": 3, "c": 0.5, "d": True}
    assert Range.parse("A-B = -2..9", current) == Range("a_b", (-2, 9), "linear")
    assert type(Range.parse("c=1..2:log", current).values[0]) is float
    assert Range.parse("d=off/on", current).find(True) == "on"


@pytest.mark.parametrize(
    ("vary", "named"),
    [
        ("exploration", "LOW..HIGH"),
        ("exploration=2..1", "below its high end"),
        ("exploration=0..1:log", "above 0"),
        ("explore=0..1", "explore"),
        ("iterations=-5..5", "-5"),
    ],
)
def test_a_bad_range_is_refused_before_any_game(vary, named, tmp_path):
    assert named in refusal("tune", "ismcts", "--vary", vary, "--db", tmp_path / "t.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("version", [1, 2])
def test_a_new_database_has_the_samples_layout(version, tmp_path):
    cli(*SMALL, "--trials", 2, "--db", tmp_path / "new.db")
    shutil.copy(DATA / f"tuning-v{version}.db", tmp_path / "old.db")
    layouts = []
    for name in ("old.db", "new.db"):
        with closing(Database(tmp_path / name, tuning._FORMAT, None)) as database:
            result_keys = database.query("SELECT DISTINCT key FROM measurements, json_each(result)")
            layouts.append(
                (list(database.config), database.query("SELECT sql FROM sqlite_master"), result_keys)
            )
    for old, new in zip(*layouts, strict=True):
        assert set(old) <= set(new)


def test_a_tuning_of_format_1_resumes_and_gains_a_sample(tmp_path):
    cli(*SMALL, "--trials", 2, "--db", db := tmp_path / "t.db")
    query(db, "DROP TABLE sample")
    query(db, "PRAGMA user_version = 1")
    assert cli_json(*SMALL, "--trials", 3, "--db", db) == cli_json(*SMALL, "--trials", 3)
    assert query(db, "SELECT count(*), user_version FROM sample, pragma_user_version") == [(1, 2)]
