"""The large networks: training, their file, and the engine's integers against PyTorch."""

import json
import os
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy
import torch
from click.testing import CliRunner
from engine_support import DATA, EACH_INSTRUCTION_SET, python

import pinochle_ai as pa
from pinochle_ai import _engine
from pinochle_ai._cli import main
from pinochle_ai._training import processes, run, tower, weights_file
from pinochle_ai._training.learner import Learner
from pinochle_ai._training.muon import Muon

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


@pytest.mark.parametrize(("start", "taught"), [("standard-1", 30), ("presets-1", 0)])
def test_only_rules_without_small_networks_are_taught_some(start, taught, tmp_path):
    shape = TINY if start == "standard-1" else ["--network", "large", "--batch", "32"]
    result = train(tmp_path / "out", *shape, "--deals", 4, "--pairs", 2, "--teach", 30, "--start", start)
    assert result.exit_code == 0, result.output
    assert described(tmp_path / "out")["small"] == ["standard", "classic", "american"]
    assert described(tmp_path / "out")["recipe"]["teach"] == taught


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


def on_two_machines(folders, *arguments):
    """Each has a folder of its own. The `--` keeps torchrun from taking `--start` for its own."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nnodes=2", "--master-addr=127.0.0.1"]
    command = ["-m", "--", "pinochle_ai", "train", "w", *map(str, arguments)]
    running = [
        subprocess.Popen(
            [*launcher, f"--master-port={port}", f"--node-rank={rank}", *command],
            cwd=folder,
            env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        for rank, folder in enumerate(folders)
    ]
    return [(*process.communicate(timeout=300), process.returncode) for process in running]


@pytest.mark.slow
def test_two_machines_resume_from_the_first_ones_checkpoint(tmp_path):
    folders = [tmp_path / "first", tmp_path / "second"]
    for folder in folders:
        folder.mkdir()
    options = [*QUICK, "--start", "standard-1", "--json"]
    first, second = on_two_machines(folders, *options)
    assert (first[2], second[2], second[0]) == (0, 0, ""), first[1] + second[1]
    assert json.loads(first[0])["curve"][-1]["deals"] == 26
    assert described(folders[0] / "w")["recipe"]["processes"] == 2
    assert weights_file.read_large(folders[0] / "w")[1]["policy.suit_out.weight"].any()
    assert not list(folders[1].iterdir())
    # A second process that began from zero would now wait for the first's gradients, and fail.
    again = on_two_machines(folders, *options)
    assert [(out, status) for out, _, status in again] == [(first[0], 0), ("", 0)]
    (folders[0] / "w.checkpoint").unlink()
    assert all("has no checkpoint" in errors for _, errors, _ in on_two_machines(folders, *options))


@pytest.mark.parametrize(
    ("asked", "environment", "used"),
    [
        ("cuda", {}, "cuda:0"),
        ("cuda", {"LOCAL_RANK": "1", "LOCAL_WORLD_SIZE": "2"}, "cuda:1"),
        ("cuda:1", {"LOCAL_RANK": "0", "LOCAL_WORLD_SIZE": "1"}, "cuda:1"),
        ("cuda:1", {"LOCAL_RANK": "0", "LOCAL_WORLD_SIZE": "2"}, "cannot share"),
        ("cuda:2", {}, "there is no cuda:2"),
    ],
)
def test_the_device_asked_for_is_used_or_refused(asked, environment, used, monkeypatch):
    """With a stand-in for two GPUs."""
    current = []
    monkeypatch.setattr(os, "environ", environment)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "set_device", current.append)
    if used.startswith("cuda"):
        assert [processes.device_named(asked)] == current == [torch.device(used)]
    else:
        with pytest.raises(ValueError, match=used):
            processes.device_named(asked)


@pytest.mark.parametrize("shape", [(16, 48), (48, 16)])
def test_muon_in_fp32_follows_pytorchs(shape):
    torch.manual_seed(1)
    start = torch.randn(shape)
    ours, theirs = start.clone(), start.clone()
    optimisers = Muon([ours], 0.1, 0.05, torch.float), torch.optim.Muon([theirs], 0.1, weight_decay=0.05)
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(shape)
        for optimiser in optimisers:
            optimiser.step()
    assert (ours - theirs).norm() < 0.03 * (theirs - start).norm()


@pytest.mark.parametrize(
    ("start", "rules", "opponent", "asks"),
    [("standard-1", "standard", None, False), ("presets-1", "american", None, False),
     ("standard-1", "american", None, True), ("standard-1", "standard", "greedy", True)],
)  # fmt: skip
def test_the_critic_is_asked_where_no_small_networks_know_the_game(start, rules, opponent, asks):
    base = pa.agent(f"policy:weights={start}")
    deals = _engine.Practice(base, pa.Rules(rules), opponent and pa.agent(opponent), 1, 200, 1)
    _, guesses, legal, *_, for_match = deals.observe()
    _, worths, signs = deals.try_out(np.where(legal, guesses, -np.inf).argmax(1)[:, None])
    assert (signs[~for_match] != 0).tolist() == [[asks]] * (~for_match).sum()
    assert (signs[for_match] != 0).mean() > 0.8
    assert 30 < worths[~for_match].std() < 200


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


@pytest.mark.parametrize("level", EACH_INSTRUCTION_SET)
def test_every_build_gives_pytorchs_outputs_and_the_same_bits(level, tmp_path):
    shape, parameters = weights_file.read_large(_engine.SHIPPED_WEIGHTS)
    learner = Learner(shape, torch.device("cpu"))
    learner.load_state_dict({name: torch.tensor(value) for name, value in parameters.items()})
    deals = _engine.Practice(pa.agent("network"), pa.Rules("american"), pa.agent("greedy"), 1, 11, 1)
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
    python(OUTPUTS, level, cwd=tmp_path, env=os.environ | {"PINOCHLE_INSTRUCTION_SET": level})
    built = [array.tolist() for array in np.load(tmp_path / f"{level}.npz").values()]
    here = [_engine.tower_outputs(pa.agent("network"), number, inputs[number]) for number in (0, 1)]
    assert built == [array.tolist() for outputs in here for array in outputs]

    def meanings(suits, deal, *critic):
        return (
            tower.by_action(suits, deal),
            tower.by_card(suits),
            tower.summed(suits, deal),
            tower.summed(*critic),
        )

    for ours, theirs in zip(meanings(*map(torch.tensor, built)), meanings(*exact), strict=True):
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
    assert pa.agent("policy:weights=presets-1").options["checksum"] == "908421c55dc23c35"
    assert pa.agent("policy:weights=presets-2").options["checksum"] == pa.agent("policy").options["checksum"]
    assert sum(file.stat().st_size for file in _engine.SHIPPED_WEIGHTS.parent.iterdir()) <= 20e6
