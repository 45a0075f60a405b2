import os
import pickle
import subprocess
import sys

import pytest
from tournament_support import PINOCHLE, cli, cli_json, deals, refusal

import pinochle_ai as pa
from pinochle_ai._engine import Lockstep

FIELD = ["ismcts:iterations=20", "greedy", "random"]


def test_the_table_is_the_same_with_one_worker_and_two(tmp_path):
    tables = [
        cli("tournament", *FIELD, "--pairs", 12, "--workers", n, "--db", tmp_path / f"{n}.db").stdout
        for n in (1, 2)
    ]
    assert tables[0] == tables[1]
    assert all(name in tables[0] for name in FIELD)
    assert deals(tmp_path / "1.db") == deals(tmp_path / "2.db")


@pytest.mark.parametrize("count", [0, 63, 64, 65, 130])
def test_a_batch_of_any_length_has_the_games_that_are_played_one_by_one(count):
    def played(seeds):
        seats = [pa.Agent("greedy", 0), pa.Agent("random", 0)]
        in_play = Lockstep(seats, [(0, own, None) for own in seeds], pa.Rules(), 1, (0, 0), False)
        assert not any(in_play.advance())
        return [(rows, forfeit, actions) for rows, forfeit, _, actions, _ in in_play.games()]

    seeds = [(n, n + 1, n + 2) for n in range(count)]
    together = played(seeds)
    assert len(together) == count
    assert together == [played([one])[0] for one in seeds]


@pytest.mark.parametrize("unit", ["match", "deal"])
def test_the_figures_follow_from_the_stored_deals(unit):
    results = pa.tournament(["greedy", "ismcts:iterations=5"], pairs=60, unit=unit, seed=3)
    [pairing], frame = results.pairings, results.to_frame()
    sign = 1 - 2 * frame.game  # greedy has seat 0 in game 0
    frame["margin"] = sign * (frame.final_scores_0 - frame.scores_0 - frame.final_scores_1 + frame.scores_1)
    last = frame.groupby(["pair", "game"]).last().reset_index()
    wins = (last.winner == last.game) * 2 if unit == "match" else (last.margin > 0) * 2 + (last.margin == 0)
    assert pairing.counts == tuple((wins.groupby(last.pair).sum() == n).sum() for n in range(5))
    assert pairing.score == pytest.approx(wins.mean() / 2)
    assert pairing.points_per_deal == pytest.approx(frame.margin.mean())
    assert (pairing.pairs, pairing.deals) == (60, len(frame))
    for source in ("meld_points", "dix_points", "card_points"):
        own = [frame[f"{source}_0"].where(frame.game == side, frame[f"{source}_1"]).mean() for side in (0, 1)]
        assert getattr(pairing, source) == pytest.approx(own)
    sources = (pairing.meld_points, pairing.dix_points, pairing.card_points)
    assert sum(a - b for a, b in sources) == pytest.approx(pairing.points_per_deal)
    assert min(pairing.ms_per_action) > 0
    if unit == "deal":
        low, high = pairing.points_per_deal_interval
        assert (high - low) / 2 == pytest.approx(2.001 * frame.groupby("pair").margin.mean().sem(), rel=1e-3)


def test_a_pair_has_the_same_decks_with_the_seats_swapped():
    frame = pa.tournament(["greedy", "random"], pairs=10).to_frame()
    assert (frame.groupby(["pair", "deal"])[["deck", "dealer"]].nunique() == 1).all(axis=None)
    assert frame.deck.nunique() == frame.groupby(["pair", "deal"]).ngroups
    assert set(zip(frame.game, frame.agents_0, frame.agents_1, strict=True)) == {
        (0, "greedy", "random"),
        (1, "random", "greedy"),
    }


def test_another_seed_gives_other_decks():
    one, two = (pa.tournament(["greedy", "random"], pairs=5, seed=seed).to_frame() for seed in (0, 2**64 - 1))
    assert set(one.deck).isdisjoint(two.deck)


def test_identical_agents_split_every_pair_and_still_get_intervals():
    [pairing] = pa.tournament(["random", "random"], pairs=20).pairings
    assert (pairing.a, pairing.b, pairing.counts) == ("random", "random#2", (0, 0, 20, 0, 0))
    assert pairing.score_interval[0] < 0.5 < pairing.score_interval[1]
    assert pairing.points_per_deal_interval[0] < 0 < pairing.points_per_deal_interval[1]


def test_a_gauntlet_plays_only_the_first_agents_pairings():
    whole = pa.tournament(FIELD, pairs=8, unit="deal")
    gauntlet = pa.tournament(FIELD, pairs=8, unit="deal", gauntlet=True, anchor="greedy")
    assert gauntlet.pairings == whole.pairings[:2]
    ratings = {rating.agent: rating for rating in gauntlet.ratings}
    assert (ratings["greedy"].elo, ratings["greedy"].elo_interval) == (0, None)
    assert ratings[FIELD[0]].elo == pytest.approx(gauntlet.pairings[0].elo)


