"""What the commands have in common."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from pinochle_ai._storage.configs import UNITS

_F = TypeVar("_F", bound=Callable[..., Any])


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 (shells leave --db=~/x alone)


FILE = _File(dir_okay=False, path_type=Path)

anchor = click.option("--anchor", metavar="AGENT", help="The agent rated 0.  [default: usually the last]")


def _scores(value: str | list[int]) -> list[int]:
    if not isinstance(value, str):
        return value
    if not (found := re.fullmatch(r"\s*(\d+)\s*[-,: ]\s*(\d+)\s*", value)):
        raise ValueError(f"{value!r} is not two scores such as 900,850")
    return [int(score) for score in found.groups()]


luck = click.option("--luck", is_flag=True, help="Also show the points a deal with the luck taken out.")


def playing(*, unit: str = "match") -> Callable[[_F], _F]:
    options = [
        click.option(
            "--unit", type=click.Choice(UNITS, case_sensitive=False), default=unit, help="What a game is."
        ),
        click.option("--rules", metavar="SPEC", default="standard", help="Such as classic:target=1500."),
        click.option("--scores", metavar="A,B", type=_scores, default="0,0", help="Starting scores by seat."),
        click.option("--seed", default=0, help="Decides the decks and the agents' seeds."),
        luck,
        click.option(
            "--timeout", default=30.0, help="Seconds that a Python agent or an engine has for an action."
        ),
        click.option("--db", type=FILE, help="SQLite file to store in, resume or extend."),
        click.option("--workers", type=int, help="Processes to play in.  [default: one a core]"),
        click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask scheduler's workers."),
        click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of tables."),
    ]

    def decorate(command: _F) -> _F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def page_name(to: Path) -> Path:
    if to.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"the page's name must end in .html; got {to}")
    return to


def print_json(value: dict[str, Any]) -> None:
    click.echo(json.dumps(value, allow_nan=False))


@contextmanager
def resumable(db: Path | None, option: str = "--db FILE") -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        interrupt.add_note("The same command resumes." if db else f"With {option}, a run can be resumed.")
        raise
