import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pinochle_ai import _engine
from pinochle_ai._cli import main

# A change that means to alter results states the new signature here, and says why in its commit.
SIGNATURE = 4181974146
SAVED = Path(__file__).parents[1] / "data" / "bench-v1.json"


@pytest.mark.parametrize("level", _engine.INSTRUCTION_SETS)
def test_every_instruction_set_gives_the_pinned_signature(level):
    output = subprocess.check_output(
        [sys.executable, "-m", "pinochle_ai", "bench", "--rounds", "1", "--json"],
        env=os.environ | {"PINOCHLE_INSTRUCTION_SET": level},
    )
    run = json.loads(output)
    assert (run["instruction_set"], run["signature"]) == (level, SIGNATURE)


def test_a_run_is_saved_and_compared_with_one_of_format_1(tmp_path):
    shown = CliRunner().invoke(
        main, ["bench", "--rounds", "1", "--compare", str(SAVED), "--json", str(tmp_path / "new.json")]
    )
    assert "Times the saved run" in shown.stdout
    old, new = json.loads(SAVED.read_text()), json.loads((tmp_path / "new.json").read_text())
    assert new["ratios"] == {name: new["per_second"][name] / rate for name, rate in old["per_second"].items()}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Expecting value"),
        ("{}", "lacks 'format'"),
        ('{"format": 2}', "format 2"),
        ('{"format": 1, "per_second": {"deals": 0}}', "positive"),
    ],
)
def test_a_file_that_is_no_saved_run_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "old.json").write_text(text)
    assert cause in CliRunner().invoke(main, ["bench", "--compare", str(tmp_path / "old.json")]).stderr
