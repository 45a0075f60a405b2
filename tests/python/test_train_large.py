"""The large networks: training, their file, and the engine's integers against PyTorch."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy
import torch
from click.testing import CliRunner
from engine_support import DATA, python

import pinochle_ai as pa
from pinochle_ai import _engine
from pinochle_ai._cli import main
from pinochle_ai._training import run, tower, weights_file
from pinochle_ai._training.learner import Learner

TINY = ["--network", "large", "--width", "16", "--critic-width", "16", "--blocks", "1", "--batch", "32"]
QUICK = [*TINY, "--deals", "26", "--pairs", "2", "--teach", "0", "--threads", "1"]


def train(out, *arguments):
    return CliRunner().invoke(main, ["train", str(out), *map(str, arguments)])


def described(path):
    with safetensors.safe_open(path, "numpy") as file:
        return json.loads(file.metadata()["pinochle"])


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    out = tmp_path_factory.mktemp("large") / "tiny.safetensors"
    result = train(out, *QUICK, "--rules", "american", "--teach", "30", "--json")
    assert result.exit_code == 0, result.output
    return out, json.loads(result.stdout)


def test_a_pupil_that_is_no_better_does_not_replace_the_base(tmp_path):
    result = train(tmp_path / "out", *QUICK, "--teach", "30")
    assert result.exit_code == 0, result.output
    assert described(tmp_path / "out")["small"] == ["standard", "classic", "american"]


def test_a_file_describes_itself_and_plays(trained, recwarn):
    out, curves = trained
    found = described(out)
    assert found["architecture"] == {"width": 16, "critic_width": 16, "blocks": 1}
    assert (found["rules"], found["small"]) == ("american", ["standard", "american"])
    assert (found["features"], found["recipe"]["deals"]) == (_engine.features_hash(), 26)
    assert [curve["curve"][-1]["deals"] for curve in (curves, *curves["others"])] == [26, 26]
    view = pa.Deal(1, rules="american").view(0)
    for spec in ("network:", "policy:", "champion:iterations=20,"):
        assert pa.agent(f"{spec}weights={out}").act(view) in view.legal_actions()
    assert not recwarn.list


def test_an_interrupted_run_resumes_to_the_weights_of_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "_UPDATES_A_ROUND", 12)
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    curve = train(whole, *QUICK, "--json").stdout
    play_round = run.Run.play_round

    def stop_in_the_second(self, threads):
        if self.updates:
            raise KeyboardInterrupt
        play_round(self, threads)

    with monkeypatch.context() as patched:
        patched.setattr(run.Run, "play_round", stop_in_the_second)
        assert train(broken, *QUICK).exit_code != 0
    assert described(broken)["recipe"]["deals_so_far"] == 13
    assert train(broken, *QUICK, "--json").stdout == curve
    assert broken.read_bytes() == whole.read_bytes()
    assert "its seed is 1, not 2" in train(whole, *QUICK, "--seed", "2").stderr
    (tmp_path / "whole.checkpoint").write_bytes((tmp_path / "broken.checkpoint").read_bytes()[:-99])
    assert "damaged" in train(whole, *QUICK).stderr
    assert broken.read_bytes() == whole.read_bytes()


def test_a_checkpoint_of_format_1_resumes(tmp_path):
    shutil.copy(DATA / "large-v1.checkpoint", tmp_path / "w.checkpoint")
    curve = json.loads(train(tmp_path / "w", *QUICK, "--json").stdout)["curve"]
    assert [point["deals"] for point in curve] == [13, 26]


def test_two_processes_train_one_network(tmp_path):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command = [*launcher, "--nproc-per-node=2", "-m", "pinochle_ai", "train", "w", *QUICK, "--json"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert finished.returncode == 0, finished.stderr
    assert json.loads(finished.stdout)["curve"][-1]["deals"] == 26  # only one of them speaks
    assert described(tmp_path / "w")["recipe"]["processes"] == 2
    assert weights_file.read_large(tmp_path / "w")[1]["policy.suit_out.weight"].any()


def test_learning_sharpens_the_guess_at_the_concealed_cards():
    torch.manual_seed(1)
    learner = Learner(weights_file.Shape(16, 16, 1), torch.device("cpu"))
    deals = _engine.Practice(pa.agent("policy:weights=standard-1"), None, None, 1, 64, 1)

    def error():
        inputs, _, _, concealed, *_ = deals.observe()
        with torch.no_grad():
            guess = learner._policy_outputs(torch.from_numpy(inputs))[1].sigmoid().numpy()
        return np.mean((guess - concealed) ** 2)

    assert error() == 0.25
    assert learner.practise(deals, [0.01] * 80, 1) > 100
    assert error() < 0.22


def test_a_start_is_fine_tuned_against_a_users_agent(trained, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Last:\n    def act(self, view):\n        return view.legal_actions()[-1]\n"
    )
    against, out = f"{tmp_path / 'mine.py'}::Last", tmp_path / "tuned"
    result = train(out, *QUICK, "--start", trained[0], "--against", against, "--rules", "fresh_card=on")
    assert "mine.py::Last" in result.stdout.replace("\n", "")
    before, after = (weights_file.read_large(file)[1]["policy.deal_in.weight"] for file in (trained[0], out))
    assert 0 < np.abs(before - after).max() < 0.05
    assert "keeps" in train(tmp_path / "other", *QUICK, "--start", trained[0], "--width", "32").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*QUICK, "--width", "24"], "multiple of 16"),
        ([*QUICK, "--device", "abacus"], "unknown device"),
        ([*QUICK, "--against", "nobody"], "nobody"),
        (["--width", "32"], "--width is for --network large"),
    ],
)
def test_bad_options_are_named_and_write_nothing(arguments, cause, tmp_path):
    assert cause in train(tmp_path / "w", *arguments).stderr
    assert not list(tmp_path.iterdir())


def test_only_the_large_networks_need_pytorch(tmp_path):
    script = """
