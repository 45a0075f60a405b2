"""The large policy in our integers, beside the same network in PyTorch, on one thread."""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from figures import row, start_table
from numpy.typing import NDArray

import pinochle_ai as pa
from pinochle_ai import _engine
from pinochle_ai._training import weights_file
from pinochle_ai._training.tower import Tower

BATCHES = (1, 16, 256)
POSITIONS = 1024

Forward = Callable[[NDArray[np.uint8]], object]


def positions() -> NDArray[np.uint8]:
    """Inputs from all through the stock phase."""
    deals = _engine.Practice(pa.agent("policy"), None, None, 1, POSITIONS // 32, 1)
    found = []
    for _ in range(32):
        inputs, guesses, legal, *_ = deals.observe()
        found.append(inputs)
        deals.step(np.where(legal, guesses, -np.inf).argmax(1))
    return np.concatenate(found)


def in_pytorch(compiled: bool) -> dict[str, Forward]:
    shape, parameters = weights_file.read_large(_engine.SHIPPED_WEIGHTS)
    tower = Tower(_engine.POLICY_INPUTS, shape.width, shape.blocks).eval()
    tower.load_state_dict({name: torch.tensor(parameters[f"policy.{name}"]) for name in tower.state_dict()})

    def forward(network: Callable[[torch.Tensor], object], bf16: bool, inputs: NDArray[np.uint8]) -> object:
        if not bf16:
            return network(torch.from_numpy(inputs))
        with torch.autocast("cpu", torch.bfloat16):
            return network(torch.from_numpy(inputs))

    networks = {"": tower} | ({", compiled": torch.compile(tower, dynamic=False)} if compiled else {})
    return {
        f"{precision}{how}": partial(forward, network, precision == "bf16")
        for how, network in networks.items()
        for precision in ("float32", "bf16")
    }


def microseconds(forward: Forward, batches: list[NDArray[np.uint8]]) -> float:
    start = time.perf_counter()
    for batch in batches:
        forward(batch)
    return 1e6 * (time.perf_counter() - start) / POSITIONS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a token run, without torch.compile")
    quick = parser.parse_args().quick
    torch.set_num_threads(1)
    inputs, agent = positions(), pa.agent("network")
    sides: dict[str, Forward] = {
        "ours": partial(_engine.tower_outputs, agent, False),
        **in_pytorch(not quick),
    }
    start_table("large policy", "Batch", "Ours, µs a position", "PyTorch's best", "Which is", "Ratio")
    for size in BATCHES:
        batches = np.split(inputs, POSITIONS // size)
        with torch.no_grad():
            # The first round warms up.
            rounds = [
                {name: microseconds(side, batches) for name, side in sides.items()}
                for _ in range(2 if quick else 16)
            ][1:]
        times = {name: statistics.median(one[name] for one in rounds) for name in sides}
        best = min(times.keys() - {"ours"}, key=times.__getitem__)
        ratio = statistics.median(one[best] / one["ours"] for one in rounds)
        row(size, f"{times['ours']:.1f}", f"{times[best]:.1f}", best, f"{ratio:.1f}")


if __name__ == "__main__":
    main()
