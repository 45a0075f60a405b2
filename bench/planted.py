"""How often `pinochle bench --against` finds a planted slowdown, and how often it raises a false alarm.

The other build is this one, but every second row of it is made to take a tenth longer.
"""

import shlex
import sys
import tempfile
from pathlib import Path

import click
from figures import row, start_table

from pinochle_ai._bench import comparison

# Stands in for `python -c SCRIPT`.
SLOWER = """
import sys, time
from pinochle_ai import _bench

def slowed(workload):
    def run():
        start = time.process_time()
        workload.run()
        until = start + 1.1 * (time.process_time() - start)
        while time.process_time() < until:
            pass
    return workload._replace(run=run)

work = _bench.workloads() | _bench.network_workloads()
work |= {name: slowed(work[name]) for name in list(work)[int(sys.argv[1]) :: 2]}
_bench.workloads = _bench.network_workloads = lambda: work
exec(sys.argv[3])
"""


@click.command(help=__doc__)
@click.option("--runs", default=10)
@click.option("--rounds", default=8)
def main(runs: int, rounds: int) -> None:
    verdicts: dict[bool, list[str]] = {True: [], False: []}
    with tempfile.TemporaryDirectory() as folder:
        python = Path(folder, "python")
        for run in range(runs):
            python.write_text(
                f'#!/bin/sh\nexec {shlex.join([sys.executable, "-c", SLOWER, str(run % 2)])} "$@"\n'
            )
            python.chmod(0o700)
            for number, finding in enumerate(comparison.against_python(str(python), rounds).values()):
                verdicts[number % 2 == run % 2].append(finding["verdict"])
    kinds = ("faster", "slower", "no difference", "too noisy to tell")
    start_table("planted", "Rows in which the other build", *(kind.capitalize() for kind in kinds))
    for planted, found in verdicts.items():
        row("took a tenth longer" if planted else "was the same", *map(found.count, kinds))


if __name__ == "__main__":
    main()
