"""A forfeit never improves the figures of the agent at fault."""

import json

import pytest
from tournament_support import DATA, cli, cli_json, query

import pinochle_ai as pa
from pinochle_ai._storage.store import forfeit_points

QUITTER = """
import pinochle_ai as pa
class Quits:
    def __init__(self, behind=100):
        self.behind, self.greedy = behind, pa.agent("greedy", 0)
    def act(self, view):
        assert view.scores[1 - view.player] - view.scores[view.player] <= self.behind
        return self.greedy.act(view)
"""


@pytest.fixture
def quitter(tmp_path):
    (tmp_path / "quits.py").write_text(QUITTER)
    return f"{tmp_path}/quits.py::Quits"


def test_no_deal_can_be_lost_by_more_than_a_forfeit_costs():
    assert [forfeit_points(pa.Rules(rules)) for rules in ("standard", "classic")] == [1420, 1640]
    assert forfeit_points(pa.Rules(double_aces=1000)) == 1420 + 800
    for line in map(json.loads, (DATA / "deals.jsonl").read_text().splitlines()):
        most = forfeit_points(pa.Rules(**line["rules"]))
        assert all(
            end - start < most for start, end in zip(line["scores"], line["final_scores"], strict=True)
        )


@pytest.mark.parametrize("unit", ["deal", "match"])
def test_it_counts_as_a_deal_lost_by_the_stated_size(quitter, unit, tmp_path):
    settings = {"pairs": 30, "unit": unit, "workers": 1}
    [honest] = pa.tournament(["policy", "greedy"], **settings).pairings
    results = pa.tournament({"policy": "policy", "quits": quitter}, db=tmp_path / "t.db", **settings)
    [found], frame = results.pairings, results.to_frame()
    margins = (1 - 2 * frame.game) * (
        frame.final_scores_0 - frame.scores_0 - frame.final_scores_1 + frame.scores_1
    )
    games = sum(forfeit.games for forfeit in results.forfeits)
    assert found.forfeited == (0, games) != (0, 0)
    assert found.points_per_deal == pytest.approx((margins.sum() + 1420 * games) / (len(frame) + games))
    assert found.points_per_deal > honest.points_per_deal
    assert found.meld_points[1] < honest.meld_points[1]
    for kind in ("md", "html"):
        cli("report", tmp_path / "t.db", "--to", tmp_path / f"t.{kind}")
    for shown in (str(results), (tmp_path / "t.md").read_text(), (tmp_path / "t.html").read_text()):
        assert f"forfeit: {games}. Each counts as a deal lost by 1,420" in shown
        assert "Forfeits" in shown


def test_it_counts_with_the_luck_taken_out_even_where_that_pair_has_none_stored(quitter, tmp_path):
    db = tmp_path / "t.db"
    [found] = pa.tournament([quitter, "policy"], pairs=6, unit="deal", luck=True, db=db).pairings
    query(db, "DELETE FROM luck WHERE pair IN (SELECT pair FROM forfeits)")
    assert found.forfeited[0] > 0
    assert max(found.points_less_luck, pa.load_results(db).pairings[0].points_less_luck) < -100


def test_a_sequential_test_counts_it_alike_when_resumed(quitter, tmp_path):
    command = (
        "sprt",
        quitter,
        "policy",
        "--unit",
        "deal",
        "--on",
        "points",
        "--points0",
        -150,
        "--points1",
        -50,
    )
    cli(*command, "--db", tmp_path / "t.db", "--pairs", 15)
    found = cli_json(*command)["sprt"]
    assert found == cli_json(*command, "--db", tmp_path / "t.db")["sprt"]
    assert found["accepted"] == "H0"


@pytest.mark.slow
def test_tuning_counts_it_and_measures_again_what_left_it_out(quitter, tmp_path):
    command = (
        "tune",
        quitter,
        "--vary",
        "behind=100/5000",
        "--against",
        "policy",
        "--trials",
        4,
        "--pairs",
        20,
    )
    command += ("--confirm-pairs", 20, "--workers", 1, "--db", tmp_path / "t.db")
    found = cli_json(*command)
    assert found["options"] == {"behind": "5000"}
    assert found["confirmation"]["start"]["forfeited"][0] > 0
    query(
        tmp_path / "t.db",
        """UPDATE measurements SET result = replace(replace(result, '"forfeited"', '"x"'),
        '"points_per_deal": -', '"points_per_deal": ') WHERE result LIKE '%AssertionError%'""",
    )
    assert cli_json(*command) == found
    assert "Each counts as a deal lost by 1,420" in cli(*command).stdout


def test_an_exploit_counts_it(quitter):
    options = ("--pairs", 4, "--iterations", 8, "--study", 6, "--imitate", "--workers", 1)
    found = cli_json("exploit", f"{quitter}:behind=80", *options)
    assert found["pairs"] == 4
    assert found["points_per_deal"] > 100 * found["forfeits"][0]["games"]


def test_a_forfeits_record_brings_the_fault_back(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def act(view):\n    return view.legal_actions()[0 // (view.trick - 5)]"
    )
    results = pa.tournament([f"{tmp_path}/mine.py", "random"], pairs=1, unit="deal", workers=1)
    [forfeit] = results.forfeits
    with pytest.raises(ZeroDivisionError):
        pa.agent(f"{tmp_path}/mine.py").act(*pa.parse_record(forfeit.record))
    results.report(tmp_path / "report.md")
    assert "ZeroDivisionError" in (tmp_path / "report.md").read_text()
