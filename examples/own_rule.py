"""A selection rule of your own, compiled by Numba, in a search that runs at native speed."""

import math

import numba

import pinochle_ai as pa


def ucb_v(
    mean: float, visits: float, availability: float, log_n: float, prior: float, variance: float
) -> float:
    """Explores an action by the spread of its own results, after Audibert, Munos and Szepesvari (2009)."""
    share = log_n / visits
    return mean + math.sqrt(2 * variance * share) + 100 * share  # all in points


def main() -> None:
    view = pa.Deal(seed=7).view(0)
    compiled = numba.cfunc("f8(f8, f8, f8, f8, f8, f8)")(ucb_v)
    for name, search in {
        "UCB1": pa.Search(view, seed=1),
        "UCB-V": pa.Search(view, seed=1, selection=compiled),
    }.items():
        for _ in range(200):
            leaves = search.select(256)
            search.backup(leaves.rollout("random"))
        found, [line] = search.analysis(), search.tree().variations()
        print(f"{name} leads {found.best}, and expects", *line)
        print(f"  {found.actions[0].visits:,} of {found.iterations:,} visits, in {found.seconds:.3f} s")


if __name__ == "__main__":
    main()
