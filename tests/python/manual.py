"""The code on the manual's pages."""

import re
import textwrap
from pathlib import Path

BLOCK = re.compile(r"^( *)```python\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
ANY_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def script_of(text: str) -> str:
    """Each line keeps its number, so that a traceback points into the page."""
    script = ""
    for block in BLOCK.finditer(text):
        script += "\n" * (text.count("\n", 0, block.start(2)) - script.count("\n"))
        script += textwrap.dedent(block[2])
    return script


def blocks_in(page: Path, kind: str) -> str:
    return "".join(text for marked, text in ANY_BLOCK.findall(page.read_text("utf-8")) if marked == kind)


def save_files(page: Path, folder: Path) -> None:
    """A block whose first line is `# name.py` is a file that the reader is told to save."""
    for _, text in ANY_BLOCK.findall(page.read_text("utf-8")):
        if named := re.match(r"# (\w+\.py)\n", text):
            (folder / named[1]).write_text(text, "utf-8")
