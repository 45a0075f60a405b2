"""Reviews: their grades, the match, and games from one side."""

import re

import pytest
from tournament_support import DATA, cli, cli_json, refusal

import pinochle_ai as pa
from pinochle_ai._analysis.moves import moves_of
from pinochle_ai._analysis.review import Review, review
from pinochle_ai._common.intervals import Estimate

REVIEWER = "champion:iterations=60"
START = "hand: AH KH QH 9H AS QS JS AD JD 10C KC 9C\nupcard: 10H\n"
RECORD = START + "1. 9C JC draw QD\n2. 9S JS exchange marriage:H draw 9D\n3. AH JC draw TD\n"


@pytest.fixture
def record(tmp_path):
    (tmp_path / "game.txt").write_text(RECORD)
    return tmp_path / "game.txt"


@pytest.mark.parametrize(
    ("cost", "win_cost", "by_match", "grade"),
    [
        ((1, 0), (0.001, 0), False, None),
        ((5, 1), (0.005, 0.1), False, "inaccuracy"),
        ((12, 11), (0.01, 0), False, "mistake"),
        ((12, 13), (0.01, 0), False, None),
        ((40, 1), (0.04, 0), False, "blunder"),
        ((22, 1), (-0.12, 0.01), False, None),
        ((22, 1), (-0.12, 0.01), True, None),
        ((40, 0), (0, 0), True, None),
        ((-22, 1), (0.12, 0.01), True, "blunder"),
    ],
)
def test_a_grade_needs_a_cost_beyond_doubt_and_no_gain_in_matches(cost, win_cost, by_match, grade):
    found = Review(pa.Action("pass"), Estimate(*cost), Estimate(*win_cost), by_match).grade
    assert (found and found.name) == grade


@pytest.mark.parametrize("reply", ["AH", "9H"])
def test_near_the_target_a_card_that_loses_points_but_wins_more_often_is_the_better(reply):
    deal = pa.Deal(
        deck="AS AS KD KS JH QS 9H JH JC QS TC QD JS QD KH JC KC TC AD 9C TS KS 9C TH 9H "
        "JS QC TS JD 9S QC 9D 9D KD JD QH AH QH TD KC 9S TH AH AD KH AC AC TD",
        scores=(880, 880),
    )
    tricks = "AS TH pass 9C TC marriage:D TS 9C marriage:S QS TS marriage:C QC JC pass JS 9D kings KC"
    for action in [*tricks.split(), reply]:
        deal.apply(action)
    # The default reviewer has a time limit, so its figures vary from run to run.
    move, spec = moves_of(deal)[-1], "champion:iterations=2000"
    found = review(move, spec)
    assert str(found.best) == str(pa.agent(spec, 1).act(move.view)) == "AH"
    if reply == "AH":
        assert found.grade is None
    else:
        assert (found.cost.mean < -10, found.win_cost.mean > 0.06, found.grade.name) == (
            True,
            True,
            "blunder",
        )


def test_a_record_is_reviewed_for_its_player_alone(record):
    shown = cli("replay", record, "--review", "--agent", REVIEWER).stdout
    assert re.search(r"AH \?\??\[\w\w \+", shown)
    summary = shown.partition("Luck")[2].split()
    assert (summary[:2], "them" in summary) == (["you", "6"], False)
    frame = pa.decisions(record, review=REVIEWER)
    assert list(frame.action) == ["9C", "JS", "exchange", "marriage:H", "AH", "pass"]
    assert pa.decisions(pa.parse_record(RECORD)).equals(pa.decisions(record))


def test_no_made_up_card_of_a_record_is_shown(record):
    seen = set(re.findall(r"\b[9JQKTA][CDHS]\b", pa.parse_record(RECORD)[0].to_record()))
    assert set(re.findall(r"\b[9JQKTA][CDHS]\b", cli("replay", record).stdout)) == seen
    cli("replay", record, "--html")
    assert set(re.findall(r'title="(\w\w)"', record.with_suffix(".replay.html").read_text())) == seen


def test_a_record_is_analysed_where_it_stops_with_its_history(record):
    found = cli_json("analyse", record, "--agent", REVIEWER)
    assert found["position"] == pa.parse_record(RECORD)[0].to_text()
    assert found["concealed"] != cli_json("analyse", found["position"], "--agent", REVIEWER)["concealed"]
    assert "you chose JS" in cli("analyse", record, "--at", "2:reply", "--agent", REVIEWER).stdout


def test_any_stored_deal_is_written_as_a_record(tmp_path):
    for seat in (0, 1):
        (tmp_path / "side.txt").write_bytes(
            cli("replay", DATA / "american.jsonl", "--record", seat)
            .stdout.replace("\n", "\r\n")
            .encode("utf-16")
        )
        whole = pa.decisions(DATA / "american.jsonl")
        assert list(pa.decisions(tmp_path / "side.txt").position) == list(
            whole[whole.player == seat].position
        )


def test_each_declaration_after_a_free_dix_has_its_own_moment(tmp_path):
    (tmp_path / "game.txt").write_text(START + "rules: american\n1. AS 9S dix pinochle draw QD")
    assert (
        "chose pinochle"
        in cli("analyse", tmp_path / "game.txt", "--at", "1:meld2", "--agent", REVIEWER).stdout
    )


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["analyse", "--at", "2"], "2:lead is the opponent's move"),
        (["analyse", "--at", "1", "--agent", "oracle"], "oracle needs the cards of both"),
        (["analyse", "--deal", "2"], "has no deal 2"),
        (["replay", "--review", "--agent", "oracle"], "cheats needs the cards of both"),
        (["replay", "--record", "1"], "needs the cards of both"),
        (["tournament", "greedy", "random", "--decks"], "line 1: 'hand:' is not a card"),
    ],
)
def test_what_one_side_cannot_tell_is_refused(record, arguments, reason):
    assert reason in refusal(*arguments, record)


@pytest.mark.parametrize("command", ["analyse", "replay"])
def test_a_files_bad_line_keeps_its_number(tmp_path, command):
    (tmp_path / "game.txt").write_text("# club night\n\n" + RECORD.replace("3. AH", "\n3. AC"))
    assert "line 8: you lead here, and have no AC" in refusal(command, tmp_path / "game.txt")
