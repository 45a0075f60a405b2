"""More agents, given decks, several files, equal time, and reports for a paper."""

import os
import shutil
import warnings
from contextlib import closing
from xml.etree import ElementTree

import numpy as np
import pytest
from engine_support import DATA
from tournament_support import cli, cli_json, deals, query, refusal

import pinochle_ai as pa
from pinochle_ai._common.intervals import mean_of
from pinochle_ai._storage.merged import merged
from pinochle_ai._storage.store import Store
from pinochle_ai._tournaments.statistics.findings import Findings
from pinochle_ai._tournaments.statistics.searches import Searches

FIELD = ["greedy", "ismcts:iterations=3", "random", "policy", "greedy:tempo=30"]
DECKS = [pa.Deal(seed).deck for seed in range(3)]


def play(agents, db=None, **settings):
    return pa.tournament(agents, db=db, **{"pairs": 3, "unit": "deal", "workers": 1} | settings)


@pytest.mark.parametrize("gauntlet", [False, True])
def test_a_stored_tournament_takes_more_agents(gauntlet, tmp_path):
    grown, whole = tmp_path / "grown.db", tmp_path / "whole.db"
    play(FIELD[:3], grown, gauntlet=gauntlet)
    query(grown, "UPDATE pairs SET seconds_a = 77")
    assert play(FIELD, grown, gauntlet=gauntlet).pairings == play(FIELD, whole, gauntlet=gauntlet).pairings
    assert deals(grown) == deals(whole)
    assert query(grown, "SELECT count(*) FROM pairs WHERE seconds_a = 77") == [(6 if gauntlet else 9,)]
    for table in ("pairings", "(SELECT pairing, pair, side, moves FROM searches)"):
        assert query(grown, f"SELECT * FROM {table}") == query(whole, f"SELECT * FROM {table}")
    with pytest.raises(ValueError, match="New agents go after"):
        play(["network", *FIELD], grown, gauntlet=gauntlet)
    with pytest.raises(ValueError, match="it has 5 agents, not 3"):
        play(FIELD[:3], grown, gauntlet=gauntlet)


def test_a_python_agent_joins_built_in_ones(tmp_path):
    play(FIELD[:2], tmp_path / "t.db")
    for _ in range(2):
        assert len(play([*FIELD[:2], f"{DATA}/stored_agent.py::Nth"], tmp_path / "t.db").pairings) == 3


def test_a_run_stops_if_another_has_added_agents_under_it(tmp_path):
    play(FIELD[:3], db := tmp_path / "t.db")
    with closing(Store(db)) as earlier:
        play(FIELD, db)
        with pytest.raises(ValueError, match="another run has added agents"):
            earlier.add_luck([(2, 0, 1.0)])


def test_a_released_file_takes_more_agents(tmp_path):
    db = shutil.copy(DATA / "resumable-v1.db", tmp_path / "t.db")
    stored = deals(db)
    agents = {
        r"a\xa0search": "ismcts:iterations=10,rollout=greedy",
        "own": f"{DATA}/stored_agent.py::Nth:n=-1",
        "chance": "random",
        "new": "greedy",
    }
    assert len(play(agents, db, pairs=2, seed=2**63 + 1).pairings) == 6
    assert [deal[1:] for deal in stored] == [deal[1:] for deal in deals(db) if deal[0] in (0, 1, 3)]


def test_given_decks_are_played_by_every_pairing(tmp_path):
    results = pa.tournament(FIELD[:3], decks=[DECKS[0], pa.Deal(1), DECKS[2].split()], db=tmp_path / "t.db")
    assert [deal[7] for deal in deals(tmp_path / "t.db")] == [deck for deck in DECKS for _ in "ab"] * 3
    assert "on given decks" in str(results)
    play(FIELD[:2], tmp_path / "matches.db", decks=DECKS, unit="match")
    assert [deal[7] in DECKS for deal in deals(tmp_path / "matches.db")] == [
        deal[3] == 0 for deal in deals(tmp_path / "matches.db")
    ]
    for settings, cause in [
        ({"decks": DECKS[::-1], "db": tmp_path / "t.db"}, "decks.checksum"),
        ({"decks": DECKS, "pairs": 4}, "there are 3"),
        ({"decks": []}, "got none"),
        ({"decks": [DECKS[0], None]}, "deck 2"),
    ]:
        with pytest.raises(ValueError, match=cause):
            pa.tournament(FIELD[:3], **settings)


