"""The opponents that a person can choose by name. docs/tasks/table.md gives their strength."""

LEVELS = {
    "beginner": "ismcts:iterations=30,solver=off",
    "casual": "greedy",
    "club": "policy:solver=off",
    "expert": "network",
    "champion": "champion",
}


def spec_of(level_or_spec: str) -> str:
    return LEVELS.get(level_or_spec.strip().lower(), level_or_spec)


def level_of(spec: str) -> str | None:
    return next((level for level, known in LEVELS.items() if known == spec), None)
