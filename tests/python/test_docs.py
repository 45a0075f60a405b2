"""Runs the manual's `python` blocks, each page as one script. A block marked `py` is not run."""

import re
import subprocess
import sys
import textwrap

import pytest
from engine_support import ROOT

BLOCK = re.compile(r"^( *)```python\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def script_of(text):
    """Each line keeps its number, so that a traceback points into the page."""
    script = ""
    for block in BLOCK.finditer(text):
        script += "\n" * (text.count("\n", 0, block.start(2)) - script.count("\n"))
        script += textwrap.dedent(block[2])
    return script


def test_blocks_are_found_on_their_own_lines():
    page = "Text\n```python\na = 1\n```\n```py\nb\n```\n- Item\n  ```python\n  c = a\n  ```\n"
    assert script_of(page) == "\n\na = 1\n\n\n\n\n\n\nc = a\n"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_a_pages_examples_run(page, tmp_path):
    text, script = page.read_text("utf-8"), tmp_path / f"{page.stem}_page.py"
    assert len(BLOCK.findall(text)) == text.count("```python")
    script.write_text(script_of(text), "utf-8")
    finished = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
