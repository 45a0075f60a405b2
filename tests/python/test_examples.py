"""The scripts in examples/, as a user runs them."""

import re
import subprocess
import sys

import pytest
from engine_support import ROOT


def output_of(name, folder):
    script = ROOT / "examples" / name
    assert len(script.read_text().splitlines()) < 80
    finished = subprocess.run([sys.executable, script], cwd=folder, capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")
    return finished.stdout


def test_the_own_rule_searches(tmp_path):
    assert output_of("own_rule.py", tmp_path).count("of 51,200 visits") == 2


@pytest.mark.parametrize(("name", "winner"), [("own_evaluator.py", "Guided"), ("learner.py", "Learned")])
def test_the_own_agent_comes_first(name, winner, tmp_path):
    assert re.search("Guided|Learned|ismcts|random", output_of(name, tmp_path))[0] == winner
