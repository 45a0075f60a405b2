"""Whether one build is faster than another, on a machine whose pace keeps changing.

Both builds do the same work at the same time on one core, and each counts its own processor time. The system
lets them take turns every few milliseconds, so a slow spell hits both alike.
"""

import json
import math
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pinochle_ai import _bench
from pinochle_ai._common.intervals import Estimate, mean_of

# As logarithms of a ratio.
_NEGLIGIBLE = 0.02  # two processes of one build differ by this much
_ALIKE = 0.07
_SECONDS = 0.06  # of processor time, for each build at each row of a round

# It runs in the other build too, so it uses only what every release has.
_TIMER = """
import json, sys, time
from pinochle_ai import _bench
work = _bench.workloads() | _bench.network_workloads()
print(json.dumps(list(work)), flush=True)
for name, seconds in map(str.split, sys.stdin):
    start, units = time.process_time(), 0
    while (spent := time.process_time() - start) < float(seconds):
        work[name].run()
        units += work[name].units
    print(units / spent, flush=True)
"""

Finding = dict[str, Any]  # the ratio, its interval and the verdict


def finding_of(log_ratio: Estimate) -> Finding:
    low, high = log_ratio.interval
    if low > _NEGLIGIBLE or high < -_NEGLIGIBLE:
        verdict = "faster" if low > 0 else "slower"
    else:
        verdict = "no difference" if max(-low, high) <= _ALIKE else "too noisy to tell"
    interval = [math.exp(low), math.exp(high)] if log_ratio.error < 10 else None
    return {"ratio": math.exp(log_ratio.mean), "interval": interval, "verdict": verdict}


def against_python(python: str, rounds: int) -> dict[str, Finding]:
    """Each round has new processes, as one can be lucky in where its memory lies."""
    gains: dict[str, list[float]] = defaultdict(list)
    for number in range(rounds):
        with _timer(sys.executable) as ours, _timer(python) as theirs:
            names, known = (json.loads(_answer(one)) for one in (ours, theirs))
            if hasattr(os, "sched_setaffinity"):
                for one in (ours, theirs):
                    os.sched_setaffinity(one.pid, {max(os.sched_getaffinity(0))})
            for name in filter(known.__contains__, names):
                for one in (ours, theirs) if number % 2 else (theirs, ours):
                    print(name, _SECONDS, file=one.stdin, flush=True)
                gains[name].append(math.log(float(_answer(ours)) / float(_answer(theirs))))
    return {name: finding_of(mean_of(logs)) for name, logs in gains.items()}


def run_of(python: str) -> dict[str, Any]:
    done = subprocess.run([python, "-m", "pinochle_ai", "bench", "--json", "--rounds=1"], capture_output=True)
    if done.returncode != 0:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(f"{python} cannot run `pinochle bench`: {cause or 'it says nothing'}")
    return _bench.checked_run(done.stdout, f"what {python} printed")


@contextmanager
def _timer(python: str) -> Iterator["subprocess.Popen[str]"]:
    child = subprocess.Popen([python, "-c", _TIMER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    try:
        yield child
    finally:
        child.kill()
        with suppress(OSError):
            child.communicate()


def _answer(timer: "subprocess.Popen[str]") -> str:
    assert timer.stdout is not None
    if not (line := timer.stdout.readline()):
        raise RuntimeError("a build stopped while it was being timed")
    return str(line)