@pytest.mark.parametrize("kind", ["db", "jsonl", "csv", "parquet", "txt", "typed"])
def test_decks_come_from_any_export_or_a_list(kind, tmp_path):
    play(FIELD[:2], source := tmp_path / "t.db", decks=DECKS)
    file = tmp_path / f"t.{kind}"
    if kind == "txt":
        file.write_text("\n".join(DECKS))
    elif kind == "typed":
        lines = [
            "#mine",
            "Deck",
            "",
            f'"{DECKS[0].lower()}"',
            DECKS[1].replace(" ", ", "),
            DECKS[2] + " # good",
        ]
        file.write_text("\r\n".join(lines).replace("T", "10"), "utf-16")
    elif kind != "db":
        cli("export", source, "--to", file)
    cli("tournament", *FIELD[:2], "--decks", file, "--workers", 1, "--db", tmp_path / "again.db")
    assert deals(tmp_path / "again.db") == deals(source)


def test_a_bad_deck_is_refused_by_its_line(tmp_path):
    (tmp_path / "decks.txt").write_text(f"{DECKS[0]}\n\n{DECKS[1][3:]}\n")
    (tmp_path / "t.toml").write_text('agents = ["greedy", "random"]\nluck = true\ndecks = "decks.txt"')
    assert "line 3" in refusal("tournament", "--config", tmp_path / "t.toml")


def together(*dbs):
    stores = [Store(db) for db in dbs]
    return Findings.read(merged(stores), 10**9, None)


def test_several_files_are_rated_together_where_agents_match(tmp_path):
    a, b, c = (tmp_path / f"{name}.db" for name in "abc")
    [first] = play({"x": "greedy", "y": "ismcts:iterations=3"}, a, luck=True, pairs=2).pairings
    second = play(
        {"search": "ismcts:iterations=3", "z": "greedy", "x": "random"}, b, seed=1, luck=True, pairs=2
    )
    found = together(a, b, a)
    assert [agent["name"] for agent in found.config["agents"]] == ["x", "y", "x#2"]
    both, other = found.played[0, 1], second.pairings[0]
    assert both.counts == tuple(map(sum, zip(first.counts, other.counts[::-1], strict=True)))
    assert both.points_less_luck == pytest.approx((first.points_less_luck - other.points_less_luck) / 2)
    assert both.meld_points[0] == pytest.approx((first.meld_points[0] + other.meld_points[1]) / 2)
    assert (both.iterations_per_move, len(found.ratings)) == ((None, 3), 3)
    cli("report", a, b)
    assert "seeds 0, 1" in a.with_suffix(".html").read_text()
    play(FIELD[:2], c, rules="classic")
    assert "its rules is" in refusal("report", a, c)


def test_different_games_on_one_deck_both_count_and_the_deck_is_the_unit(tmp_path):
    class Fickle:
        def act(self, view):
            return view.legal_actions()[-(os.urandom(1)[0] % 2)]

    dbs = [tmp_path / f"{name}.db" for name in "abc"]
    own = [play([Fickle, "greedy"], db, pairs=40) for db in dbs]
    forwards, backwards = together(*dbs, shutil.copy(dbs[0], tmp_path / "copy.db")), together(*dbs[::-1])
    assert (forwards.played, forwards.ratings) == (backwards.played, backwards.ratings)
    [whole] = forwards.played.values()
    assert whole.counts == tuple(map(sum, zip(*(one.pairings[0].counts for one in own), strict=True)))
    by_deck = np.mean([query(db, "SELECT margin / 2.0 FROM pairs") for db in dbs], axis=0).ravel()
    assert whole.points_per_deal_interval == pytest.approx(mean_of(by_deck).interval, abs=0.5)
    assert whole.score_interval == pytest.approx(pa.stats._elo(whole.counts, 1 / 3).score_interval)


def test_users_agents_under_two_names_are_two(tmp_path):
    for name in ("monday", "friday"):
        play({name: f"{DATA}/stored_agent.py::Nth", "chance": "random"}, tmp_path / f"{name}.db", pairs=1)
    found = together(tmp_path / "monday.db", tmp_path / "friday.db")
    assert [agent["name"] for agent in found.config["agents"]] == ["friday", "chance", "monday"]


