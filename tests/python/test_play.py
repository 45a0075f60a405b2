"""`pinochle play`, with a script in the person's place."""

import json
import os
import pty
import re
import shutil
import signal

from click.testing import CliRunner
from tournament_support import DATA, PINOCHLE, cli, refusal, running, user, wait_until

import pinochle_ai as pa
from pinochle_ai._analysis.autosave import games_folder
from pinochle_ai._cli import main


def play(answers, *arguments):
    typed = "".join(f"{answer}\n" for answer in answers)
    result = CliRunner().invoke(main, ["play", *map(str, arguments)], input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def greedy_match(seed, rules="standard"):
    """The match between two greedy agents, and what seat 0 has to type."""
    match, greedy, answers = pa.Match(seed, rules=rules), pa.agent("greedy"), []
    while not match.is_over:
        action = greedy.act(match.view(match.player))
        if match.player == 0 and match.legal_actions() != [pa.Action("pass")]:
            answers.append(str(action).lower())
        match.apply(action)
    return match, answers


def test_a_whole_match_is_played_saved_and_replayed():
    match, answers = greedy_match(4)
    shown = play(answers, "greedy", "--seed", 4)
    final = "Final scores: {} to {}".format(*match.scores)
    assert final in shown
    assert ("You win!", "You lose.")[match.winner] in shown
    assert final in cli("replay", *games_folder().iterdir()).stdout


def test_a_match_resumes_where_it_was_left(tmp_path):
    _, answers = greedy_match(5, "classic:target=500")
    options = ("greedy", "--seed", 5, "--rules", "classic:target=500", "--save")
    play(answers, *options, tmp_path / "whole.jsonl")
    assert "play --resume" in play([*answers[:33], "quit"], *options, tmp_path / "parts.jsonl")
    play(answers[33:], "--resume", tmp_path / "parts.jsonl")
    assert (tmp_path / "parts.jsonl").read_text() == (tmp_path / "whole.jsonl").read_text()


def test_an_unfinished_match_is_offered_again(tmp_path):
    _, answers = greedy_match(5)
    play(answers[:9], "casual", "--seed", 5)
    [file] = games_folder().iterdir()
    assert f"To go on with it: pinochle play --resume {file}" in play([])
    ours, terminal = pty.openpty()
    with running(*PINOCHLE, "play", stdin=terminal) as process:
        before = file.read_text()
        os.write(ours, f"y\n{answers[9]}\n".encode())
        wait_until(lambda: file.read_text() != before)
        process.send_signal(signal.SIGINT)
        assert "Against the casual player: deal 1" in process.communicate()[0]
    os.close(ours)
    os.close(terminal)
    play([*answers[10:20], f"save {tmp_path}/parts.jsonl"], "--resume", file)
    play(answers[:20], "casual", "--seed", 5, "--save", tmp_path / "whole.jsonl")
    assert (tmp_path / "parts.jsonl").read_text() == (tmp_path / "whole.jsonl").read_text()
    assert not file.exists()
    assert f"--resume {tmp_path / 'whole.jsonl'}" in play([])


def test_version_1_still_resumes_and_is_written_alike(tmp_path):
    file = shutil.copy(DATA / "match-v1.jsonl", tmp_path)
    assert "Your hand" in play([f"save {tmp_path}/copy.jsonl"], "--resume", file)
    assert (tmp_path / "copy.jsonl").read_text() == (DATA / "match-v1.jsonl").read_text()


def test_mistakes_and_commands_cost_no_turn(tmp_path):
    (tmp_path / "mine").write_text("precious")
    answers = [
        "",
        "run",
        "\x1b[2Jzz",
        "save",
        f"save {tmp_path}/mine",
        f"save {tmp_path}/no/file",
        "position",
    ]
    shown = play([*answers, "HINT"], "greedy", "--seed", 1)
    for said in (
        "run is not legal now",
        r"'\x1b[2Jzz' is not an action",
        "name a file",
        "exists",
        "cannot write",
    ):
        assert said in shown
    assert pa.Match(1).view(0).to_text() in shown
    assert "Points to come" in shown
    assert "Trick 2" not in shown
    assert (tmp_path / "mine").read_text() == "precious"


def test_the_person_sees_no_hidden_card():
    view = pa.Match(2).view(0)
    words = set(play(["gone"], "greedy", "--seed", 2).partition("Trick 1")[2].replace(":", " ").split())
    seen = {str(card) for card in [*view.hand, view.upcard]}
    assert words & {str(pa.Card(card)) for card in range(24)} == seen


def test_any_agent_may_be_the_opponent(tmp_path):
    lead = pa.Match(1).legal_actions()[0]
    assert "(cheats): " in play([lead], "oracle:iterations=20", "--seed", 1)
    assert "Trick 1 goes to" in play([lead], user("Lowest"), "--seed", 1, "--save", tmp_path / "own.jsonl")
    assert "never runs code by itself" in refusal("play", "--resume", tmp_path / "own.jsonl")


def test_files_that_do_not_fit_are_refused_and_kept(tmp_path):
    first = json.loads((DATA / "match-v1.jsonl").read_text().splitlines()[0])
    file = tmp_path / "match.jsonl"
    file.write_text(text := json.dumps(first | {"seed": "99"}))
    assert "does not follow from the seed" in refusal("play", "--resume", file)
    assert "exists" in refusal("play", "--save", file)
    assert "was not saved by" in refusal("play", "--resume", DATA / "worked-example.jsonl")
    assert file.read_text() == text


def test_undo_goes_back_to_the_latest_choice_even_across_deals(tmp_path):
    _, answers = greedy_match(5)
    options = ("casual", "--seed", 5, "--save")
    shown = play(["undo", *answers[:40], *["undo"] * 20], *options, tmp_path / "undone.jsonl")
    play(answers[:20], *options, tmp_path / "straight.jsonl")
    assert "nothing to undo" in shown
    assert "Deal 1 is over" in shown
    assert f"You take back {pa.Action(answers[20])}." in shown
    assert (tmp_path / "undone.jsonl").read_text() == (tmp_path / "straight.jsonl").read_text()


def test_a_meld_may_be_typed_in_table_talk():
    _, answers = greedy_match(4)
    talk = [re.sub(r"marriage:(\w)", r"K\1 Q\1", answer).replace("kings", "80 kings") for answer in answers]
    assert talk != answers
    first, second = (play(typed, "greedy", "--seed", 4).partition("Saved.")[0] for typed in (talk, answers))
    assert first == second


def test_a_level_names_an_agent():
    for level in ("Beginner", "casual", "club", "expert"):
        assert f"against the {level.lower()} player." in play([], level)
