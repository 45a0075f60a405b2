"""Short searches on all cores. The engine releases the GIL, and each search has its own seed."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from pinochle_ai._common.numbers import cores
from pinochle_ai._engine import Agent

_NAME = "pinochle-analysis"
_LONGEST_MS = 1000

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def is_short(spec: str) -> bool:
    """Ctrl-C stops a search in the main thread only, so a long one has to stay there."""
    return bool(0 < Agent(spec, 0).options["ms"] <= _LONGEST_MS)


def in_threads(
    work: Callable[[_Item], _Result], items: Iterable[_Item], *, wanted: bool = True
) -> Iterator[_Result]:
    """As `map`. Work that is already in one of these threads starts no more."""
    if not wanted or threading.current_thread().name.startswith(_NAME):
        yield from map(work, items)
        return
    with ThreadPoolExecutor(cores(), _NAME) as pool:
        yield from pool.map(work, items)
