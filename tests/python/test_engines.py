import itertools
import json
import shlex
import subprocess
import sys

import pytest
from engine_support import ROOT
from tournament_support import PINOCHLE, cli, cli_json, deals, refusal, user, wait_until

import pinochle_ai as pa

EXAMPLE = shlex.join([sys.executable, str(ROOT / "examples/engine.py")])
BOT = """
import json, os, subprocess, sys, time
games = 0
for line in sys.stdin:
    message = json.loads(line)
    with open("heard.log", "a") as log:
        print(json.dumps(message | {"pid": os.getpid()}), file=log)
    games += message["type"] == "game"
    if message["type"] == "hello":
        print(json.dumps({"protocol": 1, "version": os.environ.get("BOT_VERSION")}), flush=True)
    if message["type"] == "end" and os.environ.get("BOT_LEAVES"):
        break
    if message["type"] == "turn":
        if games == 2 and len(message["legal"]) < 4:
            FAULT
        print(json.dumps({"action": message["legal"][int(os.environ.get("BOT_PICK", 0))]}), flush=True)
time.sleep(float(os.environ.get("BOT_SAVES", 0)))
with open("heard.log", "a") as log:
    print(json.dumps({"type": "saved", "pid": os.getpid()}), file=log)
"""


@pytest.fixture
def bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def written(fault="pass", name="my bot"):
        path = tmp_path / name
        path.write_text(f"#!{sys.executable}" + BOT.replace("FAULT", fault))
        path.chmod(0o755)
        return f"engine:cmd='./{name}'"

    return written


def heard(folder):
    return [json.loads(line) for line in (folder / "heard.log").read_text().splitlines()]


def served(spec):
    return f"engine:cmd={shlex.join([*PINOCHLE, 'engine', spec])}"


def is_running(pid):
    status = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return status.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize("rules", ["standard", "american:raise_pinochle=on"])
def test_our_agent_as_an_engine_plays_the_same_deals(rules, tmp_path):
    for name, spec in (("direct", "greedy"), ("served", served("greedy"))):
        pa.tournament([spec, "random"], pairs=4, rules=rules, workers=1, db=tmp_path / f"{name}.db")
    assert deals(tmp_path / "direct.db") == deals(tmp_path / "served.db")


def test_a_served_agent_gets_every_view_and_finish(tmp_path):
    (tmp_path / "logger.py").write_text(
        "import pickle, pinochle_ai as pa\n"
        "class A:\n"
        "    def __init__(self, log): self.log = log\n"
        "    def finish(self, view):\n"
        "        with open(self.log, 'a') as file: print(pickle.dumps(view).hex(), file=file)\n"
        "    def act(self, view):\n"
        "        self.finish(view); print('noise')\n"
        "        return pa.agent('greedy').act(view)\n"
    )
    own = f"{tmp_path}/logger.py::A:log={tmp_path}/"
    for spec in (own + "direct", served(own + "served")):
        pa.tournament([spec, "greedy"], pairs=4, rules="american", workers=1)
    direct, as_engine = (sorted((tmp_path / name).read_text().split()) for name in ("direct", "served"))
    assert direct == as_engine != []


@pytest.mark.parametrize("fault", ["raise", "exit", "nothing"])
def test_a_served_agent_forfeits_for_the_same_reasons(fault):
    spec = user(f"Faulty:fault={fault}")
    direct, as_engine = (
        pa.tournament({"a": one, "b": "greedy"}, pairs=2, unit="deal", workers=1)
        for one in (spec, served(spec))
    )
    assert direct.forfeits == as_engine.forfeits != []


def test_a_served_agents_errors_outside_act_are_treated_as_in_a_direct_game(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Sore:\n def act(self, view): return view.legal_actions()[0]\n def finish(self, view): 1 / 0\n"
        "class Full:\n def act(self, view): open('/dev/full', 'wb', 0).write(b'x')"
    )
    options = ("random", "--pairs", 1, "--workers", 1)
    assert cli_json("tournament", served(f"{tmp_path}/mine.py::Sore"), *options)["forfeits"] == []
    assert "the machine failed" in refusal("tournament", served(f"{tmp_path}/mine.py::Full"), *options)


