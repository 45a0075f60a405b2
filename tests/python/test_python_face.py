"""The commands' jobs as functions, tables for notebooks, and types for users' scripts."""

import re
import subprocess
import sys

import pytest
from engine_support import ROOT, moments
from tournament_support import cli, cli_json

import pinochle_ai as pa


def untimed(found):
    return {key: value for key, value in found.items() if key != "timing"}


def test_sprt_is_its_command():
    found = pa.sprt("greedy", "random", on="points", points1=50, unit="deal", seed=3, workers=1)
    printed = cli_json(
        *[
            "sprt",
            "greedy",
            "random",
            "--on",
            "points",
            "--points1",
            "50",
            "--unit",
            "deal",
            "--seed",
            "3",
            "--workers",
            "1",
        ]
    )
    assert untimed(found.to_dict()) == untimed(printed)
    assert (found.accepted, found.pairs) == ("H1", found.results.pairings[0].pairs)
    assert found.llr > found.bounds[1]
    with pytest.raises(ValueError, match="elo1 is for a test on wins"):
        pa.sprt("greedy", "random", on="points", elo1=5)


def test_tune_is_its_command():
    found = pa.tune("greedy", {"tempo": (0, 40)}, trials=3, pairs=4, workers=1)
    assert found.to_dict() == cli_json(
        *["tune", "greedy", "--vary", "tempo=0..40", "--trials", "3", "--pairs", "4"]
    )
    assert pa.agent(found.winner).options["tempo"] == found.options["tempo"]
    assert found.options in [options for options, _ in found.trials]


def test_exploit_is_its_command():
    found = pa.exploit(pa.agent("greedy"), pairs=2, iterations=10, workers=1)
    assert found.to_dict() == cli_json(
        *["exploit", "greedy", "--pairs", "2", "--iterations", "10", "--workers", "1"]
    )
    assert (found.model, found.pairing.pairs) == ("simulation", 2)


@pytest.mark.parametrize(
    ("job", "suffix"), [("report", "md"), ("report", "tex"), ("export", "jsonl"), ("export", "csv")]
)
def test_reports_and_exports_are_their_commands(job, suffix, tmp_path):
    settings = {"pairs": 3, "unit": "deal", "workers": 1}
    pa.tournament(["greedy", "random"], db=tmp_path / "t.db", **settings)
    cli(job, tmp_path / "t.db", "--to", tmp_path / f"command.{suffix}")
    getattr(pa.load_results(tmp_path / "t.db"), job)(tmp_path / f"function.{suffix}")
    assert (tmp_path / f"function.{suffix}").read_text() == (tmp_path / f"command.{suffix}").read_text() != ""


@pytest.mark.parametrize("job", ["report", "export"])
def test_neither_overwrites_the_database(job, tmp_path):
    db = tmp_path / ("t.md" if job == "report" else "t.csv")
    results = pa.tournament(["greedy", "random"], pairs=1, unit="deal", workers=1, db=db)
    with pytest.raises(ValueError, match=db.name):
        getattr(results, job)(db)
    assert pa.load_results(db).pairings[0].pairs == 1


def test_results_show_as_tables_in_which_names_stay_text():
    results = pa.tournament({"<b>a</b>": "greedy", "b": "random"}, pairs=3, unit="deal", workers=1)
    shown = results._repr_html_()
    assert "<b>a" not in shown
    assert "&lt;b&gt;a" in shown
    assert re.search(rf"<td[^>]*>\+{results.pairings[0].points_per_deal:.1f}", shown)


def test_a_frame_has_no_made_up_end_for_a_rating():
    ratings = pa.tournament(["policy", "random"], pairs=2, workers=1).to_frame("ratings")
    assert (ratings.elo_unbounded[0], ratings.elo_high[0]) == ("above", float("inf"))


def test_an_analysis_shows_a_row_for_each_action():
    analysis = pa.agent("ismcts", seed=1, iterations=100).analyse(pa.Deal(1).view(0))
    assert analysis._repr_html_().count("<tr") == 1 + len(analysis.actions)


@pytest.mark.parametrize("rules", ["standard", "american"])
def test_undo_goes_back_through_a_whole_deal(rules):
    deal = pa.Deal(5, rules=rules, scores=(100, 40))
    earlier = [moment.copy() for moment in moments(deal)]
    deal = earlier.pop()
    for before in reversed(earlier):
        last = deal.history[-1][1]
        assert (deal.undo(), deal, deal.view(0)) == (last, before, before.view(0))
    with pytest.raises(ValueError, match="no action"):
        deal.undo()


def test_the_rules_say_who_wins_a_trick_and_its_points():
    deal = pa.Deal(5, rules="classic")
    while not deal.is_over:
        view, action = deal.view(deal.player), deal.legal_actions()[-1]
        deal.apply(action)
        if view.phase == "reply" and not deal.is_over:
            winner = view.player if view.rules.beats(action, view.led, view.trump) else 1 - view.player
            gained = deal.view(0).card_points[winner] - view.card_points[winner]
            assert (deal.player, gained) == (winner, view.rules.points(action) + view.rules.points(view.led))
    with pytest.raises(ValueError, match="pass"):
        pa.Rules().points(pa.Action("pass"))


def test_review_is_replay_with_the_mistakes(tmp_path):
    pa.tournament(["random", "greedy"], pairs=1, unit="deal", workers=1, db=tmp_path / "t.db")
    options = (tmp_path / "t.db", "--deal=1", "--agent=champion:iterations=20")
    assert "?[" in cli("review", *options).stdout == cli("replay", "--review", *options).stdout


def test_a_mistyped_command_suggests_the_nearest():
    assert "Did you mean 'analyse'?" in cli("analyze", status=2).stderr
    assert "Did you mean" not in cli("xyzzy", status=2).stderr


SCRIPT = """
import pinochle_ai as pa

class Mine:
    def act(self, view: pa.View) -> pa.Action:
        return view.legal_actions()[0]

def choose(agent: pa.SupportsAct, deal: pa.Deal) -> None:
    deal.apply(agent.act(deal.view(deal.player)))

choose(Mine(), pa.Deal(1))
choose(pa.agent("ismcts", iterations=5), pa.Deal(1))
results: pa.Results = pa.tournament([Mine, "greedy"])
pairing: pa.Pairing = results.pairings[0]
test: pa.SprtResult = pa.sprt(Mine, "greedy")
lead: float = pairing.points_per_deal + pa.exploit("greedy").at_least
winner: str = pa.tune("greedy", {"tempo": (0, 40)}).winner
choose("greedy", pa.Deal(1))  # wrong
pa.agent("greedy").act(pa.Deal(1).view(0)).rank  # wrong
"""


@pytest.mark.slow
def test_mypy_finds_a_scripts_mistakes_and_nothing_else(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "mypy", "--strict", tmp_path / "script.py"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    wrong = [number for number, line in enumerate(SCRIPT.splitlines(), 1) if line.endswith("# wrong")]
    assert sorted({int(line) for line in re.findall(r":(\d+): error", said)}) == wrong, said
