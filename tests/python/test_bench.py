import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from engine_support import EACH_INSTRUCTION_SET

from pinochle_ai import _bench
from pinochle_ai._bench import comparison
from pinochle_ai._cli import main
from pinochle_ai._common.intervals import mean_of

# A change that means to alter results states the new signature here, and says why in its commit.
SIGNATURE = 4181974146
SAVED = Path(__file__).parents[1] / "data" / "bench-v1.json"


@pytest.mark.parametrize("level", EACH_INSTRUCTION_SET)
def test_every_instruction_set_gives_the_pinned_signature(level):
    output = subprocess.check_output(
        [sys.executable, "-m", "pinochle_ai", "bench", "--rounds", "1", "--json"],
        env=os.environ | {"PINOCHLE_INSTRUCTION_SET": level},
    )
    run = json.loads(output)
    assert (run["instruction_set"], run["signature"]) == (level, SIGNATURE)


def test_the_counts_that_the_cpp_tests_pin_give_the_signature():
    assert _bench.signature(json.loads(SAVED.with_name("bench_counts.jsonl").read_text())) == SIGNATURE


def test_a_run_is_saved_and_compared_with_one_of_format_1(tmp_path):
    shown = CliRunner().invoke(
        main, ["bench", "--rounds", "1", "--compare", str(SAVED), "--json", str(tmp_path / "new.json")]
    )
    assert "Times the saved run" in shown.stdout
    old, new = json.loads(SAVED.read_text()), json.loads((tmp_path / "new.json").read_text())
    assert new["ratios"] == {name: new["per_second"][name] / rate for name, rate in old["per_second"].items()}
    assert "use --against" in shown.stdout
    assert {
        "champion_iterations",
        "adaptive_iterations",
        "large_network_decisions",
        "stepwise_iterations",
    } < new["rounds"].keys()
    assert re.fullmatch(r"\w+ \d[\d.]+", new["compiler"])
    assert "-O" in new["flags"]


@pytest.mark.parametrize(
    ("ratios", "verdict"),
    [
        ((0.89, 0.9, 0.91, 0.9), "slower"),
        ((1.1, 1.12, 1.09, 1.1), "faster"),
        ((0.985, 0.984, 0.986, 0.985), "no difference"),
        ((0.8, 1.1, 0.9, 1.0), "too noisy to tell"),
    ],
)
def test_a_verdict_needs_an_interval_that_is_clear_of_small_differences(ratios, verdict):
    assert comparison.finding_of(mean_of([math.log(ratio) for ratio in ratios]))["verdict"] == verdict


def test_a_changed_signature_fails_on_request(tmp_path):
    (tmp_path / "old.json").write_text(json.dumps(json.loads(SAVED.read_text()) | {"signature": 7}))
    command = ["bench", "--rounds", "1", "--compare", str(tmp_path / "old.json"), "--same-signature"]
    found = CliRunner().invoke(main, command)
    assert (found.exit_code, "the other's is 7" in found.stderr) == (1, True)


@pytest.mark.slow
def test_two_installed_builds_take_turns():
    command = ["bench", "--rounds", "2", "--against", sys.executable, "--same-signature", "--json"]
    run = json.loads(CliRunner().invoke(main, command).stdout)
    assert run["comparison"].keys() == run["per_second"].keys()
    assert all(one["interval"][0] <= one["ratio"] <= one["interval"][1] for one in run["comparison"].values())


def test_an_interpreter_without_the_package_is_named():
    assert "cannot run `pinochle bench`" in CliRunner().invoke(main, ["bench", "--against", "false"]).stderr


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
