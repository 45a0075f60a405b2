"""How a Python agent says how much it has searched."""

from pinochle_ai._common.numbers import whole_number

_reported = [0, 0]  # moves and their iterations


def report_iterations(count: int) -> None:
    """Call it from your agent's `act`, once for each move that it searches, for a tournament to show."""
    iterations = whole_number("the iterations", count, 0, 10**12)
    _reported[0] += 1
    _reported[1] += iterations


def take_reports() -> tuple[int, int]:
    """The moves and their iterations since the last call."""
    moves, iterations = _reported
    _reported[:] = 0, 0
    return moves, iterations
