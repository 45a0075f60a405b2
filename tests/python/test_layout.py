"""Dependencies run one way, and only promised headers are public."""

import re
import subprocess

import pytest
from engine_support import ROOT

ROOMS = [
    "common",
    "solver",
    "networks",
    "rollouts",
    "belief",
    "fast",
    "agents",
    "analysis",
    "training",
    "arena",
]
PACKAGE = ROOT / "bindings/pinochle_ai"
PYTHON_FOLDERS = ["_common", "_agents", "_learning", "_storage", "_tournaments", "_analysis", "_training"]
PYTHON_FOLDERS += ["_exploit", "_bench", "_web", "_cli", "interop"]
TOURNAMENT_ROOMS = ["games", "statistics", "reports"]


def rooms_used(folder, pattern, naming):
    return {room for file in folder.rglob(pattern) for room in re.findall(naming, file.read_text("utf-8"))}


def test_a_room_of_the_search_uses_only_those_before_it():
    source = ROOT / "search/src"
    assert sorted(folder.name for folder in source.iterdir()) == sorted(ROOMS)
    for number, room in enumerate(ROOMS):
        assert rooms_used(source / room, "*.[ch]pp", r'#include "(\w+)/') <= {
            "pinochle",
            *ROOMS[: number + 1],
        }


def test_public_headers_need_only_public_headers():
    for library in ("core", "search"):
        assert rooms_used(ROOT / library / "include", "*.hpp", r'#include "(\w+)') == {"pinochle"}
    assert not rooms_used(ROOT / "core", "*.[ch]pp", r'#include "pinochle/(search)/')


def test_a_folder_of_the_package_uses_only_those_before_it():
    loose = {path.name for path in PACKAGE.glob("*.py*")}
    assert loose == {"__init__.py", "__main__.py", "stats.py", "_engine.py", "_engine.pyi"}
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == {*PYTHON_FOLDERS, "_native"}
    for number, folder in enumerate(PYTHON_FOLDERS):
        used = rooms_used(PACKAGE / folder, "*.py", r"(?:from|import) pinochle_ai(?:\.| import )(\w+)")
        assert used - {"_engine", "stats"} <= set(PYTHON_FOLDERS[: number + 1]), folder


def test_a_room_of_the_tournaments_uses_only_those_before_it():
    for number, room in enumerate(TOURNAMENT_ROOMS):
        folder = PACKAGE / "_tournaments" / room
        used = rooms_used(folder, "*.py", r"from pinochle_ai\._tournaments\.(\w+)")
        assert used & {*TOURNAMENT_ROOMS, "api"} <= set(TOURNAMENT_ROOMS[: number + 1]), room


def inline_copies(*libraries):
    symbols = subprocess.check_output(["nm", "--demangle", *libraries], text=True)
    return set(re.findall(r"^\w+ W ((?:\w+ )?pinochle::.*)$", symbols, re.MULTILINE))


@pytest.mark.slow
def test_the_order_of_linking_chooses_no_code_of_the_engine():
    folder = ROOT / "build/python/bindings"
    if not (folder / "libglue.a").exists():
        pytest.skip("this package was not built by ./dev")
    engine = inline_copies(*folder.glob("libpinochle_*.a"))
    assert engine
    # A destructor is the same for every instruction set.
    assert not {name for name in inline_copies(folder / "libglue.a") & engine if "::~" not in name}
