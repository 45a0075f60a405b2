"""The rates of `pinochle bench`, as the manual's table."""

import json
import subprocess
import sys

from figures import rounded, row, start_table

ROWS = {
    "random deals, shuffle included": ["deals"],
    "random playouts: scalar, and in vector lanes": ["random_playouts", "random_vector_playouts"],
    "`greedy` playouts: the same": ["greedy_playouts", "greedy_vector_playouts"],
    "`ismcts` iterations from a first lead: bare, and with `batch=16`": ["iterations", "batched_iterations"],
    "halving iterations, and those of `adaptive`": ["halving_iterations", "adaptive_iterations"],
    "`pa.Search` iterations": ["stepwise_iterations"],
    "`champion` iterations at trick 6": ["champion_iterations"],
    "small network decisions: singly, and 64 at a time": ["network_decisions", "batched_network_decisions"],
    "large network decisions": ["large_network_decisions"],
}

if __name__ == "__main__":
    command = [sys.executable, "-m", "pinochle_ai", "bench", "--json", *sys.argv[1:]]
    rates = json.loads(subprocess.check_output(command))["per_second"]
    start_table("rates", "Work", "A second, on one thread")
    for title, names in ROWS.items():
        row(title, " and ".join(rounded(rates[name]) for name in names))
