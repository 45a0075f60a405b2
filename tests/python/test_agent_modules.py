"""Each agent's own modules are its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PICK = "view.legal_actions()[helper.PICK]"
BOTS = {
    "at the top": f"import helper\nclass Bot:\n def act(self, view): return {PICK}",
    "in act": f"class Bot:\n def act(self, view):\n  import helper\n  return {PICK}",
    "in a helper's function": "from between import pick\nclass Bot:\n def act(self, view): return pick(view)",
    "from a bare folder": f"class Bot:\n def act(self, view):\n  from parts import helper\n  return {PICK}",
    "by name in __init__": (
        "import importlib\nclass Bot:\n"
        " def __init__(self): self.pick = importlib.import_module('helper').PICK\n"
        " def act(self, view): return view.legal_actions()[self.pick]"
    ),
    "by name in act": (
        "import importlib\nclass Bot:\n"
        " def act(self, view): return view.legal_actions()[importlib.import_module('helper').PICK]"
    ),
    "by its own path": (
        "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/lib')\nimport inner as helper\n"
        f"class Bot:\n def act(self, view): return {PICK}"
    ),
}
SCRIPT = """
import sys, pinochle_ai as pa
{first}
specs = [f"{{sys.argv[1]}}/{{folder}}/bot.py::Bot" for folder in "ab"]
view, agents = pa.Deal(1).view(0), [pa.agent(spec) for spec in specs]
legal = view.legal_actions()
assert [agent.act(view) for agent in agents * 2] == [legal[0], legal[-1]] * 2

class Nth:
    def __init__(self, n): self.n = n
    def act(self, view): return view.legal_actions()[self.n]

class Both:
    def __init__(self, agents): self.agents = agents
    def act(self, view): return self.agents[view.trick % 2].act(view)

def points(*field):
    results = pa.tournament(field, pairs=2, unit="deal", workers=1)
    assert not results.forfeits, results
    return results.pairings[0].points_per_deal

assert points(*specs) == points(*agents) == points(Nth(0), Nth(-1)) != 0
assert points(Both(agents), "random") == points(Both([Nth(0), Nth(-1)]), "random")
{last}
"""


@pytest.fixture
def run(tmp_path):
    def run(bot, script, place="."):
        for folder, pick in (("a", 0), ("b", -1)):
            texts = dict.fromkeys(
                ("helper.py", "parts/helper.py", "lib/inner.py"), f"PICK = {pick}\nclass Net: pass"
            )
            texts |= {"bot.py": bot, "between.py": f"def pick(view):\n import helper\n return {PICK}"}
            for name, text in texts.items():
                (file := tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text)
        Path(tmp_path, place, "study.py").write_text(script)
        command = [sys.executable, Path(place, "study.py"), tmp_path]
        finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=os.environ)
        assert (finished.returncode, finished.stderr) == (0, "")

    return run


@pytest.mark.parametrize(
    "how", [how if "act" in how else pytest.param(how, marks=pytest.mark.slow) for how in BOTS]
)
def test_two_agents_keep_their_own_helper_however_they_import_it(how, run):
    run(BOTS[how], SCRIPT.format(first="", last=""), "a" if len(how) % 2 else ".")


@pytest.mark.parametrize("first", ["import helper", ""])
def test_a_script_beside_one_keeps_its_own_too(first, run):
    run(BOTS["in act"], SCRIPT.format(first=first, last="import helper; assert helper.PICK == 0"), "a")


def test_a_lone_agents_objects_can_be_pickled_and_it_shadows_nothing_of_pythons(run, tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b/colorsys.py").write_text("raise SystemExit('shadowed')")
    bot = "import colorsys, helper\nclass Bot:\n act = id\n def __init__(self): self.net = helper.Net()"
    run(
        bot,
        "import pickle, pinochle_ai as pa\nbot = pa.agent('b/bot.py::Bot')\n"
        "assert type(pickle.loads(pickle.dumps(bot)).net) is type(bot.net)",
    )
