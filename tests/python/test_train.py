import hashlib
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import pinochle_ai as pa
from pinochle_ai._cli import main
from pinochle_ai._engine import Trainer
from pinochle_ai._training.small import Training

QUICK = ["--deals", "288", "--pairs", "2"]


def train(*arguments):
    return CliRunner().invoke(main, ["train", *map(str, arguments)])


def test_an_interrupted_run_resumes_to_the_weights_of_an_unbroken_one(tmp_path):
    whole, broken = tmp_path / "whole.weights", tmp_path / "broken.weights"
    curve = json.loads(train(whole, *QUICK, "--json").stdout)["curve"]

    def stop(done):
        if done > 100:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Training(broken, deals=288, seed=1, rules=pa.Rules(), against=None, start=None).run(1, 2, stop)
    assert broken.read_bytes() != whole.read_bytes()
    assert json.loads(train(broken, *QUICK, "--json").stdout)["curve"] == curve
    assert broken.read_bytes() == whole.read_bytes()
    assert [point["deals"] for point in curve] == [96, 192, 288]


def test_weights_carry_their_rules_and_play(tmp_path, recwarn):
    out = tmp_path / "classic.weights"
    assert "Points a deal" in train(out, *QUICK, "--rules", "classic", "--against", "greedy").stdout
    view = pa.Deal(1, rules="classic").view(0)
    assert pa.agent(f"policy:weights={out}").act(view) in view.legal_actions()
    assert not recwarn.list


@pytest.mark.slow
def test_training_gains_on_greedy(tmp_path):
    run = train(tmp_path / "w", "--deals", "16000", "--pairs", "30", "--json")
    first, *_, last = json.loads(run.stdout)["curve"]
    assert last["points_per_deal"] > first["points_per_deal"] + first["error"]


def test_nothing_of_another_run_is_overwritten(tmp_path):
    out = tmp_path / "w"
    out.write_text("mine")
    assert "has no checkpoint" in train(out, *QUICK).stderr
    assert out.read_text() == "mine"
    out.unlink()
    train(out, *QUICK)
    trained = out.read_bytes()
    assert "belongs to another run" in train(out, *QUICK, "--seed", "2").stderr
    (tmp_path / "w.curve.json").write_text("[]")
    assert "w.curve.json" in train(out, *QUICK).stderr
    assert out.read_bytes() == trained


@pytest.mark.parametrize("opponent", ["ismcts", "greedy:tempo=1"])
def test_only_plain_greedy_and_policy_can_be_frozen(tmp_path, opponent):
    assert "a frozen opponent is" in train(tmp_path / "w", *QUICK, "--against", opponent).stderr


def test_a_checkpoint_and_a_curve_of_format_1_resume(tmp_path):
    # The checkpoint of an untrained run is too large to keep, so its digest stands in for it.
    checkpoint = Trainer(pa.Rules(), 1, 288, None, None).checkpoint()
    assert (
        hashlib.sha256(checkpoint).hexdigest()
        == "549aa67e45c916aa6bbafa85e27e0b7af43f842b8b18205ca9bb4848da1a69bc"
    )
    (tmp_path / "w.checkpoint").write_bytes(checkpoint)
    (tmp_path / "w.curve.json").write_bytes((Path(__file__).parents[1] / "data/curve-v1.json").read_bytes())
    curve = json.loads(train(tmp_path / "w", *QUICK, "--json").stdout)["curve"]
    assert [point["deals"] for point in curve] == [0, 96, 192, 288]
    assert curve[0] == {"deals": 0, "points_per_deal": -200.5, "error": 20.25}
