import shutil
import statistics

import pytest
from engine_support import DATA
from tournament_support import cli, cli_json, deals, query, refusal

import pinochle_ai as pa
from pinochle_ai import _engine
from pinochle_ai._common.intervals import mean_of

DUEL = ("policy", "greedy", "--unit", "deal", "--workers", 1)


def test_it_narrows_the_interval_and_changes_no_game(tmp_path):
    plain = pa.tournament(["policy", "greedy"], pairs=20, unit="deal", workers=1, db=tmp_path / "a.db")
    lucky = pa.tournament(["policy", "greedy"], pairs=20, unit="deal", luck=True, db=tmp_path / "b.db")
    [p], (low, high) = lucky.pairings, lucky.pairings[0].points_less_luck_interval
    assert high - low < (p.points_per_deal_interval[1] - p.points_per_deal_interval[0]) / 2.5
    assert low < 53 < high
    assert deals(tmp_path / "a.db") == deals(tmp_path / "b.db")
    assert plain.pairings[0].points_less_luck is None
    assert ("Luck-adjusted" in str(lucky), "Luck-adjusted" in str(plain)) == (True, False)


@pytest.mark.parametrize("adder", ["report", "tournament"])
def test_it_can_be_added_to_stored_deals(adder, tmp_path):
    field, db = (
        ("greedy", "random", "policy", "--scores", "900,850", "--pairs", 1, "--workers", 1),
        tmp_path / "t.db",
    )
    cli("tournament", *field, "--db", db)
    cli(*(("report", db) if adder == "report" else ("tournament", *field, "--db", db)), "--luck")
    assert pa.load_results(db).to_dict()["pairings"] == cli_json("tournament", *field, "--luck")["pairings"]
    assert pa.load_results(db).pairings[2].points_less_luck is not None


def test_a_file_of_format_1_is_read_untouched_and_migrated_by_the_first_write(tmp_path):
    db = shutil.copy(DATA / "champion-v1.db", tmp_path / "t.db")
    before, stored = pa.load_results(db), deals(db)
    cli("report", db)
    assert db.read_bytes() == (DATA / "champion-v1.db").read_bytes()
    cli("report", db, "--luck")
    assert (query(db, "PRAGMA user_version"), deals(db)) == ([(2,)], stored)
    [after] = pa.load_results(db).pairings
    assert after.points_per_deal == before.pairings[0].points_per_deal != after.points_less_luck
    assert "Luck-adjusted" in db.with_suffix(".html").read_text()


def test_the_sample_of_format_2_is_read():
    pairing = pa.load_results(DATA / "tournament-v2.db").pairings[0]
    assert pairing.iterations_per_move == (10, None)
    assert pairing.points_less_luck is not None


def test_it_is_refused_for_an_agent_that_sees_the_stock(tmp_path):
    command = ("tournament", "oracle:iterations=2", "random", "--unit", "deal", "--pairs", 1)
    assert "sees the stock" in refusal(*command, "--luck")
    cli(*command, "--db", tmp_path / "t.db")
    assert "sees the stock" in refusal("report", tmp_path / "t.db", "--luck")


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "scores"), [("standard", (0, 0)), ("american", (850, 800))])
def test_it_has_no_mean_with_a_wrong_network_and_wrong_stand_ins(rules, scores, tmp_path):
    """Trained for a moment, and for rules that make jacks and nines worth far too much."""
    odd = "standard:card_points=0,0,0,0,30,30,jacks=400"
    cli("train", tmp_path / "wrong.weights", "--deals", 5000, "--rules", odd, "--pairs", 2)
    judge, lucks = pa.agent(f"policy:weights={tmp_path}/wrong.weights"), []
    for seed in range(300):
        agents, match = (
            [pa.agent("policy"), pa.agent("random", seed)],
            pa.Match(seed, rules=rules, scores=scores),
        )
        while not match.is_over and (any(scores) or len(match.deals) == 1):
            match.apply(agents[match.player].act(match.view(match.player)))
        stand_ins = [("greedy", False), ("random", True)]
        lucks.append(
            sum(_engine.whole_luck(deal, judge, stand_ins, True) for deal in match.deals if deal.is_over)
        )
    mean, error = mean_of(lucks)
    assert abs(mean) < 1.5 * error
    assert statistics.stdev(lucks) > 30


@pytest.mark.slow
def test_a_sequential_test_on_points_stops_at_the_same_pair_when_resumed(tmp_path):
    command = ("sprt", *DUEL, "--on", "points", "--points0", 30, "--points1", 40, "--luck", "--db")
    assert cli_json(*command, tmp_path / "a.db", "--pairs", 5)["sprt"]["accepted"] is None
    found = cli_json(*command, tmp_path / "a.db")["sprt"]
    assert found == cli_json(*command, tmp_path / "b.db")["sprt"]
    assert (found["accepted"], found["pairs"]) == ("H1", 20)
    assert "less the luck" in cli(*command, tmp_path / "a.db").stdout
    assert "--on wins" in cli(*command, tmp_path / "a.db", "--elo1", 3, status=2).stderr
    assert "must be below" in refusal("sprt", *DUEL, "--on", "points", "--points1", -1)


def test_tuning_maximises_the_points_less_luck():
    options = ("--vary", "tempo=0/20", "--trials", 2, "--pairs", 2, "--confirm-pairs", 2, "--workers", 1)
    plain, lucky = (
        cli_json("tune", "greedy", "--against", "policy", *options, *more) for more in ((), ["--luck"])
    )
    assert plain["trials"][0]["options"] == lucky["trials"][0]["options"]
    assert plain["trials"][0]["value"] != lucky["trials"][0]["value"]
    assert lucky["confirmation"]["start"]["points_less_luck_interval"]
