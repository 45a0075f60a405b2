"""A forfeit is only for what the agent did."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from tournament_support import PINOCHLE, deals, query, refusal, running, wait_until

import pinochle_ai as pa
from pinochle_ai._tournaments.games import coordinator

LAST = "return view.legal_actions()[-1]"
COMMAND = ["tournament", "mine.py::Mine", "random", "--unit", "deal", "--workers", 1, "--db", "t.db"]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_agent(*lines, top=""):
    body = "".join(f"        {line}\n" for line in lines)
    Path("mine.py").write_text(
        f"import os, sys, time\n{top}\n"
        f"class Mine:\n    def __init__(self, k=0): pass\n    def act(self, view):\n{body}"
    )


def play(pairs=1, **options):
    return pa.tournament(["mine.py::Mine", "random"], pairs=pairs, unit="deal", workers=1, **options)


def assert_no_forfeit(games):
    assert query("t.db", "SELECT reason FROM forfeits") == []
    assert len(deals("t.db")) == games


@pytest.mark.parametrize("log", ["2>/dev/full", "2>&-", "2>&1 | true", "<&- >&- 2>&-"])
def test_a_full_or_closed_log_loses_no_game(log):
    write_agent("print('x' * 5000)", "print('y', file=sys.stderr)", "os.write(1, b'z')", LAST)
    subprocess.run(["sh", "-c", f'"$@" {log}', "sh", *PINOCHLE, *map(str, COMMAND), "--pairs", "2"])
    assert_no_forfeit(4)


@pytest.mark.slow
def test_a_log_that_nobody_reads_for_a_while_loses_no_game():
    write_agent("open('began', 'w').close()", "print('x' * 100_000)", LAST)
    with running(*PINOCHLE, *COMMAND, "--pairs", 1, "--timeout", 1) as process:
        wait_until(Path("began").exists)
        time.sleep(2)
        process.communicate()
    assert_no_forfeit(2)


FILLS = "open('/dev/full', 'wb', 0).write(b'x')"


@pytest.mark.parametrize(
    "lines",
    [[FILLS], [f"try: {FILLS}", "except OSError as error: raise RuntimeError('no model') from error"]],
)
def test_the_agents_own_full_disk_stops_the_run_instead(lines):
    write_agent(*lines, LAST)
    assert "the machine failed mine.py::Mine" in refusal(*COMMAND)
    assert_no_forfeit(0)


# Once, in the middle of the first game, it says who it is and waits.
PAUSES = (
    "if view.trick == 3 and not os.path.exists('pids'):",
    "    open('draft', 'w').write(f'{os.getpid()} {os.getppid()}'); os.rename('draft', 'pids')",
    "    while not os.path.exists('go'): time.sleep(0.01)",
    LAST,
)


def paused():
    wait_until(Path("pids").exists)
    agent, worker = map(int, Path("pids").read_text().split())
    return {"agent": agent, "worker": worker}


@pytest.mark.parametrize("stopped", ["agent", "worker", "agent worker"])
@pytest.mark.slow
def test_a_suspension_loses_no_game(stopped):
    write_agent(*PAUSES)
    with running(*PINOCHLE, *COMMAND, "--pairs", 1, "--timeout", 1) as process:
        pids = [paused()[name] for name in stopped.split()]
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(1.5)
        Path("go").touch()
        subprocess.run(["sh", "-c", 'kill -s CONT "$@"', "sh", *map(str, pids)], capture_output=True)
        assert process.wait(60) == 0
    assert_no_forfeit(2)


@pytest.mark.parametrize("victim", ["agent", "worker"])
@pytest.mark.parametrize("sign", [signal.SIGKILL, signal.SIGTERM])
def test_a_game_whose_process_is_killed_from_outside_is_played_again(victim, sign):
    write_agent(*PAUSES)
    with running(*PINOCHLE, *COMMAND, "--pairs", 2) as process:
        os.kill(paused()[victim], sign)
        assert process.wait(60) == 0
    play(2, db="unbroken.db")
    assert_no_forfeit(4)
    assert deals("t.db") == deals("unbroken.db")


def test_an_agent_that_the_system_always_kills_stops_the_run():
    write_agent("os.system(f'kill -9 {os.getpid()}')")
    assert "killed 3 times in one game (signal 9), perhaps for want of memory" in refusal(*COMMAND)
    assert_no_forfeit(0)


ODD = """
class Index:
    def __index__(self): raise SystemExit
