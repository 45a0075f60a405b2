"""A run resumes with the same agents, and with no others."""

import dataclasses
import pickle
import shutil
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path

import numpy as np
import pytest
from tournament_support import DATA, cli, cli_json, deals, query, refusal

import pinochle_ai as pa
from pinochle_ai._engine import SHIPPED_WEIGHTS
from pinochle_ai._tournaments import resuming

pytestmark = pytest.mark.filterwarnings("error:.*does not repeat")
DIFFERS = "its agent mine now moves differently in pair"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(resuming, "_SECONDS", 1)
    monkeypatch.setattr(resuming, "_LEAST_SECONDS", 0)


@pytest.fixture(scope="module")
def other_weights(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "other.weights"
    cli("train", path, "--deals", 96, "--pairs", 2)
    return path


def play(agent, pairs=5, db="t.db", other="random", **settings):
    settings = {"unit": "deal", "workers": 1} | settings
    results = pa.tournament({"mine": agent, "other": other}, pairs=pairs, db=db, **settings)
    assert (results.forfeits, results.pairings[0].pairs) == ([], pairs)
    return results


def assert_refused(agent, cause, **settings):
    before = Path("t.db").read_bytes()
    with pytest.raises(ValueError, match=cause):
        play(agent, 99, **settings)
    assert Path("t.db").read_bytes() == before


def write(pick, top="", body=""):
    Path("mine.py").write_text(
        f"import os, random, time\n{top}\nclass A:\n {body}\n"
        f" def act(self, view):\n  legal = view.legal_actions()\n  return legal[({pick}) % len(legal)]"
    )
    return "mine.py::A"


@pytest.mark.parametrize(
    "pick",
    ["int(open('pi' + 'ck.txt').read())", "int(os.environ['PICK']) * ('run' in map(str, legal))"],
    ids=["a file read in act", "a variable that seldom matters"],
)
def test_a_change_that_no_checksum_covers_shows_in_the_moves(pick, monkeypatch):
    def choose(value):
        Path("pick.txt").write_text(value)
        monkeypatch.setenv("PICK", value)

    monkeypatch.setattr(resuming, "_SECONDS", 2)
    choose("0")
    play(agent := write(pick), 50)
    play(agent, 51)
    choose("-1")
    assert_refused(agent, DIFFERS)


def test_an_opponent_with_a_clock_hides_no_change():
    Path("pick.txt").write_text("0")
    play(agent := write("int(open('pick.txt').read())"), other="flat:ms=0.1")
    play(agent, 6, other="flat:ms=0.1")
    Path("pick.txt").write_text("1")
    assert_refused(agent, DIFFERS, other="flat:ms=0.1")


@pytest.mark.parametrize(
    ("top", "pick"),
    [
        ("own = random.SystemRandom()", "own.randrange(99)"),
        ("own = random.SystemRandom()", "own.random() < 0.02"),
        ("own = random.Random(1)", "own.randrange(99)"),
        ("", "random.Random(int(time.time())).randrange(99) + 1000 * view.trick"),
    ],
    ids=["entropy", "rare entropy", "a generator that outlives the game", "whole seconds"],
)
def test_an_agent_that_does_not_repeat_itself_resumes_and_is_named(top, pick, monkeypatch):
    monkeypatch.setattr(resuming, "_LEAST_SECONDS", 2)
    play(agent := write(pick, top), 20)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        play(agent, 21)
    assert "time" in pick or "mine does not repeat its moves" in str(said[0].message)
    assert_refused(write(f"{pick} + 1", top), "has changed")


@pytest.mark.parametrize("other", ["random", "mine.py::A"])
@pytest.mark.parametrize("unit", ["deal", pytest.param("match", marks=pytest.mark.slow)])
def test_act_batch_is_asked_about_the_same_games_together(other, unit):
    body = (
        "def finish(self, view): random.random()\n"
        " def act_batch(self, views): return [self.act(view) for view in views]"
    )
    Path("pick.txt").write_text("0")
    agent = write("random.randrange(99) + PICK", "PICK = int(open('pick.txt').read())", body)
    play(agent, 4, other=other, unit=unit)
    Path("pick.txt").write_text("1")
    assert_refused(agent, DIFFERS, other=other, unit=unit)
    Path("pick.txt").write_text("0")
    play(agent, 7, other=other, unit=unit)
    with pytest.warns(UserWarning, match="does not repeat"):  # the first four were in a smaller group
        play(agent, 7, other=other, unit=unit)


def test_a_slow_agent_is_asked_for_a_bounded_time():
    Path("pause.txt").write_text("0")
    play(agent := write("print(file=open('asked', 'a')) or time.sleep(float(open('pause.txt').read())) or 0"))
    Path("pause.txt").write_text("0.25")
    Path("asked").unlink()
    play(agent)
    assert 1 <= len(Path("asked").read_text()) <= 5


def holding(pick):
    class Holding:
        def __init__(self):
            self.table = np.array([pick])

        def act(self, view):
            return view.legal_actions()[self.table[0]]

    return Holding


@pytest.mark.parametrize("make", [holding, lambda pick: holding(pick)()], ids=["class", "object"])
def test_what_an_object_holds_shows_in_its_moves(make):
    play(make(0))
    play(make(0), 6)
    assert_refused(make(-1), DIFFERS)


def test_an_objects_options_are_compared_unless_it_says_to_ignore_them():
    @dataclasses.dataclass(slots=True)
    class Noted:
        depth: int
        inner: object
        note: str
        identity_ignores = ("note",)

        def act(self, view):
            return view.legal_actions()[0]

    play(Noted(1, pa.agent("flat:ms=1"), "first"), 1)
    play(Noted(1, pa.agent("flat:ms=1"), "second"), 2)
    assert_refused(Noted(2, pa.agent("flat:ms=1"), "first"), r"options\.depth is 1, not 2")
    assert_refused(Noted(1, pa.agent("flat:ms=2"), "first"), "inner.spec is")


def test_an_imported_classs_edited_attribute_plays_and_is_noticed(tmp_path, monkeypatch):
    Path("edited.py").write_text(
        "class A:\n pick = 0\n def act(self, view): return view.legal_actions()[self.pick]"
    )
    monkeypatch.syspath_prepend(tmp_path)
    import edited

    play(edited.A)
    edited.A.pick = -1
    assert_refused(edited.A, DIFFERS)
    play(edited.A, db="edited.db")
    play(holding(-1), db="right.db")
    assert deals("edited.db") == deals("right.db")


def test_an_unchanged_agent_is_the_same_in_a_new_process():
    script = textwrap.dedent("""
        import sys, time, pinochle_ai as pa
        class Agent:
            def __init__(self, parts): self.parts, self.began = parts, time.time()
            def act(self, view): return view.legal_actions()[0]
        agent = Agent([{"hearts", "spades", "clubs"}, lambda: 1, pa.agent("greedy")])
        results = pa.tournament([agent, "random"], pairs=int(sys.argv[1]), unit="deal", db="t.db")
        print(results.pairings[0].pairs)
    """)
    for pairs in (1, 2):
        Path("study.py").write_text("\n" * pairs + script)  # it may move about its file
        command = ["env", f"PYTHONHASHSEED={pairs}", sys.executable, "study.py", str(pairs)]
        finished = subprocess.run(command, capture_output=True, text=True)
        assert (finished.stdout, finished.stderr) == (f"{pairs}\n", "")


def test_declared_files_are_compared_with_their_folders_listing():
    Path("models").mkdir()
    for name in "12":
        Path("models", name).write_text(name)
    play(agent := write("0", body="uses_files = ['models/']"), 1)
    Path("models/3").touch()
    assert_refused(agent, "the file models/3 of its agent mine is new")
    Path("models/3").replace("models/2")
    assert_refused(agent, "the file models/2 of its agent mine has changed")
    Path("models/2").unlink()
    assert_refused(agent, "the number of files of its agent mine has changed")


def test_a_declared_folder_may_hold_the_runs_database_and_a_log_may_lie_elsewhere(tmp_path_factory):
    log = tmp_path_factory.mktemp("logs") / "moves.txt"
    agent = write(f"print(file=open('{log}', 'a')) or 0", body="uses_files = '.'")
    play(agent, 1)
    play(agent, 2)


@pytest.mark.parametrize("name", ["models/1", "models/2"])
def test_a_declared_folder_that_changes_during_a_run_stops_it(name):
    Path("models").mkdir()
    Path("models/1").touch()
    with pytest.raises(ValueError, match=f"{name}, which mine plays from, is not as it was"):
        play(write(f"open('{name}', 'a').write('0')", body="uses_files = 'models'"))
    assert deals("t.db") == []


@pytest.mark.parametrize(
    ("module", "statement"), [("far", "import far"), ("parts.far", "from parts import far")]
)
def test_a_module_beside_an_agent_is_part_of_its_source(module, statement):
    Path("near.py").write_text(f"def pick():\n {statement}\n return far.N")
    Path("parts").mkdir()
    (file := Path(module.replace(".", "/") + ".py")).write_text("N = 0")
    play(agent := write("near.pick()", "import near"), 1)
    file.write_text("N = 0  # as before")
    assert_refused(agent, f"the module {module} of its agent mine has changed")


@pytest.mark.parametrize("kind", ["built-in", "file"])
def test_changed_weights_are_another_agent_however_they_are_wrapped(kind, other_weights):
    spec = "policy:weights=mine.weights"
    Path("mine.py").write_text(f"import pinochle_ai as pa\nclass A:\n act = pa.agent({spec!r}, 1).act")
    shutil.copy(SHIPPED_WEIGHTS, "mine.weights")
    play(agent := spec if kind == "built-in" else "mine.py::A")
    play(agent, 6)
    shutil.copy(other_weights, "mine.weights")
    assert_refused(agent, "holds another tournament")


def test_a_run_that_was_stored_with_fingerprints_resumes_by_its_moves():
    shutil.copytree(DATA / "declaring", ".", dirs_exist_ok=True)
    script = (
        "import sys, declaring, pinochle_ai as pa\n"
        "agents = {'file': 'declaring.py::Declaring', 'object': declaring.Declaring(3), 'chance': 'random'}\n"
        "pa.tournament(agents, pairs=3, unit='deal', workers=1, db=sys.argv[1])"
    )

    def complaint(db):
        return subprocess.run([sys.executable, "-c", script, db], capture_output=True, text=True).stderr

    Path("undeclared.txt").write_text("0")
    assert "its agent file now moves differently" in complaint("fingerprints-v2.db")
    Path("undeclared.txt").write_text("-1")
    assert complaint("fingerprints-v2.db") == complaint("unbroken.db") == ""
    assert deals("fingerprints-v2.db") == deals("unbroken.db")


def test_a_tuning_checks_its_agents_moves_too():
    Path("pick.txt").write_text("0")
    agent = write("self.k + int(open('pick.txt').read())", body="def __init__(self, k=0): self.k = k")
    command = ("tune", agent, "--vary", "k=0/1", "--against", "random", "--pairs", 5, "--confirm-pairs", 1)
    command += ("--trials", 1, "--workers", 1, "--db", "t.db")
    assert cli_json(*command) == cli_json(*command)
    Path("pick.txt").write_text("1")
    assert "now moves differently" in refusal(*command)
    query("t.db", "UPDATE sample SET pairs = '[7]'")
    assert "damaged" in refusal(*command)


def test_an_agents_pickle_notices_changed_weights(other_weights):
    shutil.copy(SHIPPED_WEIGHTS, "mine.weights")
    pickled = pickle.dumps(pa.agent("policy:weights=mine.weights"))
    assert pickle.loads(pickled).options["checksum"] == pa.agent("policy").options["checksum"]
    shutil.copy(other_weights, "mine.weights")
    with pytest.raises(ValueError, match="weights"):
        pickle.loads(pickled)


READS = "class A:\n def act(self, view): return view.legal_actions()[int(open(self.model).read())]\n "
TAKES_A_MODEL = "def __init__(self, model): self.model = model"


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


class Wrapper:
    def __init__(self):
        self.inner = pa.agent("random")

    def act(self, view):
        return self.inner.act(view)


def test_an_object_that_holds_an_unseeded_agent_has_entropy_of_its_own():
    play(Wrapper(), 3)
    with pytest.warns(UserWarning, match="does not repeat"):
        play(Wrapper(), 4)
