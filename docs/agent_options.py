"""An MkDocs hook, which lists each agent's options as the engine describes them."""

from pinochle_ai._engine import agent_catalogue


def on_page_markdown(markdown: str, **_: object) -> str:
    lines = []
    for name, summary, options in agent_catalogue():
        lines += [f"### `{name}`", "", f"{summary[0].upper()}{summary[1:]}.", ""]
        if options:
            lines += ["| Option | Default | Allowed | Meaning |", "| --- | --- | --- | --- |"]
            lines += [f"| `{option}` | {' | '.join(rest)} |" for option, *rest in options]
        lines.append("")
    return markdown.replace("<!-- agent options -->", "\n".join(lines))
