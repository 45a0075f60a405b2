"""The scripts in examples/, as a user runs them."""

import re
import subprocess
import sys

import pytest
from engine_support import ROOT


def output_of(name, folder, *options):
    script = ROOT / "examples" / name
    assert len(script.read_text().splitlines()) <= (200 if options else 80)
    finished = subprocess.run([sys.executable, script, *options], cwd=folder, capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")
    return finished.stdout


def test_the_own_rule_searches(tmp_path):
    assert output_of("own_rule.py", tmp_path).count("of 51,200 visits") == 2


@pytest.mark.parametrize(("name", "winner"), [("own_evaluator.py", "Guided"), ("learner.py", "Learned")])
def test_the_own_agent_wins_points(name, winner, tmp_path):
    points = re.search(rf"{winner}\b.*?([+-]\d+\.\d)", output_of(name, tmp_path))[1]
    assert float(points) > 0


def test_the_own_root_rule_is_drawn_beside_the_others(tmp_path):
    output = output_of("own_root_rule.py", tmp_path, "--positions=3")
    assert [line.split()[0] for line in output.splitlines()] == ["UCB1", "halving", "racing"]
    assert (tmp_path / "own_root_rule.png").exists()


@pytest.mark.slow
def test_alphazero_learns_and_enters_a_tournament(tmp_path):
    output = output_of("alphazero.py", tmp_path, "--minutes=1.5", "--pairs=2")
    assert int(re.findall(r"(\S+) ± \d+ against greedy", output)[-1]) > -130  # from about -280
    assert "v ismcts" in output
    assert (tmp_path / "alphazero.png").exists()
