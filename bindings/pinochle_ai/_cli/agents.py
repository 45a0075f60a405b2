import click
from rich.console import Group
from rich.text import Text

from pinochle_ai._engine import Agent, agent_catalogue
from pinochle_ai._tournaments.reports import tables


@click.command("agents")
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """List the built-in agents, or the options of the agent NAME."""
    catalogue = {agent: (summary, options) for agent, summary, options in agent_catalogue()}
    if name is None:
        rows = tables.table("Agent", "Plays by", left=2)
        for agent, (summary, _) in catalogue.items():
            rows.add_row(tables.label(agent, Agent(agent, 0).cheats), Text(summary))
        tables.show(Group(rows, "`pinochle agents NAME` lists an agent's options."))
        return
    chosen = Agent(name, 0)
    summary, options = catalogue[chosen.name]
    rows = tables.table("Option", "Default", "Allowed", "Meaning", left=4)
    for option in options:
        rows.add_row(*map(Text, option))
    title = Text(f"{tables.label(chosen.name, chosen.cheats)}: {summary}")
    tables.show(Group(title, rows if options else "It has no options."))