def test_an_engine_hears_only_its_own_cards_and_stays_alive(bot, tmp_path):
    pa.tournament([bot(), "greedy"], pairs=3, unit="deal", workers=1, db="t.db")
    messages = heard(tmp_path)[2:]  # the first start only asks for its version
    seats = {(message["pid"], message["player"]) for message in messages if message["type"] == "deal"}
    assert len(seats) == len({message["pid"] for message in messages}) == 2
    deck = deals(tmp_path / "t.db")[0][7].split()
    first = messages[: [message["type"] for message in messages].index("end") + 1]
    assert [message["type"] for message in first[:3]] == ["hello", "game", "deal"]
    assert first[1]["seed"] < 2**32
    assert (sorted(first[2]["hand"]), first[2]["upcard"]) == (sorted(deck[:12]), deck[24])
    deal = pa.Deal(deck=deck)
    for message in first[3:-1]:
        if message["type"] == "action":
            deal.apply(message["action"])
            assert set(message["shown"]) <= set(map(str, deal.view(0).face_up(message["player"])))
        elif message["type"] == "draw":
            assert message["card"] == str(deal.view(0).draws[-1])
        else:
            assert message["legal"] == list(map(str, deal.legal_actions()))
    assert tuple(first[-1]["scores"]) == deal.scores


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("os._exit(3)", "exit status 3"),
        ("subprocess.Popen(['sleep', '99']); os._exit(3)", "exit status 3"),
        ("os.kill(os.getpid(), 11)", "signal 11"),
        (
            "print(subprocess.Popen(['sleep', '99']).pid, file=open('child', 'w')); time.sleep(99)",
            "no answer",
        ),
        ("[print() for _ in iter(int, 1)]", "line of over"),
        ("print('thinking', flush=True); continue", "not one JSON object"),
        ("os.write(1, b'\\xff\\n'); continue", "not one JSON object"),
        ("print('[' * 60_000, flush=True); continue", "not one JSON object"),
        ("[print('x' * 999, end='') for _ in iter(int, 1)]", "line of over"),
        ('print(\'{"action": "double-aces"}\', flush=True); continue', "no legal"),
        ("print('{\"action\": []}', flush=True); continue", "no legal"),
    ],
)
def test_a_fault_forfeits_one_game_and_leaves_no_process(bot, fault, reason, tmp_path):
    results = pa.tournament([bot(fault), "random"], pairs=2, unit="deal", workers=1, timeout=1.5)
    assert [(reason in one.reason) for one in results.forfeits] in ([True], [True, True])
    assert sum(one.games for one in results.forfeits) == results.pairings[0].deals == 2
    pids = {message["pid"] for message in heard(tmp_path)}
    pids |= {int(path.read_text()) for path in tmp_path.glob("child")}
    wait_until(lambda: not any(map(is_running, pids)))


def test_an_engine_that_is_killed_three_times_stops_the_run_and_forfeits_nothing(tmp_path):
    (tmp_path / "big.py").write_text("import os\nclass Big:\n def act(self, view): os.kill(os.getpid(), 9)")
    with pytest.raises(RuntimeError, match="killed 3 times"):
        pa.tournament([served(f"{tmp_path}/big.py::Big"), "random"], pairs=2, unit="deal", workers=1)


def test_an_agent_that_reads_its_input_fails_at_once_as_an_engine_too(tmp_path):
    (tmp_path / "asks.py").write_text("class Asks:\n def act(self, view): return input()")
    engine = served(f"{tmp_path}/asks.py::Asks")
    [forfeit] = pa.tournament([engine, "random"], pairs=1, unit="deal", workers=1).forfeits
    assert "EOFError" in forfeit.reason


def test_an_engine_that_ends_between_games_loses_none(bot, monkeypatch):
    monkeypatch.setenv("BOT_LEAVES", "1")
    assert pa.tournament([bot(), "random"], pairs=4, unit="deal", workers=1).forfeits == []


