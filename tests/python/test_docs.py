"""Runs the manual's `python` blocks, each page as one script, and its `sh` blocks, with small budgets.

A block marked `py` is not run. One marked `bash` installs, waits or trains, and its flags are only checked.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from engine_support import ROOT
from manual import BLOCK, blocks_in, save_files, script_of

import pinochle_ai as pa
from pinochle_ai._cli import main

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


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


# Of two values for a flag, the later counts.
SMALL_BUDGETS = """
pinochle() {
  case $1 in
    tournament) set -- "$@" --pairs 2 --unit deal --workers 1 ;;
    sprt) set -- "$@" --pairs 2 --workers 1 ;;
    tune) set -- "$@" --trials 2 --pairs 2 --confirm-pairs 2 --workers 1 ;;
    review) set -- "$@" --agent champion:iterations=20 ;;
    bench) set -- "$@" --rounds 1 ;;
  esac
  command pinochle "$@"
}
"""


@pytest.fixture
def readers_folder(tmp_path):
    """With the files that the manual takes its reader to have."""
    for name in ("games.db", "second.db"):
        pa.tournament(
            ["greedy", "random"], pairs=2, seed=len(name), unit="deal", workers=1, db=tmp_path / name
        )
    assert (
        CliRunner()
        .invoke(main, ["export", f"{tmp_path}/games.db", "--to", f"{tmp_path}/games.jsonl"])
        .exit_code
        == 0
    )
    (tmp_path / "mybot").write_text(f"#!/bin/sh\nexec {sys.executable} {ROOT / 'examples/engine.py'}\n")
    (tmp_path / "mybot").chmod(0o755)
    return tmp_path


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks_in(page, "sh")], ids=lambda page: page.name
)
def test_a_pages_commands_run(page, readers_folder):
    save_files(page, readers_folder)
    finished = subprocess.run(
        ["bash", "-exc", SMALL_BUDGETS + blocks_in(page, "sh")],
        cwd=readers_folder,
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
        input="quit\n",
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_other_commands_have_flags_that_exist(page):
    assert not re.search("^pinochle ", blocks_in(page, ""), re.MULTILINE)
    for line in re.findall("^pinochle ([^>\n]+)", blocks_in(page, "bash"), re.MULTILINE):
        name, *words = shlex.split(line, comments=True)
        command = main if name.startswith("-") else main.get_command(click.Context(main), name)
        command.make_parser(click.Context(command)).parse_args(words)


RULES = re.findall(
    r"`(.*)` Choose `(.*)`, not `(.*)`\.", (ROOT / "docs/explanations/strategy.md").read_text("utf-8")
)


@pytest.mark.parametrize("number", range(10))
def test_the_example_of_each_rule_of_strategy_is_right(number):
    position, better, worse = RULES[number]
    assert pa.what_if(pa.parse_position(position), better, worse, worlds=600).gain_interval[0] > 0
