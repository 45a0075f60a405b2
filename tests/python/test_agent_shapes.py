"""Functions, files with one agent, folders of them, and agents that cannot start."""

import json
import subprocess
from functools import partial

import pytest
from tournament_support import PINOCHLE, cli_json, deals, query, refusal

import pinochle_ai as pa

FIRST = "def act(view):\n    return view.legal_actions()[0]\n"
LAST = FIRST.replace("[0]", "[-1]")
QUICK = {"pairs": 2, "unit": "deal", "workers": 1}


def nth(view, place=0):
    return view.legal_actions()[place]


class Last:
    def act(self, view):
        return view.legal_actions()[-1]


def test_a_function_plays_as_the_class_that_does_the_same(tmp_path):
    agents = [Last, partial(nth, place=-1), lambda view: view.legal_actions()[-1], nth]
    for number, agent in enumerate(agents):
        results = pa.tournament([agent, "random"], db=tmp_path / str(number), **QUICK)
        assert not results.forfeits
    assert results.pairings[0].a == "nth"
    as_class, as_partial, as_lambda, other = (deals(tmp_path / str(number)) for number in range(4))
    assert as_class == as_partial == as_lambda != other


@pytest.mark.parametrize(
    "source",
    [
        LAST,
        LAST.replace("act(", "choose(") + "def helper(cards): pass",
        LAST + "def helper(view): pass",
        LAST.replace("act(", "choose(") + "def _helper(view): pass",
        "from pinochle_ai import Agent\ndef act(view): pass\n"
        "class Mine:\n    def act(self, view): return view.legal_actions()[-1]",
    ],
)
def test_a_files_only_agent_needs_no_name(source, tmp_path):
    (tmp_path / "mine.py").write_text(source)
    view = pa.Deal(1).view(0)
    assert pa.agent(f"{tmp_path}/mine.py").act(view) == view.legal_actions()[-1]


@pytest.mark.parametrize(
    ("source", "said"),
    [("def a(view): pass\ndef b(view): pass", r"several agents \(a, b\).*mine.py::b"), ("x = 1", "no agent")],
)
def test_a_file_without_exactly_one_agent_says_so(source, said, tmp_path):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(ValueError, match=said):
        pa.agent(f"{tmp_path}/mine.py")


def test_options_are_keywords_too(tmp_path):
    made = pa.agent("ismcts:iterations=5,expand=3", seed=1, root="halving", iterations=70, solver=False)
    assert made.options == pa.agent("ismcts:iterations=70,expand=3,root=halving,solver=off").options
    (tmp_path / "mine.py").write_text("def act(view, place=0):\n    return view.legal_actions()[place]")
    view = pa.Deal(1).view(0)
    assert pa.agent(f"{tmp_path}/mine.py:place=1", place=2).act(view) == view.legal_actions()[2]
    with pytest.raises(ValueError, match="iterations"):
        pa.agent("ismcts", iteration=5)
    with pytest.raises(ValueError, match="further options"):
        pa.agent("ismcts", root="halving,depth=1")


@pytest.fixture
def bots(tmp_path):
    folder = tmp_path / "bots"
    folder.mkdir()
    files = {"b.py": FIRST, "c.py": LAST, "a.py": "def act(view)", "d.py": "import absent", "_shared.py": ""}
    for name, source in (files | {"notes.txt": "", "._b.py": "\0"}).items():
        (folder / name).write_text(source)
    return folder


def test_every_bot_that_cannot_start_is_named(bots):
    said = refusal("tournament", bots, "--unit", "deal")
    assert [word for word in ("a.py, line 1", "absent", "--skip-broken") if word not in said] == []


def test_the_others_play_on_without_them(bots):
    command = [*PINOCHLE, "tournament", bots, "--skip-broken", "--unit=deal", "--pairs=1", "--json"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    found = json.loads(finished.stdout)
    assert ([agent["name"] for agent in found["agents"]], list(found["skipped"])) == (["b", "c"], ["a", "d"])
    assert finished.stderr.count("The others play without it") == 2


@pytest.mark.filterwarnings("ignore:.*The others play without it")
def test_a_mended_bot_extends_the_run(bots, tmp_path):
    db = tmp_path / "class.db"
    pa.tournament([bots], skip_broken=True, db=db, **QUICK)
    before = deals(db)
    (bots / "a.py").write_text(FIRST)
    results = pa.tournament([bots], skip_broken=True, db=db, **QUICK)
    assert [(one.a, one.b) for one in results.pairings] == [("b", "c"), ("b", "a"), ("c", "a")]
    assert (deals(db)[:4], query(db, "SELECT count(*) FROM pairs")) == (before, [(6,)])
    assert "absent" in str(results)


def test_too_few_that_start_are_refused(bots):
    (bots / "c.py").unlink()
    assert "no games to play" in refusal("tournament", bots, "--skip-broken")


def test_a_folder_without_bots_is_refused(tmp_path):
    assert tmp_path.name in refusal("tournament", tmp_path, "random")


def test_a_folder_never_hides_a_built_in_agent(bots, monkeypatch):
    monkeypatch.chdir(bots.rename(bots.with_name("greedy")).parent)
    found = cli_json("tournament", "greedy", "random", "--unit=deal", "--pairs=1", "--workers=1")
    assert [agent["name"] for agent in found["agents"]] == ["greedy", "random"]