def test_rules_and_starting_scores_reach_the_games(tmp_path):
    db = tmp_path / "t.db"
    cli("tournament", "greedy", "random", "--rules", "classic:target=1500", "--scores", "1400,7", "--db", db)
    frame = pa.load_results(db).to_frame()
    first, last = frame[frame.deal == 0], frame[frame.winner.notna()]
    assert set(zip(first.scores_0, first.scores_1, strict=True)) == {(1400, 7)}
    assert len(last) == 200
    assert (last[["final_scores_0", "final_scores_1"]].max(axis=1) >= 1500).all()
    assert pa.Rules(frame.rules[0]) == pa.Rules("classic", target=1500)


def test_json_records_what_is_needed_to_repeat_the_run():
    found = cli_json("tournament", *FIELD, "--pairs", 1, "--seed", 5)
    assert [(p["a"], p["b"], p["pairs"]) for p in found["pairings"]] == [
        (FIELD[0], "greedy", 1),
        (FIELD[0], "random", 1),
        ("greedy", "random", 1),
    ]
    assert found["agents"][0]["options"] == pa.agent(FIELD[0]).options
    assert (found["seed"], found["rules"]["options"]) == (5, pa.Rules().options)
    assert found["timing"]["seconds"] > 0


def test_a_narrow_ascii_terminal_gets_whole_names_and_figures(tmp_path):
    name = "caf\xe9 ismcts:iterations=1000,rollout=greedy"
    (tmp_path / "t.toml").write_text(f'pairs = 3\n[agents]\n"{name}" = "greedy"\nb = "random"', "utf-8")
    terminal = {"PYTHONIOENCODING": "ascii", "FORCE_COLOR": "1", "COLUMNS": "80", "TERM": "xterm"}
    command = [*PINOCHLE, "tournament", "--config", tmp_path / "t.toml"]
    shown = subprocess.run(command, env=os.environ | terminal, capture_output=True, text=True).stdout
    assert " A  caf\\xe9 ismcts:iterations=1000,rollout=greedy\n" in shown
    [pairing] = pa.tournament(["greedy", "random"], pairs=3).pairings
    assert "{:+.1f} to {:+.1f}".format(*pairing.points_per_deal_interval) in shown


def test_a_cheat_is_marked():
    results = pa.tournament({"seer": "oracle:iterations=10", "random": "random"}, pairs=1, unit="deal")
    assert "seer (cheats)" in str(results)
    assert results.to_dict()["pairings"][0]["cheats"] == [True, False]
    assert list(results.to_frame().cheats_0) == [True, False]
    assert "oracle (cheats)" in cli("agents").stdout


def test_an_agent_object_enters_as_its_spec():
    as_object = pa.tournament([pa.agent(FIELD[0], seed=9), "random"], pairs=3, unit="deal")
    assert as_object.pairings == pa.tournament([FIELD[0], "random"], pairs=3, unit="deal").pairings


def test_results_can_be_pickled_and_framed():
    results = pa.tournament(FIELD, pairs=2, unit="deal")
    copy = pickle.loads(pickle.dumps(results))
    assert copy.to_dict() == results.to_dict()
    assert list(copy.to_frame("pairings").score) == [pairing.score for pairing in results.pairings]
    assert set(copy.to_frame("ratings").agent) == set(FIELD)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["greedy"], "2 to 200 agents"),
        (["greedy", "gready"], "gready"),
        (["greedy", "ismcts:iteration=5"], "iteration"),
        (["greedy", "random", "--pairs", 0], "pairs"),
        (["greedy", "random", "--seed", -1], "seed"),
        (["greedy", "random", "--workers", 0], "workers"),
        (["greedy", "random", "--timeout", "nan"], "timeout"),
        (["greedy", "random", "--rules", "modern"], "modern"),
        (["greedy", "random", "--scores", "1000,0"], "1000"),
        (["greedy", "random", "--anchor", "ismcts"], "ismcts"),
        (["greedy", "random", "--workers", 2, "--scheduler", "x"], "not both"),
        (["greedy", "missing.py::Cautious"], "missing.py"),
        (["greedy", "my_agents.py::"], "my_agents.py::Cautious"),
    ],
)
def test_bad_input_is_named_and_creates_nothing(arguments, named, tmp_path):
    assert named in refusal("tournament", *arguments, "--db", tmp_path / "t.db")
    assert not list(tmp_path.iterdir())


def test_agents_lists_options():
    assert "iterations" in cli("agents", "ismcts").stdout
    assert "nobody" in refusal("agents", "nobody")


@pytest.mark.parametrize(
    ("module", "arguments", "extra"),
    [
        ("distributed", ["tournament", "greedy", "random", "--scheduler", "x"], "dask"),
        ("optuna", ["tune", "ismcts", "--vary", "exploration=0..1"], "tune"),
    ],
)
def test_a_missing_extra_is_reported_with_its_command(module, arguments, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install ".[{extra}]"' in refusal(*arguments)


@pytest.mark.parametrize(("last", "warns"), [("random", True), ("greedy:solver=on", False)])
def test_ratings_say_when_only_clean_sweeps_link_them(last, warns):
    for agents in (["policy", "greedy", last], [last, "greedy", "policy"]):
        assert ("won every game" in str(pa.tournament(agents, pairs=8, workers=1))) == warns
