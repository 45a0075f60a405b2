"""`pinochle analyse`."""

import json
import math

import pytest
from click.testing import CliRunner
from tournament_support import DATA, cli, cli_json, refusal

import pinochle_ai as pa
from pinochle_ai._cli import main

QUICK = ("--agent", "champion:iterations=200")
START = "hand=AH KH QH 9H AS QS JS AD JD TC KC 9C; upcard=TH"
GONE = "gone=9C 9C JC JC QC QC KC TC AC AC 9D 9D JD QD QD KD KD TD TD AD 9S 9S JS QS"
LAST_MELD = f"hand=AH TH KH QH JH QS JS AD JD TC KC; upcard=9H; turn=meld; {GONE}"
EXAMPLE = DATA / "worked-example.jsonl"


def test_it_ranks_every_action_with_intervals():
    actions = cli_json("analyse", START, *QUICK)["actions"]
    assert sorted(one["action"] for one in actions) == sorted(
        map(str, pa.parse_position(START).legal_actions())
    )
    points = [one["points"] for one in actions]
    assert points == sorted(points, reverse=True)
    for one in actions:
        assert one["points_interval"][0] < one["points"] < one["points_interval"][1]
        assert 0 < one["win_interval"][0] < one["win"] < one["win_interval"][1] < 1
        assert one["behind"] == pytest.approx(points[0] - one["points"])


def test_the_last_meld_is_exact_and_leaves_out_what_is_already_scored():
    first, later = (
        cli_json("analyse", LAST_MELD, more, *QUICK) for more in ("won=0", "won=90; scores=300,0")
    )
    behind = {one["action"]: one["behind_interval"] for one in first["actions"]}
    assert behind["run"] == [0, 0]
    assert behind["pass"] == pytest.approx([150, 150], abs=0.01)
    assert later["actions"][0]["points"] == pytest.approx(first["actions"][0]["points"], abs=0.01)
    assert later["actions"][0]["win"] > first["actions"][0]["win"] + 0.2


def test_by_match_ranks_by_the_chance_to_win():
    actions = cli_json("analyse", LAST_MELD, "scores=850,990", "--by", "match", *QUICK)["actions"]
    assert (actions[0]["action"], actions[0]["win"]) == ("run", 1)
    assert actions[-1]["behind"] == pytest.approx(1 - actions[-1]["win"])


def test_meld_chances_and_the_opponents_cards_fit_the_odds():
    found = cli_json("analyse", START, *QUICK)
    melds = {one["meld"]: one for one in found["melds"]}
    assert (melds["pinochle"]["lacking"], melds["pinochle"]["drawn"]) == ([], 1)
    assert melds["aces"]["lacking"] == ["AC"]
    # Eleven draws come in time, out of 35 unseen cards.
    assert melds["aces"]["drawn"] == pytest.approx(1 - math.comb(33, 11) / math.comb(35, 11), abs=0.06)
    assert 0.1 < melds["aces"]["declared"] < melds["aces"]["drawn"]
    assert found["concealed"]["AS"] == pytest.approx(12 / 35, abs=0.06)


def test_a_card_known_to_be_held_is_held_in_every_world():
    found = cli_json("analyse", START, "their-hand=AC AC", *QUICK)
    assert found["concealed"]["AC"] == 1
    assert "aces" not in [one["meld"] for one in found["melds"]]


def test_the_playoff_gets_its_exact_line():
    position = "hand=AS 9S KH; their-hand=TS 9H; led=KS; trump=H"
    solution = pa.solve_playoff("TS 9H", "AS 9S KH", "H", led="KS")
    found = cli_json("analyse", position)
    assert found["line"] == ["KS", *map(str, solution.line)]
    assert found["actions"][0]["points"] == pytest.approx(solution.other_points - solution.points, abs=0.01)
    assert (
        f"gives you {solution.other_points} and the opponent {solution.points}"
        in cli("analyse", position).stdout
    )


def test_a_moment_of_a_stored_deal():
    shown = cli("analyse", EXAMPLE, "--at", "2:meld", *QUICK).stdout
    assert "Trick 2, trump hearts" in shown
    assert "chose exchange" in shown
    assert "chose pass" in cli("analyse", EXAMPLE, "--at", "2:meld2", *QUICK).stdout
    assert "cheats" in cli("analyse", EXAMPLE, "--at", "12", "--agent", "oracle:iterations=50").stdout


def test_a_position_may_come_from_a_file_or_a_pipe(tmp_path):
    text = "# from the club\r\n" + START.replace("; ", "\r\n\r\n")
    (tmp_path / "table.txt").write_bytes(text.encode("utf-16"))
    piped = CliRunner().invoke(main, ["analyse", "-", "--json", *QUICK], input=text)
    typed = cli_json("analyse", *START.split(), *QUICK)
    assert cli_json("analyse", tmp_path / "table.txt", *QUICK) == json.loads(piped.stdout) == typed


def test_json_version_1_keeps_its_keys():
    sample = json.loads((DATA / "analysis-v1.json").read_text())
    found = cli_json("analyse", sample["position"], *QUICK)
    assert (found["format"], list(found)) == (sample["format"], [*sample, "why"])
    assert [list(found[key][0]) for key in ("actions", "melds")] == [
        list(sample[key][0]) for key in ("actions", "melds")
    ]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([START + " AS"], "expected one card"),
        (["nothing.txt"], "is not a file, nor a position"),
        ([START, "--agent", "policy"], "gives no values"),
        ([START, "--agent", "oracle"], "needs a file of deals"),
        ([EXAMPLE], "choose a moment"),
        ([EXAMPLE, "--at", "13:meld"], "that trick has 13:lead, 13:reply"),
        ([EXAMPLE, "--at", "soon"], "is not a moment"),
        ([EXAMPLE, "--at", "1", "--deal", "2"], "has no deal 2"),
    ],
)
def test_refusals_name_the_cause(arguments, reason):
    assert reason in refusal("analyse", *arguments)


def test_the_interval_of_a_chance_stays_between_0_and_1():
    position = "hand=AH KH QH 9H AS QS JS AD JD TC KC 9C; upcard=TH; scores=500,900"
    command = ["analyse", position, "--agent", "ismcts:iterations=12"]
    found = json.loads(CliRunner().invoke(main, [*command, "--json"]).stdout)
    ends = [end for action in found["actions"] for end in action["win_interval"] or ()]
    assert 0 == min(ends) < max(ends) <= 1
    assert "(0.0 to " in CliRunner().invoke(main, command).stdout
