"""The `pinochle` command. Each subcommand is the `command` of the module with its name."""

import difflib
import importlib
import warnings
from typing import Any

import click

from pinochle_ai._common.text import printable, say

# Listed here so that --help imports none of them.
_COMMANDS = {
    "tournament": "Play mirrored pairs of games between agents.",
    "sprt": "Play two agents until a sequential test decides.",
    "tune": "Search an agent's options, and confirm the winner.",
    "report": "Write a page, tables or a figure about tournaments.",
    "export": "Write a tournament's deals as JSON Lines, CSV or Parquet.",
    "exploit": "Find how much an agent can be made to lose, at least.",
    "train": "Train the networks by self-play.",
    "analyse": "Rank the actions of a typed position, or of a stored deal's moment.",
    "replay": "Print stored deals, or write a page to step through.",
    "review": "Find the mistakes in stored deals, and what each cost.",
    "play": "Play a match against an agent, with hints.",
    "serve": "Play, record and explore games in a browser.",
    "engine": "Play an agent as an engine, or check someone's engine.",
    "agents": "List the built-in agents and their options.",
    "bench": "Measure this build's speed.",
}


def _show_warning(message: object, *where: object, **more: object) -> None:
    say(f"Warning: {message}")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            nearest = difflib.get_close_matches(args[0].lower(), _COMMANDS, 1)
            ctx.fail(f"No such command {args[0]!r}." + "".join(f" Did you mean {one!r}?" for one in nearest))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except (click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt as interrupt:
            click.echo(" ".join(["Interrupted.", *getattr(interrupt, "__notes__", [])]), err=True)
            ctx.exit(130)
        except MemoryError:
            raise click.ClickException(
                "out of memory: try fewer workers, or a search with less `memory`"
            ) from None
        except (ValueError, OSError, ImportError, RuntimeError) as error:
            raise click.ClickException("\n".join(map(printable, str(error).split("\n")))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="pinochle-ai")
def main() -> None:
    """Two-handed Pinochle for AI research."""