@pytest.mark.parametrize("command", [("tournament", "--pairs", 3), ("sprt", "--elo1", 200)], ids=str)
def test_every_engine_gets_time_to_finish_when_its_input_ends(command, bot, tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_SAVES", "0.6")
    cli(*command, bot(), "greedy", "--unit", "deal", "--workers", 2)
    started, saved = (
        {one["pid"] for one in heard(tmp_path) if one["type"] == kind} for kind in ("hello", "saved")
    )
    assert started == saved


@pytest.mark.slow
def test_starting_up_takes_nothing_from_the_timeout(bot, tmp_path):
    spec = bot()
    (path := tmp_path / "my bot").write_text(
        path.read_text().replace("games = 0", "games = 0; time.sleep(1)")
    )
    assert pa.tournament([spec, "random"], pairs=1, unit="deal", workers=1, timeout=0.7).forfeits == []


@pytest.mark.slow
def test_idle_engines_are_unloaded_in_a_large_field(bot, tmp_path):
    spec = bot()
    pa.tournament([f"{spec} {number}" for number in range(7)], pairs=1, unit="deal", workers=1)
    changes = [{"hello": 1, "saved": -1}.get(message["type"], 0) for message in heard(tmp_path)]
    assert max(itertools.accumulate(changes)) <= 10


def test_a_rebuilt_engine_is_another_agent(bot, monkeypatch):
    command = ("sprt", bot(), "random", "--unit", "deal", "--pairs", 2, "--workers", 1, "--db", "t.db")
    cli(*command)
    cli(*command)
    monkeypatch.setenv("BOT_VERSION", "2")
    assert "version" in refusal(*command)
    monkeypatch.delenv("BOT_VERSION")
    monkeypatch.setenv("BOT_PICK", "-1")
    assert "now moves differently" in refusal(*command)
    monkeypatch.delenv("BOT_PICK")
    bot("pass  # better now")
    assert "has changed" in refusal(*command)


def test_no_shell_runs_the_command_and_no_stored_file_starts_it(bot, tmp_path):
    spec = bot() + " $(touch shell) ; touch shell,a=1"
    cli("tournament", spec, "random", "--unit", "deal", "--pairs", 1, "--workers", 1, "--db", "t.db")
    (tmp_path / "heard.log").unlink()
    for command in (("report", "t.db", "--luck"), ("replay", "t.db"), ("export", "t.db", "--to", "t.csv")):
        cli(*command)
    assert not {"shell", "shell,a=1", "heard.log"} & {path.name for path in tmp_path.iterdir()}
    with pytest.raises(ValueError, match="only in a tournament"):
        pa.agent(spec)


def test_a_bad_command_is_refused_by_its_cause(bot, tmp_path):
    bot(name="plain")
    (tmp_path / "text").write_text("no first line")
    (tmp_path / "locked").write_text("")
    (tmp_path / "text").chmod(0o755)
    for spec, cause in {
        "engine": "names no command",
        "engine:cmd=": "names no command",
        "engine:cmd='open": "closing quotation",
        "engine:cmd=./absent": "no program",
        "engine:cmd=plain": "write ./plain",
        "engine:cmd=./locked": "chmod +x",
        "engine:cmd=./text": "#! line",
        "engine:cmd=true": "ended its process",
        "engine:cmd=cat": None,  # it echoes hello, and then forfeits
        served("oracle"): "ended its process",
    }.items():
        command = ("tournament", spec, "random", "--unit", "deal", "--pairs", 1, "--workers", 1)
        assert cause in refusal(*command) if cause else cli_json(*command)["forfeits"]


def test_the_check_passes_the_example_and_explains_a_fault(bot):
    assert "FAILED" not in cli("engine", "--check", EXAMPLE).stdout
    text = cli("engine", "--check", bot("print('hm', flush=True); continue")[11:], status=1).stdout
    assert all(
        part in text for part in ("ok     starts", "FAILED plays deals", "'hm'", '"turn"', "standard error")
    )


def test_an_engine_can_be_exploited():
    options = ("--pairs", 2, "--iterations", 4, "--study", 2, "--workers", 1)
    assert cli_json("exploit", f"engine:cmd={EXAMPLE}", *options)["model"] == "imitation"