class Meta(type):
    __name__ = property(lambda cls: 1 / 0)
class Nameless(metaclass=Meta):
    __repr__ = __str__ = None
class Unspeakable(BaseException):
    def __str__(self): raise KeyboardInterrupt
"""


@pytest.mark.parametrize(
    "line",
    [
        "return Index()",
        "return Nameless()",
        "return 10**5000",
        "return '\\ud800\\0' * 10**5",
        "return (yield)",
        "return view.legal_actions()",
        "raise Unspeakable",
        "raise KeyboardInterrupt",
        "raise MemoryError",
        "return self.act(view)",
        "os.closerange(0, 99)",
    ],
)
def test_any_answer_at_all_forfeits_that_game_and_no_more(line):
    write_agent(
        f"if view.player == 0: return self.odd(view)\n        {LAST}\n    def odd(self, view):", line, top=ODD
    )
    [forfeit] = play(2, db="t.db").forfeits
    assert (forfeit.agent, forfeit.games, len(deals("t.db"))) == ("mine.py::Mine", 2, 2)
    assert len(forfeit.reason) < 3000


def test_numpy_is_seeded_for_each_game_whenever_it_is_imported():
    draw = "return view.legal_actions()[numpy.random.randint(len(view.legal_actions()))]"
    write_agent("import numpy", draw)
    play(3, db="late.db")
    write_agent(draw, top="import numpy.random")
    play(3, db="early.db")
    assert deals("late.db") == deals("early.db") != []


@pytest.mark.parametrize("method", ["spawn", "forkserver", "fork"])
def test_an_agent_may_use_multiprocessing(method):
    write_agent(
        "if view.trick > 1: return view.legal_actions()[-1]",
        f"with multiprocessing.get_context({method!r}).Pool(1) as pool: return pool.apply(last, [view])",
        top="import multiprocessing\ndef last(view): return view.legal_actions()[-1]",
    )
    play(db="t.db")
    assert_no_forfeit(2)


@pytest.mark.parametrize("megabytes", [1000, 1])
@pytest.mark.slow
def test_loads_of_an_agent_do_not_grow_with_the_pairs(megabytes, monkeypatch):
    monkeypatch.setattr(coordinator, "_MEGABYTES_OF_HOSTS", megabytes)
    monkeypatch.setattr(coordinator, "_FEWEST_HOSTS", 4)
    write_agent(LAST, top="print(file=open('loads', 'a'), flush=True)")
    pa.tournament([f"mine.py::Mine:k={k}" for k in range(4)], pairs=12, unit="deal", workers=1)
    # Once each to be surveyed, and then once a seat: for each pairing, if they do not fit in memory.
    assert len(Path("loads").read_text()) <= 4 + (8 if megabytes == 1000 else 24)


@pytest.mark.parametrize(
    "work",
    [
        "agent.act(view)",
        "pa.agent('ismcts:ms=5000,threads=2').analyse(view)",
        "pa.agent('champion:iterations=200').act(view)",
        "pa.solve_playoff('AS TS KH QD JC 9C', '9S KS AH AD TC QC', 'H')",
    ],
)
def test_python_exits_cleanly_while_a_daemon_thread_is_in_the_engine(work):
    script = (
        "import threading, time, pinochle_ai as pa\n"
        "def work(pa=pa, agent=pa.agent('ismcts:iterations=300'), view=pa.Deal(1).view(0)):\n"
        f"    while True: {work}\n"
        "class Slow:\n"
        "    def __del__(self, sleep=time.sleep): sleep(0.2)\n"
        "threading.Thread(target=work, daemon=True).start()\n"
        "slow = Slow()\n"
        "time.sleep(0.1)\n"
    )
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")


@pytest.mark.parametrize(("hard", "fits"), [(1024, True), (80, False)])
@pytest.mark.slow
def test_many_workers_fit_the_limit_on_open_files_or_name_it(hard, fits):
    command = [
        *PINOCHLE,
        "tournament",
        "ismcts:ms=1",
        "random",
        "--unit",
        "deal",
        "--pairs",
        16,
        "--workers",
        16,
    ]
    with running(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, hard))) as run:
        _, message = run.communicate()
    assert (run.returncode == 0, "open files, and the limit is 80" in message) == (fits, not fits)
