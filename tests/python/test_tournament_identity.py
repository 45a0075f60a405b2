"""A run resumes with the same agents, and with no others."""

import dataclasses
import functools
import pickle
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from tournament_support import cli, cli_json, deals, refusal

import pinochle_ai as pa
from pinochle_ai._engine import SHIPPED_WEIGHTS

QUICK = {"unit": "deal", "workers": 1}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def other_weights(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "other.weights"
    cli("train", path, "--deals", 96, "--pairs", 2)
    return path


def play(agent, pairs=1, db="t.db"):
    results = pa.tournament({"mine": agent, "other": "random"}, pairs=pairs, db=db, **QUICK)
    assert results.forfeits == []
    return results


def slotted(pick):
    @dataclasses.dataclass(slots=True)
    class Slotted:
        pick: int

        def act(self, view):
            return view.legal_actions()[self.pick]

    return Slotted(pick)


def with_class_attribute(pick):
    class Edited:
        def act(self, view):
            return view.legal_actions()[self.pick]

    Edited.pick = pick
    return Edited


def with_a_global(pick):
    names = {"__name__": "__main__", "PICK": pick}
    exec("class A:\n def act(self, view): return view.legal_actions()[PICK]", names)
    return names["A"]


def by_value(make):
    """As in a script or a notebook, where no worker can import the class."""

    class Calls:
        def __init__(self, pick):
            self.choose = make(pick)

        def act(self, view):
            return view.legal_actions()[self.choose()]

    return Calls


@pytest.mark.parametrize(
    "make",
    [
        slotted,
        with_class_attribute,
        with_a_global,
        by_value(lambda pick: lambda: pick),
        by_value(lambda pick: (lambda: -1) if pick else (lambda: 0)),
        by_value(lambda pick: lambda default=pick: default),
        by_value(lambda pick: functools.partial(int, pick)),
        by_value(lambda pick: np.array([pick]).sum),
    ],
)
def test_a_difference_anywhere_in_an_object_is_another_agent(make):
    play(make(0))
    assert play(make(0), pairs=2).pairings[0].pairs == 2
    with pytest.raises(ValueError, match="of its agent mine has changed"):
        play(make(-1), pairs=3)


def test_an_imported_classs_edited_attribute_plays_and_is_noticed(tmp_path, monkeypatch):
    Path("edited.py").write_text(
        "class A:\n pick = 0\n def act(self, view): return view.legal_actions()[self.pick]"
    )
    monkeypatch.syspath_prepend(tmp_path)
    import edited

    play(edited.A)
    edited.A.pick = -1
    with pytest.raises(ValueError, match="has changed"):
        play(edited.A)
    play(edited.A, db="edited.db")
    play(with_class_attribute(-1), db="right.db")
    assert deals("edited.db") == deals("right.db") != deals("t.db")


def test_an_unchanged_agent_is_the_same_in_a_new_process():
    script = textwrap.dedent("""
        import dataclasses, enum, re, sys, numpy, pinochle_ai as pa
        SUITS = {"hearts", "spades", "clubs", "diamonds"}
        class Mood(enum.Enum):
            BOLD = 1
        @dataclasses.dataclass
        class Agent:
            parts: list
            @property
            def first(self): return 0
            def act(self, view):
                return view.legal_actions()[0 if "clubs" in SUITS or view in {"a", "b"} else 1]
        parts = [{frozenset(SUITS), ("a", 1)}, lambda: SUITS, Mood.BOLD, re.compile("a"), numpy.eye(2)]
        agent = Agent([*parts, pa.agent("greedy"), pa.Rules("classic"), numpy.random.default_rng(1)])
        results = pa.tournament([agent, "random"], pairs=int(sys.argv[1]), unit="deal", db="t.db")
        print(results.pairings[0].pairs)
    """)
    for pairs in (1, 2, 3):
        Path("study.py").write_text("\n" * pairs + script)  # it may move about its file
        command = ["env", f"PYTHONHASHSEED={pairs}", sys.executable, "study.py", str(pairs)]
        finished = subprocess.run(command, capture_output=True, text=True)
        assert finished.stdout == f"{pairs}\n", finished.stderr


READS = "class A:\n def act(self, view): return view.legal_actions()[int(open(self.model).read())]\n "
TAKES_A_MODEL = "def __init__(self, model): self.model = model"


@pytest.mark.parametrize(
    ("body", "options"),
    [
        (TAKES_A_MODEL, ":model=pick.txt"),
        ("def __init__(self, model='pick.txt'): self.model = model", ""),
        ("model = 'pick.txt'", ""),
        ("uses_files = ['pick.txt']\n model = property(lambda self: 'pick' + '.txt')", ""),
    ],
)
def test_a_changed_model_file_is_another_agent(body, options):
    Path("mine.py").write_text(READS + body)
    Path("pick.txt").write_text("0")
    play(f"mine.py::A{options}")
    play(f"mine.py::A{options}", pairs=2)
    Path("pick.txt").write_text("-1")
    with pytest.raises(ValueError, match=r"the file pick\.txt of its agent mine has changed"):
        play(f"mine.py::A{options}", pairs=3)


@pytest.mark.parametrize(
    ("top", "pick"),
    [("N = int(open('pi' + 'ck.txt').read())", "N"), ("MODEL = 'pick.txt'", "int(open(MODEL).read())")],
)
def test_a_file_that_its_module_reads_or_names_is_part_of_an_agent(top, pick):
    Path("mine.py").write_text(f"{top}\nclass A:\n def act(self, view): return view.legal_actions()[{pick}]")
    Path("pick.txt").write_text("0")
    play("mine.py::A")
    Path("pick.txt").write_text("-1")
    with pytest.raises(ValueError, match=r"the file pick\.txt of its agent mine has changed"):
        play("mine.py::A", pairs=2)


@pytest.mark.parametrize(
    ("module", "statement"), [("far", "import far"), ("parts.far", "from parts import far")]
)
def test_a_changed_module_beside_an_agent_is_another_agent(module, statement):
    Path("mine.py").write_text(
        f"class A:\n def act(self, view): {statement}; return view.legal_actions()[far.N]"
    )
    Path("parts").mkdir()
    Path("parts/__init__.py").touch()
    file = Path(module.replace(".", "/") + ".py")
    file.write_text("N = 0")
    play("mine.py::A")
    file.write_text("N = -1")
    with pytest.raises(ValueError, match=f"the module {module} of its agent mine has changed"):
        play("mine.py::A")


@pytest.mark.parametrize("ignored", ["started", "notes.txt"])
def test_what_an_agent_says_to_ignore_may_change(ignored):
    class Noted:
        identity_ignores = (ignored,)

        def __init__(self, started):
            self.started, self.notes = started, "notes.txt"

        def act(self, view):
            return view.legal_actions()[0]

    def changed(what):
        Path("notes.txt").write_text(str(what == "notes.txt"))
        return Noted(what == "started")

    play(changed(None))
    assert play(changed(ignored), pairs=2).pairings[0].pairs == 2
    with pytest.raises(ValueError, match="has changed"):
        play(changed("started" if ignored == "notes.txt" else "notes.txt"), pairs=3)


def test_a_log_that_an_option_names_is_no_part_of_an_agent():
    Path("mine.py").write_text(
        "class A:\n def __init__(self, log): self.log = log\n"
        " def act(self, view): print(file=open(self.log, 'a')); return view.legal_actions()[0]"
    )
    for pairs in (1, 2, 3):
        assert play("mine.py::A:log=moves.txt", pairs).pairings[0].pairs == pairs


def test_a_file_that_changes_during_a_run_stops_it():
    Path("mine.py").write_text(
        "class A:\n uses_files = 'pick.txt'\n"
        " def act(self, view): open('pick.txt', 'a').write('0'); return view.legal_actions()[0]"
    )
    Path("pick.txt").write_text("0")
    with pytest.raises(ValueError, match="has changed or gone since the run began"):
        play("mine.py::A")
    assert deals("t.db") == []


@pytest.mark.parametrize("kind", ["built-in", "object", "file"])
def test_changed_weights_are_another_agent_however_they_are_wrapped(kind, other_weights):
    spec = "policy:weights=mine.weights"
    Path("mine.py").write_text(
        "import pinochle_ai as pa\nclass A:\n"
        f" def __init__(self): self.act = pa.agent({spec!r}, 1).act\n act = id"
    )

    class Wraps:
        def __init__(self):
            self.inner = pa.agent(spec)

        def act(self, view):
            return self.inner.act(view)

    make = {"built-in": lambda: spec, "object": Wraps, "file": lambda: "mine.py::A"}[kind]
    shutil.copy(SHIPPED_WEIGHTS, "mine.weights")
    play(make())
    play(make(), pairs=2)
    shutil.copy(other_weights, "mine.weights")
    with pytest.raises(ValueError, match="holds another tournament"):
        play(make(), pairs=3)


def test_an_agents_pickle_notices_changed_weights(other_weights):
    shutil.copy(SHIPPED_WEIGHTS, "mine.weights")
    pickled = pickle.dumps(pa.agent("policy:weights=mine.weights"))
    assert pickle.loads(pickled).options["checksum"] == pa.agent("policy").options["checksum"]
    shutil.copy(other_weights, "mine.weights")
    with pytest.raises(ValueError, match="weights"):
        pickle.loads(pickled)


@pytest.mark.parametrize("path", ["mine.weights", "~/mine.weights"])
def test_a_configs_paths_never_lead_to_a_namesake_in_the_working_directory(
    path, other_weights, tmp_path, monkeypatch
):
    study = tmp_path / "study"
    study.mkdir()
    monkeypatch.setenv("HOME", str(study))
    shutil.copy(other_weights, study / "mine.weights")
    shutil.copy(SHIPPED_WEIGHTS, "mine.weights")
    (study / "pick.txt").write_text("0")
    Path("pick.txt").write_text("junk")
    (study / "mine.py").write_text(READS + TAKES_A_MODEL)
    agents = [
        f"policy:weights={path}",
        path.replace("mine.weights", "mine.py::A:model=") + path.replace("mine.weights", "pick.txt"),
    ]
    (study / "t.toml").write_text(f"pairs = 1\nunit = 'deal'\nagents = {agents}")
    found = cli_json("tournament", "--config", study / "t.toml")
    assert (
        found["agents"][0]["options"]["checksum"]
        == pa.agent(f"policy:weights={other_weights}").options["checksum"]
    )
    assert found["forfeits"] == []
    (study / "mine.weights").unlink()
    assert str(study / "mine.weights") in refusal("tournament", "--config", study / "t.toml")


def test_a_study_resumes_after_its_folder_has_moved(other_weights):
    Path("old").mkdir()
    shutil.copy(other_weights, "old/mine.weights")
    Path("old/t.toml").write_text(
        "db = 't.db'\nunit = 'deal'\nagents = ['policy:weights=mine.weights', 'random']"
    )
    cli("tournament", "--config", "old/t.toml", "--pairs", 1)
    Path("old").rename("new")
    assert cli_json("tournament", "--config", "new/t.toml", "--pairs", 2)["pairings"][0]["pairs"] == 2
