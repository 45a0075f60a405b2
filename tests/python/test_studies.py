"""The strategy studies run, and their kept results are the tables that their scripts make."""

import re
import runpy
import sys
from pathlib import Path

import pytest

EXPERIMENTS = Path(__file__).parents[2] / "experiments"
STUDIES = [
    "melds",
    "marriage_before_run",
    "holding_melds",
    "dix",
    "leads",
    "taking_tricks",
    "playoff",
    "near_target",
    "luck_and_skill",
]


def row_labels(markdown):
    return [re.sub(r"\([\d,]+ pairs\)", "", label) for label in re.findall(r"^\| (.*?) \|", markdown, re.M)]


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.slow
def test_a_quick_run_makes_the_kept_tables_and_leaves_them_alone(study, monkeypatch, capsys):
    result = EXPERIMENTS / f"{study}.md"
    kept = result.read_text(encoding="utf-8")
    monkeypatch.syspath_prepend(EXPERIMENTS)
    monkeypatch.setattr(sys, "argv", [study, "--quick"])
    runpy.run_path(str(EXPERIMENTS / f"{study}.py"), run_name="__main__")
    assert row_labels(capsys.readouterr().out) == row_labels(kept) != []
    assert result.read_text(encoding="utf-8") == kept
