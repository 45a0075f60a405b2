"""What is shown and saved says no more, and no less, than the games do."""

import csv
import json
import re
import resource

import pytest
from tournament_support import PINOCHLE, cli, query, refusal, running

import pinochle_ai as pa
from pinochle_ai._common import progress
from pinochle_ai._common.text import spreadsheet_text, unguarded

TYPED = [
    "نرم\N{ZERO WIDTH NON-JOINER}افزار",
    "\N{WOMAN}\N{ZERO WIDTH JOINER}\N{MICROSCOPE}",
    "no\N{NO-BREAK SPACE}break",
    "=1+1",
    "'=quoted",
    "'tis",
]


def test_a_sweep_is_shown_with_its_near_end_alone(tmp_path):
    db = tmp_path / "t.db"
    results = pa.tournament(["policy", "greedy", "random"], pairs=20, db=db)
    close, *sweeps = results.pairings
    assert [close.elo_unbounded, *(sweep.elo_unbounded for sweep in sweeps)] == [None, "above", "above"]
    cli("report", db)
    for shown in (str(results), db.with_suffix(".html").read_text()):
        assert "at least 326" in shown
        assert "at most -326" in shown.replace("\N{MINUS SIGN}", "-")
        assert not re.search(rf"\b{sweeps[0].elo_interval[1]:.0f}\b", shown)
    assert "Joint Elo above greedy" in str(results)
    assert "Joint Elo above random" in str(pa.load_results(db, anchor="random"))
    ratings = results.to_dict()["ratings"]
    assert [rating["elo_unbounded"] for rating in ratings] == [None, None, "below"]
    assert ratings[1] | {"agent": "greedy", "elo": 0, "elo_interval": None} == ratings[1]


def test_names_are_stored_shown_and_read_back_as_typed(tmp_path):
    db, file = tmp_path / "t.db", tmp_path / "t.csv"
    results = pa.tournament(dict.fromkeys(TYPED, "random"), pairs=1, unit="deal", anchor=TYPED[0], db=db)
    assert [agent["name"] for agent in results.to_dict()["agents"]] == TYPED
    assert all(name in str(results) for name in TYPED)
    cli("export", db, "--to", file)
    with file.open(encoding="utf-8", newline="") as text:
        assert not any(row["agents_0"].startswith("=") for row in csv.DictReader(text))
    assert set(pa.decisions(file)["agent"]) == set(TYPED)


@pytest.mark.parametrize("name", ["=a", "'=a", "''@a", " -a", "'", "'a", "a=b"])
def test_the_spreadsheet_guard_comes_off_again(name):
    assert unguarded(spreadsheet_text(name)) == name
    assert spreadsheet_text(name).lstrip()[0] not in "=+-@"


def test_a_name_cannot_reverse_the_text_after_it():
    results = pa.tournament(
        {"a\N{RIGHT-TO-LEFT OVERRIDE}\x9b": "random", "b": "random"}, pairs=1, unit="deal"
    )
    assert results.pairings[0].a == r"a\u202e\x9b"


def test_a_seed_survives_a_reader_that_has_only_doubles():
    seed = 2**64 - 59
    text = cli("tournament", "greedy", "random", "--pairs", 1, "--seed", seed, "--json").stdout
    assert json.loads(text)["seed"] == int(json.loads(text, parse_int=float)["seed_text"]) == seed


def test_a_piped_run_prints_its_progress_ever_less_often(monkeypatch, capsys):
    now = 0
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    with progress.progress_bar() as update:
        for now in range(1300):
            update(now, 5000, 2)
    lines = capsys.readouterr().err.splitlines()
    assert lines[0] == "10 of 5,000 pairs after 0:00:10, workers: 2"
    assert [line.split()[0] for line in lines[1:]] == ["20", "40", "80", "160", "320", "620", "920", "1,220"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a." * 20_000 + "a = 1", "line 1: a key may have at most 8 parts"),
        ("\n[" + '"a" . ' * 20_000 + "a]", "line 2: a key may have at most 8 parts"),
        ("agents = " + "[" * 20_000, "nested too deeply"),
    ],
    ids=["key", "table", "list"],
)
def test_a_config_past_a_limit_is_refused(text, named, tmp_path):
    (tmp_path / "t.toml").write_text(text)
    assert named in refusal("tournament", "--config", tmp_path / "t.toml")


@pytest.mark.slow
def test_running_out_of_memory_gives_a_message(tmp_path):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))

    agent = "ismcts:iterations=100000000,memory=4000"
    with running(
        *PINOCHLE, "tournament", agent, "random", "--db", tmp_path / "t.db", preexec_fn=limit_memory
    ) as run:
        _, message = run.communicate(timeout=100)
    assert message.splitlines()[-1].startswith("Error: out of memory")
    assert query(tmp_path / "t.db", "SELECT * FROM forfeits") == []


def test_a_large_field_is_shown_by_its_ratings():
    results = pa.tournament({f"agent {n}": "random" for n in range(26)}, pairs=1, unit="deal")
    assert "The 325 pairings are too many to show" in str(results)
    assert 26 < len(str(results).splitlines()) < 40


def test_repeating_the_decks_of_a_list_narrows_no_interval():
    decks = [pa.Deal(seed) for seed in range(20)]
    once, often = (
        pa.tournament(["policy", "greedy"], decks=decks * times, workers=1).pairings[0] for times in (1, 5)
    )
    assert often.pairs == 100
    assert often.points_per_deal_interval == pytest.approx(once.points_per_deal_interval)
    assert often.score_interval == pytest.approx(once.score_interval, abs=0.01)
