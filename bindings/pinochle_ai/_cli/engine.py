import click

from pinochle_ai._agents.process import SECONDS_TO_START
from pinochle_ai._agents.serving import serve
from pinochle_ai._common.text import printable, say
from pinochle_ai._tournaments.engine_check import findings


@click.command("engine")
@click.argument("spec", required=False)
@click.option("--check", metavar="CMD", help="Test this command as an engine, and explain each failure.")
@click.option("--timeout", default=5.0, type=click.FloatRange(0, 86_400, min_open=True), help="For --check.")
@click.pass_context
def command(context: click.Context, spec: str | None, check: str | None, timeout: float) -> None:
    """Play the agent SPEC as an engine, by JSON lines on standard input and output.

    A tournament takes it, or any other engine, as "engine:cmd=pinochle engine SPEC".
    """
    if spec is not None and check is None:
        serve(spec)
        return
    if spec is not None or check is None:
        raise click.UsageError("give either SPEC or --check CMD")
    say(f"Starting it. It has {SECONDS_TO_START + timeout:g} s to answer hello.")
    failed = False
    for claim, faults in findings(check, timeout):
        click.echo(f"{'FAILED' if faults else 'ok':6} {claim}")
        click.echo("".join(f"       {printable(line)}\n" for line in faults), nl=False)
        failed |= bool(faults)
    context.exit(failed)
