"""Whether one build is faster than another: against a saved run, or taking turns with it."""

import json
import math
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from pinochle_ai import _bench
from pinochle_ai._common.intervals import Estimate, mean_of

# As logarithms of a ratio.
_NEGLIGIBLE = 0.02  # two processes of one build differ by this much
_ALIKE = 0.05
_LEAST_DRIFT = 0.04  # between two runs, where the yardstick shows none
_UNKNOWN_DRIFT = 0.35  # the largest that we have seen

_TIMER = """
import json, sys, time
from pinochle_ai import _bench
work = _bench.workloads() | _bench.network_workloads()
print(json.dumps(list(work)), flush=True)
for name in map(str.strip, sys.stdin):
    start = time.perf_counter()
    work[name].run()
    print(work[name].units / (time.perf_counter() - start), flush=True)
"""

Finding = dict[str, Any]  # the ratio, its interval and the verdict


def finding_of(log_ratio: Estimate) -> Finding:
    low, high = log_ratio.interval
    if low > _NEGLIGIBLE or high < -_NEGLIGIBLE:
        verdict = "faster" if low > 0 else "slower"
    else:
        verdict = "no difference" if max(-low, high) <= _ALIKE + _NEGLIGIBLE else "too noisy to tell"
    interval = [math.exp(low), math.exp(high)] if log_ratio.error < 10 else None
    return {"ratio": math.exp(log_ratio.mean), "interval": interval, "verdict": verdict}


def against_saved(run: Mapping[str, Any], saved: Mapping[str, Any]) -> dict[str, Finding]:
    """The machine may have changed its pace in between. The yardstick tells by how much."""
    drift = _UNKNOWN_DRIFT
    if _bench.YARDSTICK in saved["rounds"]:
        now, then = (_logs(one["rounds"][_bench.YARDSTICK]).mean for one in (run, saved))
        drift = _LEAST_DRIFT + abs(now - then)
    findings = {}
    for name in filter(saved["per_second"].__contains__, run["per_second"]):
        ours = _logs(run["rounds"][name])
        if name in saved["rounds"]:
            theirs = _logs(saved["rounds"][name])
            gain = Estimate(ours.mean - theirs.mean, math.hypot(ours.error, theirs.error, drift))
        else:  # a saved run may have only its best round
            gain = Estimate(math.log(run["ratios"][name]), math.hypot(ours.error, ours.error, drift))
        findings[name] = finding_of(gain)
    return findings


def against_python(python: str, rounds: int) -> dict[str, Finding]:
    """Each round has new processes, which take turns at each workload."""
    gains: dict[str, list[float]] = defaultdict(list)
    for number in range(rounds):
        with _timer(sys.executable) as ours, _timer(python) as theirs:
            names, known = (json.loads(_answer(one)) for one in (ours, theirs))
            for name in filter(known.__contains__, names):
                order = (ours, theirs, theirs, ours) if number % 2 else (theirs, ours, ours, theirs)
                rates = [(one, float(_answer(one, name))) for one in order]
                best = [max(rate for who, rate in rates if who is one) for one in (ours, theirs)]
                gains[name].append(math.log(best[0] / best[1]))
    return {name: finding_of(mean_of(logs)) for name, logs in gains.items()}


def run_of(python: str) -> dict[str, Any]:
    done = subprocess.run([python, "-m", "pinochle_ai", "bench", "--json", "--rounds=1"], capture_output=True)
    if done.returncode != 0:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(f"{python} cannot run `pinochle bench`: {cause or 'it says nothing'}")
    return _bench.checked_run(done.stdout, f"what {python} printed")


def _logs(rates: Sequence[float]) -> Estimate:
    return mean_of([math.log(rate) for rate in rates])


@contextmanager
def _timer(python: str) -> Iterator["subprocess.Popen[str]"]:
    child = subprocess.Popen([python, "-c", _TIMER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    try:
        yield child
    finally:
        child.kill()
        with suppress(OSError):
            child.communicate()


def _answer(timer: "subprocess.Popen[str]", question: str = "") -> str:
    assert timer.stdin is not None
    assert timer.stdout is not None
    if question:
        print(question, file=timer.stdin, flush=True)
    if not (line := timer.stdout.readline()):
        raise RuntimeError("a build stopped while it was being timed")
    return str(line)
