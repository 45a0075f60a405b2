"""Users' own agents."""

import json
import subprocess
import sys
import threading

import pytest
import user_agents
from tournament_support import PINOCHLE, cli, deals, query, refusal, running, user, wait_until

import pinochle_ai as pa


@pytest.mark.parametrize("unit", ["match", "deal"])
def test_games_refereed_in_python_equal_those_played_in_cpp(unit, tmp_path):
    for name, agent in (("python", user("Wrapper:inner=random")), ("cpp", "random")):
        pa.tournament([agent, "oracle:iterations=5"], pairs=3, unit=unit, db=tmp_path / name)
    assert deals(tmp_path / "python") == deals(tmp_path / "cpp") != []


def test_a_users_random_agent_plays_the_same_on_any_number_of_workers(tmp_path):
    for workers in (1, 2):
        db = tmp_path / str(workers)
        results = pa.tournament([user("Dice"), "greedy"], pairs=12, unit="deal", workers=workers, db=db)
        assert not results.forfeits
    assert deals(tmp_path / "1") == deals(tmp_path / "2")


def test_classes_and_objects_enter():
    class Nth:
        def __init__(self, n=0):
            self.n = n

        def act(self, view):
            return int(view.legal_actions()[self.n])

    results = pa.tournament([Nth, Nth(0), Nth(-1)], pairs=2, unit="deal", workers=1)
    same, different, _ = results.pairings
    assert (same.a, same.b, same.points_per_deal) == ("Nth", "Nth#2", 0)
    assert different.points_per_deal != 0
    assert results.to_dict()["agents"][2]["options"] == {"n": -1}


def test_an_object_made_from_a_file_enters():
    results = pa.tournament([pa.agent(user("Lowest")), "random"], pairs=1, unit="deal", workers=1)
    assert (results.pairings[0].deals, results.forfeits) == (2, [])


def test_a_scripts_class_enters_from_a_spawned_process(tmp_path):
    script = tmp_path / "study.py"
    script.write_text(
        "import multiprocessing, pinochle_ai as pa\n"
        "class First:\n"
        "    def act(self, view): return view.legal_actions()[0]\n"
        "def play(): print(pa.tournament([First, 'random'], pairs=1, unit='deal').pairings[0].deals)\n"
        "if __name__ == '__main__': multiprocessing.get_context('spawn').Process(target=play).start()\n"
    )
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "2\n"


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "study.py"
    script.write_text(
        "import pinochle_ai as pa\n"
        "class First:\n"
        "    def act(self, view): return view.legal_actions()[0]\n"
        "print(pa.tournament([First, 'random'], pairs=2, unit='deal').pairings[0].deals)\n"
    )
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "4\n"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise", "raised ZeroDivisionError: division by zero (user_agents.py, line "),
        ("exit", "raised SystemExit: 2"),
        ("die", "ended its process (exit status 3)"),
        ("signal", "ended its process (signal 9)"),
        ("sleep", "gave no answer within 0.5 s"),
        ("spin", "gave no answer within 0.5 s"),
        ("illegal", "played the illegal action double-aces"),
        ("nothing", "returned None, which is no action"),
    ],
)
def test_a_fault_forfeits_that_game_and_the_tournament_goes_on(fault, reason, tmp_path):
    db, timeout = tmp_path / "t.db", 0.5 if "answer" in reason else 30
    agents = {"lowest": user("Lowest"), "faulty": user(f"Faulty:fault={fault}")}
    results = pa.tournament(agents, pairs=2, unit="deal", timeout=timeout, db=db)
    assert reason in str(results)
    assert {forfeit.agent for forfeit in results.forfeits} == {"faulty"}
    assert query(db, "SELECT pair, game, seat FROM forfeits") == [(0, 1, 0), (1, 1, 0)]
    assert [deal[1:3] for deal in deals(db)] == [(0, 0), (1, 0)]
    assert results.pairings[0].counts[:2] == (0, 0)
    assert results.pairings[0].forfeited == (0, 2)
    assert results.pairings[0].points_per_deal > 500
    [(deck, actions, stored_reason), _] = query(db, "SELECT deck, actions, reason FROM forfeits")
    deal = pa.Deal(deck=deck)
    for action in actions.split():
        deal.apply(action)
    assert (deal.player, deal.view(0).trick) == (0, 3)
    assert stored_reason.startswith(reason)


