import math

import pytest
from tournament_support import cli, cli_json, deals, query, refusal

import pinochle_ai as pa

QUICK = ["--unit", "deal", "--elo1", 20]


def test_it_stops_at_the_first_pair_that_decides_on_any_number_of_workers(tmp_path):
    one, two = (
        cli_json("sprt", "greedy", "random", *QUICK, "--workers", n, "--db", tmp_path / str(n))["sprt"]
        for n in (1, 2)
    )
    assert one == two
    assert deals(tmp_path / "1") == deals(tmp_path / "2")
    assert (one["accepted"], one["bounds"]) == ("H1", pytest.approx([-math.log(19), math.log(19)]))
    results = [half_wins for (half_wins,) in query(tmp_path / "1", "SELECT half_wins FROM pairs")]
    assert len(results) == one["pairs"]
    last, before = (pa.stats.llr(map(seen.count, range(5)), 0, 20) for seen in (results, results[:-1]))
    assert before < math.log(19) <= last == one["llr"]


@pytest.mark.parametrize("new", ["random", "greedy"])
def test_a_worse_or_identical_agent_fails_and_the_model_is_named(new):
    shown = cli("sprt", new, "greedy", *QUICK, "--model", "logistic", "--beta", 0.1).stdout
    assert "H0 accepted" in shown
    assert "logistic Elo: H0 0, H1 20, alpha 0.05, beta 0.1" in shown
    assert "bounds (-2.25, 2.89)" in shown


def test_an_undecided_test_resumes_but_its_hypotheses_cannot_move(tmp_path):
    command = ["sprt", "greedy", "random", *QUICK]
    stored = [*command, "--db", tmp_path / "t.db"]
    assert "Undecided" in cli(*stored, "--pairs", 5).stdout
    assert cli(*stored).stdout == cli(*stored).stdout == cli(*command).stdout
    assert "sprt.elo0" in refusal(*stored, "--elo0", -5)


def test_bad_error_rates_are_refused():
    assert "alpha" in refusal("sprt", "greedy", "random", "--alpha", 0)


def test_its_intervals_allow_for_its_stopping_wherever_they_are_shown(tmp_path):
    duel, db = ["policy", "greedy"], tmp_path / "t.db"
    [shown] = cli_json("sprt", *duel, *QUICK, "--db", db)["pairings"]
    [fixed] = pa.tournament(duel, pairs=shown["pairs"], unit="deal").pairings
    assert [shown] == (stored := pa.load_results(db)).to_dict()["pairings"]
    for figure in ("score", "elo", "nelo", "points_per_deal"):
        (low, high), plain = shown[f"{figure}_interval"], getattr(fixed, f"{figure}_interval")
        assert shown[figure] == getattr(fixed, figure)
        assert 1.4 < (high - low) / (plain[1] - plain[0]) < 1.8
    assert stored.ratings[0].elo_interval == tuple(shown["elo_interval"])
    assert "wherever it stops" in str(stored)