@pytest.mark.parametrize("kind", ["db", "jsonl", "csv"])
def test_stored_decks_bring_their_rules(kind, tmp_path):
    play(FIELD[:2], source := tmp_path / "t.db", rules="classic:target=1500")
    if kind != "db":
        cli("export", source, "--to", source := source.with_suffix(f".{kind}"))
    command = ("tournament", *FIELD[:2], "--decks", source, "--workers", 1)
    assert pa.Rules(cli_json(*command)["rules"]["spec"]) == pa.Rules("classic", target=1500)
    assert "were played under classic:target=1500" in refusal(*command, "--rules", "standard")


def test_agents_that_no_games_link_are_named(tmp_path):
    play(FIELD[:2], tmp_path / "a.db")
    play(FIELD[2:4], tmp_path / "b.db")
    for kind in ("html", "md"):
        assert (
            "no rating"
            in cli("report", tmp_path / "a.db", tmp_path / "b.db", "--to", tmp_path / f"r.{kind}").stderr
        )


def test_searches_show_their_iterations_and_time():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = cli_json("tournament", "ismcts:iterations=7", "flat:ms=0.2", "--unit", "deal", "--pairs", 1)
        table = str(play(["greedy", "flat:ms=0.2"], pairs=1))
    [timing] = found["timing"]["pairings"]
    assert timing["iterations_per_move"][0] == 7
    assert min(timing["processor_ms_per_move"]) > 0
    assert "Iterations a move" in table


@pytest.mark.parametrize("batches", [False, True])
def test_a_python_agent_reports_its_iterations_and_the_report_plots_them(batches, tmp_path):
    class Counting:
        def act(self, view):
            if view.phase == "lead":
                pa.report_iterations(1234)
            return view.legal_actions()[0]

    if batches:
        Counting.act_batch = lambda self, views: [self.act(view) for view in views]
    [pairing] = play(["flat:iterations=30", Counting], db := tmp_path / "t.db", pairs=3).pairings
    assert pairing.iterations_per_move[1] == 1234 > pairing.iterations_per_move[0] > 0
    cli("report", db)
    page = db.with_suffix(".html").read_text()
    assert "<small>1,234</small>" in page.partition("Strength against iterations")[2]
    with pytest.raises(ValueError, match="whole number"):
        pa.report_iterations(-1)


def test_an_overrun_and_a_busy_machine_are_warned_of(tmp_path):
    timed, untimed, by_deal = ({"name": "a", "options": own} for own in ({"ms": 1}, {}, {"deal_ms": 9}))
    assert Searches(1000, 1, 1.05, 1).warnings(timed) == Searches(1000, 1, 9, 1).warnings(untimed) == []
    assert ["oversubscribed" in text for text in Searches(1000, 1, 9, 1).warnings(by_deal)] == [True]
    play(["flat:ms=0.2", "random"], db := tmp_path / "t.db", pairs=1)
    query(db, "UPDATE searches SET seconds = 10, processor_seconds = 5")
    with pytest.warns(UserWarning, match="flat") as said:
        play(["flat:ms=0.2", "random"], db, pairs=1)
    assert ["overran" in str(said[0].message), "only 50%" in str(said[1].message)] == [True, True]
    cli("report", db)
    assert "oversubscribed" in db.with_suffix(".html").read_text()


def test_reports_for_a_paper_keep_names_as_text(tmp_path):
    name = r"[a]_b|$c$ \input{d} <e> 5%&"
    play({name: "greedy", "*other*": "greedy:tempo=0"}, db := tmp_path / "t.db", pairs=30)
    for kind in ("tex", "md", "svg", "pdf"):
        cli("report", db, "--to", db.with_suffix(f".{kind}"))
    latex = r"{[}a{]}\_b\textbar{}\$c\$ \textbackslash{}input\{d\} \textless{}e\textgreater{} 5\%\&"
    assert latex + " & {*}other{*} & 30 &" in db.with_suffix(".tex").read_text()
    assert (
        r"| \[a\]\_b\|\$c\$ \\input\{d\} \<e\> 5%\& | \*other\* | 30 |" in db.with_suffix(".md").read_text()
    )
    assert name in list(ElementTree.parse(db.with_suffix(".svg")).getroot().itertext())
    assert db.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    assert ".tex" in refusal("report", db, "--to", tmp_path / "t.docx")


def test_frames_have_numbers_for_the_ends_of_intervals():
    results = play(FIELD[:3])
    pairings, ratings = results.to_frame("pairings"), results.to_frame("ratings")
    assert (pairings.elo_low[0], pairings.elo_high[0]) == results.pairings[0].elo_interval
    assert pairings.points_less_luck_low.dtype == ratings.elo_high.dtype == float
    assert ratings.elo_low.isna().sum() == 1
