"""The opponents that a person can choose by name. docs/tasks/table.md gives their strength."""

LEVELS = {
    "beginner": "ismcts:iterations=30,solver=off",
    "casual": "greedy",
    "club": "policy:solver=off",
    "expert": "network",
    "champion": "champion",
}

# The points that the reviewer finds each to lose at a choice, from `python experiments/levels.py`.
COSTS = {"beginner": 7.1, "casual": 3.0, "club": 1.5, "expert": 0.4, "champion": 0.0}


def level_like(cost: float) -> str:
    """The level whose choices cost the nearest to these points."""
    return min(COSTS, key=lambda level: abs(COSTS[level] - cost))


def spec_of(level_or_spec: str) -> str:
    return LEVELS.get(level_or_spec.strip().lower(), level_or_spec)


def level_of(spec: str) -> str | None:
    return next((level for level, known in LEVELS.items() if known == spec), None)