import sys
sys.modules["torch"] = None
from click.testing import CliRunner
from pinochle_ai._cli import main
for network in ("small", "large"):
    print(CliRunner().invoke(main, f"train {network} --network {network} --deals 96 --pairs 2").output)
"""
    assert 'pip install ".[train]"' in python(script, cwd=tmp_path)
    assert pa.agent(f"policy:weights={tmp_path / 'small'}").options["checksum"]


OUTPUTS = """
import sys
import numpy as np
import pinochle_ai as pa
from pinochle_ai import _engine

agent, given = pa.agent("network"), np.load("inputs.npz")
policy, critic = (_engine.tower_outputs(agent, number, given[f"arr_{number}"]) for number in (0, 1))
np.savez(sys.argv[1], *policy, *critic)
"""


def test_every_build_gives_pytorchs_outputs_and_the_same_bits(tmp_path):
    shape, parameters = weights_file.read_large(_engine.SHIPPED_WEIGHTS)
    learner = Learner(shape, torch.device("cpu"))
    learner.load_state_dict({name: torch.tensor(value) for name, value in parameters.items()})
    deals = _engine.Practice(pa.agent("network"), None, None, 1, 11, 1)
    moments = []
    for _ in range(31):
        seen, guesses, legal, *_ = deals.observe()
        actions = np.where(legal, guesses, -np.inf).argmax(1)
        moments.append([seen.copy(), deals.try_out(actions[:, None])[0][:, 0].copy()])
        deals.step(actions)
    inputs = [np.concatenate(side) for side in zip(*moments, strict=True)]
    np.savez(tmp_path / "inputs.npz", *inputs)
    with torch.no_grad():
        exact = [*learner.policy(torch.tensor(inputs[0])), *learner.critic(torch.tensor(inputs[1]))]
    builds = []
    for level in _engine.INSTRUCTION_SETS:
        python(OUTPUTS, level, cwd=tmp_path, env=os.environ | {"PINOCHLE_INSTRUCTION_SET": level})
        builds.append([array.tolist() for array in np.load(tmp_path / f"{level}.npz").values()])
    assert builds == [builds[0]] * len(builds)

    def meanings(suits, deal, *critic):
        return (
            tower.by_action(suits, deal),
            tower.by_card(suits),
            tower.summed(suits, deal),
            tower.summed(*critic),
        )

    for ours, theirs in zip(meanings(*map(torch.tensor, builds[0])), meanings(*exact), strict=True):
        assert (ours - theirs).square().mean().sqrt() < 0.1 * theirs.std(0).mean()


def rewritten(good, change=lambda tensors: None, **fields):
    """A file whose checksum fits, whatever else is wrong."""
    tensors = safetensors.numpy.load_file(good)
    change(tensors)
    bare = safetensors.numpy.save(tensors)
    checksum = _engine.checksum_of(bare[8 + int.from_bytes(bare[:8], "little") :])
    description = described(good) | {"checksum": checksum} | fields
    return safetensors.numpy.save(tensors, {"pinochle": json.dumps(description)})


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda good: good.read_bytes()[:-1], "checksum"),
        (lambda good: good.read_bytes()[:100], "cut short"),
        (lambda good: good.read_bytes()[:-2] + b"\x12\x34", "checksum"),
        (lambda good: safetensors.numpy.save({"a": np.zeros(3)}), "not of pinochle-ai"),
        (lambda good: (9006).to_bytes(8, "little") + b'{"a":' + b"[" * 9001, "header is damaged"),
        (lambda good: rewritten(good, format=3), "format is 3"),
        (lambda good: rewritten(good, features="0" * 16), "inputs|features"),
        (lambda good: rewritten(good, architecture={"width": 32, "critic_width": 16, "blocks": 1}), "shape"),
        (lambda good: rewritten(good, lambda tensors: tensors.pop("critic.deal_in.bias")), "critic.deal_in"),
        (lambda good: rewritten(good, lambda tensors: tensors["policy.deal_in.bias"].fill(np.nan)), "number"),
    ],
)
def test_damaged_weights_are_refused_by_name(damage, cause, trained, tmp_path):
    (tmp_path / "bad.safetensors").write_bytes(damage(trained[0]))
    with pytest.raises(ValueError, match=rf"bad\.safetensors.*({cause})"):
        pa.Networks(tmp_path / "bad.safetensors")


def test_the_large_agent_needs_large_networks():
    with pytest.raises(ValueError, match="large"):
        pa.agent("network:weights=standard-1")


def test_the_shipped_weights_keep_their_names_and_their_limit():
    assert pa.agent("policy:weights=standard-1").options["checksum"] == "63398ffa62a5a5ef"
    assert pa.agent("policy:weights=presets-1").options["checksum"] == pa.agent("policy").options["checksum"]
    assert sum(file.stat().st_size for file in _engine.SHIPPED_WEIGHTS.parent.iterdir()) <= 20e6