def test_an_agents_printing_stays_out_of_the_json():
    command = [*PINOCHLE, "tournament", user("Chatty"), "random", "--pairs", "1", "--unit", "deal", "--json"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(finished.stdout)["pairings"][0]["pairs"] == 1
    assert "thinking" in finished.stderr


def test_networks_under_other_rules_are_mentioned_once():
    agents = ["policy:weights=standard-1", "policy:solver=off,weights=standard-1", user("Lowest")]
    options = ["--rules", "classic", "--unit", "deal", "--pairs", "2", "--workers", "2"]
    finished = subprocess.run(
        [*PINOCHLE, "tournament", *agents, *options], capture_output=True, text=True, check=True
    )
    [line] = finished.stderr.splitlines()
    assert line.startswith("Warning: the networks were trained for the rules standard, not classic")


@pytest.mark.parametrize(
    ("source", "spec", "named"),
    [
        ("class A:\n  def act(self, view): pass", "B", "those it has: A"),
        ("class A:\n  def act(self, view): pass", "A:depth=2", "depth"),
        ("class A: pass", "A", "act(view)"),
        ("\nclass A", "A", "mine.py, line 2"),
        ("import not_installed", "A", "not_installed"),
        ("import os; os._exit(4)", "A", "exit status 4"),
    ],
)
def test_an_agent_that_cannot_start_is_refused_before_any_game(source, spec, named, tmp_path):
    (tmp_path / "mine.py").write_text(source)
    assert named in refusal("tournament", f"{tmp_path}/mine.py::{spec}", "random", "--db", tmp_path / "t.db")
    assert not (tmp_path / "t.db").exists()


def test_things_that_are_no_agents_are_refused():
    with pytest.raises(TypeError, match=r"act\(view\)"):
        pa.tournament([print, "random"])
    with pytest.raises(TypeError, match="must be a list"):
        pa.tournament("greedy random")
    locked = user_agents.Lowest()
    locked.lock = threading.Lock()
    with pytest.raises(ValueError, match="cannot be pickled"):
        pa.tournament([locked, "random"])


def test_an_edited_file_is_another_agent(tmp_path):
    file = tmp_path / "mine.py"
    (tmp_path / "beside.py").write_text("FIRST = 0")
    source = "from beside import FIRST\nclass A:\n  def act(self, view): return view.legal_actions()[FIRST]"
    command = [
        "tournament",
        f"{file}::A",
        "random",
        "--pairs",
        1,
        "--unit",
        "deal",
        "--db",
        tmp_path / "t.db",
    ]
    file.write_text(source)
    assert "Forfeited" not in cli(*command).stdout
    file.write_text(source.replace("[FIRST]", "[-1]"))
    assert "the code of its agent" in refusal(*command)


def test_agent_builds_a_users_class_with_its_options_and_seed():
    assert pa.agent(user("Careless:slips=0.25"), seed=7).slips == 0.25
    assert pa.agent(user("Wrapper:inner=random"), seed=7).inner.seed == 7
    assert pa.agent(user("Faulty:fault=[1, 2]"), seed=7).fault == [1, 2]


def test_no_process_outlives_a_killed_tournament(tmp_path):
    pid_file = tmp_path / "pid"
    agent = user(f"Sleeper:pid_file={pid_file}")
    with running(*PINOCHLE, "tournament", agent, "random", "--workers", 1) as process:
        wait_until(lambda: pid_file.exists() and pid_file.read_text())
        pid = pid_file.read_text()
        assert is_running(pid)
        process.kill()
        wait_until(lambda: not is_running(pid))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")
