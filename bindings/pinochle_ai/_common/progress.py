"""Progress on standard error: a bar where someone can watch it, and otherwise a line now and then."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from pinochle_ai._common.text import say

# Told how many are done, how many there are in all, and the number of workers.
Progress = Callable[[int, int, int], None]

# The gaps double, so that a log shows life soon and a week's run does not fill it.
_SECONDS_TO_THE_FIRST_LINE = 10
_MOST_SECONDS_BETWEEN_LINES = 300


@contextmanager
def progress_bar(
    unit: str = "pairs", note: Callable[[], str] = str, *, shown: bool = True
) -> Iterator[Progress]:
    if not shown:
        yield lambda *_: None
        return
    from rich import progress  # which workers have no use for
    from rich.console import Console

    console = Console(stderr=True)
    if not (console.is_terminal or console.is_jupyter):
        yield _lines(unit, note)
        return
    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(unit, total=None)
        yield lambda done, total, _: bar.update(
            task, completed=done, total=total, description=f"{unit} {note()}".strip()
        )


def _lines(unit: str, note: Callable[[], str]) -> Progress:
    start, due = time.monotonic(), float(_SECONDS_TO_THE_FIRST_LINE)

    def update(done: int, total: int, workers: int) -> None:
        nonlocal due
        if (elapsed := time.monotonic() - start) >= due:
            due = elapsed + min(elapsed, _MOST_SECONDS_BETWEEN_LINES)
            clock = timedelta(seconds=round(elapsed))
            say(f"{done:,} of {total:,} {unit} after {clock}, workers: {workers} {note()}".strip())

    return update
