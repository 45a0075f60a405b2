"""Whole numbers that users give, or leave to the machine."""

import operator
import os
from typing import Any


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value <= high:
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}; got {value!r}")
    return operator.index(value)


def seed_fields(seed: int) -> dict[str, Any]:
    """For JSON. Many readers round a number of more than 53 bits."""
    return {"seed": seed, "seed_text": str(seed)}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
