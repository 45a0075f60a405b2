"""Seeded mutations and misuse. Each input must work or be refused, and never crash."""

import contextlib
import copyreg
import gc
import itertools
import json
import math
import pickle
import random
import sys
from collections import Counter
from types import SimpleNamespace

import pytest
from engine_support import DATA, ROOT, deal_at, moments

import pinochle_ai as pa
from pinochle_ai import _bench, _engine
from pinochle_ai._agents.engine import Engine
from pinochle_ai._agents.entrant import entrant_of
from pinochle_ai._agents.guest import ForfeitError
from pinochle_ai._tournaments.config import read_config
from pinochle_ai._tournaments.decks import decks_from
from pinochle_ai._tournaments.plan import Plan

CLASSES = [value for value in vars(_engine).values() if type(value) is type(pa.Deal)]
ODD = [
    None,
    True,
    -1,
    0,
    1,
    41,
    255,
    2**31,
    2**64,
    math.nan,
    "",
    "AS",
    "\ud800",
    "\0",
    b"",
    b"\xff",
    (),
    [1],
    {},
]
PIECES = [*"=,:.-\"'[]{}#\n\\ 09eé♠\0\ud800", "::", "nan", "inf", "1e999", "9" * 30, "true", "[[agents]]\n"]


def mutated(text, rng):
    for _ in range(rng.randint(1, 2)):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 1, 1, 4])
        piece = rng.choice(["", rng.choice(PIECES), text[rng.randint(0, len(text)) :][:6]])
        text = text[:start] + piece + text[end:]
    return text


def mutated_value(value, rng):
    if rng.random() < 0.15 or not value:
        return rng.choice(ODD)
    if isinstance(value, tuple | list):
        place = rng.randrange(len(value))
        return (*value[:place], mutated_value(value[place], rng), *value[place + 1 :])
    if isinstance(value, bytes):
        place = rng.randrange(len(value))
        return value[:place] + rng.choice([b"", bytes([rng.randrange(48)]) + value[place + 1 :]])
    return mutated(value, rng) if isinstance(value, str) else rng.choice(ODD)


def outcomes(attempt, inputs):
    """The share that worked. A refusal must be a ValueError or a TypeError with something to say."""
    found = Counter()
    for given in inputs:
        try:
            attempt(given)
        except (ValueError, TypeError) as error:
            found["refused" if str(error) else "silent"] += 1
        else:
            found["worked"] += 1
    assert not found["silent"]
    return found["worked"] / found.total()


def samples():
    return pickle.loads((DATA / "pickles-v1.pickle").read_bytes())


@pytest.mark.parametrize("value", samples(), ids=lambda value: type(value).__name__)
def test_mutated_pickled_states(value):
    restore, (cls, state) = value.__reduce__()
    rng = random.Random(1)

    def load(damaged):
        loaded = restore(cls, damaged)
        assert repr(pickle.loads(pickle.dumps(loaded))) == repr(loaded)
        if isinstance(loaded, pa.Deal | pa.View):
            *_, end = moments(loaded.sample(0) if isinstance(loaded, pa.View) else loaded)
            assert end.view(0).phase == "over"

    assert 0 < outcomes(load, (mutated_value(state, rng) for _ in range(1500))) < 0.8


def test_mutated_agent_specs():
    specs = [pa.agent(name).spec for name, _, _ in _engine.agent_catalogue()] + ["mine.py::A:depth=[1, 2]"]
    rng = random.Random(2)

    def make(spec):
        agent = pa.agent(spec)
        assert pa.agent(agent.spec).options == agent.options

    assert 0.01 < outcomes(make, (mutated(rng.choice(specs), rng) for _ in range(4000))) < 0.8


def test_mutated_toml_files(tmp_path):
    file, text, rng = tmp_path / "t.toml", (DATA / "tournament-v1.toml").read_text(), random.Random(3)
    defaults = {"agents": (), "unit": "deal", "rules": None, "scores": (0, 0), "seed": 0, "timeout": 1}

    def plan(damaged):
        file.write_bytes(damaged.encode(errors="surrogatepass"))
        settings = read_config(file)
        Plan.checked(**{key: settings.get(key, default) for key, default in defaults.items()})

    assert 0.01 < outcomes(plan, (mutated(text, rng) for _ in range(800))) < 0.8


@pytest.mark.parametrize(
    ("name", "form"),
    [("a", "{}\n{}\n"), ("a.csv", 'deck,note\n"{}",a\n"{}",b\n'), ("a.jsonl", '{{"deck": "{}"}}\n"{}"\n')],
)
def test_mutated_files_of_decks(name, form, tmp_path):
    file, text, rng = tmp_path / name, form.format(pa.Deal(1).deck, pa.Deal(2).deck), random.Random(4)

    def read(damaged):
        file.write_bytes(damaged.encode(errors="surrogatepass"))
        assert all(pa.Deal(deck=deck).deck == deck for deck in decks_from(file)[0])

    assert 0.01 < outcomes(read, (mutated(text, rng) for _ in range(500))) < 0.8


def test_mutated_saved_benchmarks():
    text, rng = (DATA / "bench-v1.json").read_text(), random.Random(5)

    def read(damaged):
        run = _bench.checked_run(damaged.encode(errors="surrogatepass"), "saved")
        assert all(0 < rate < math.inf for rate in run["per_second"].values())

    assert 0.01 < outcomes(read, (mutated(text, rng) for _ in range(2000))) < 0.8


def test_mutated_answers_of_an_engine():
    view, rng = pa.Deal(1).view(0), random.Random(6)
    engine = Engine(entrant_of(f"engine:cmd={sys.executable} {ROOT / 'examples/engine.py'}"), 1)
    text = json.dumps({"action": str(view.legal_actions()[0]), "note": [1.5, {"a": None}]})

    def hear(damaged):
        line = damaged.encode(errors="surrogatepass")
        engine._program = SimpleNamespace(tell=list, line=lambda _: line, close=list)
        try:
            [action], *_ = engine.answer(_engine.packed_view(view))
        except ForfeitError as reason:
            raise ValueError(str(reason).encode().decode()) from None
        assert action in map(int, view.legal_actions())

    assert 0.01 < outcomes(hear, (mutated(text, rng) for _ in range(3000))) < 0.8


@pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.__name__)
def test_no_object_can_be_left_unconstructed(cls):
    makers = [cls.__new__, cls.__base__.__new__, object.__new__, copyreg.__newobj__]
    assert outcomes(lambda make: make(cls), makers) == 0


def test_a_pickle_without_a_state_gives_no_empty_object():
    with pytest.raises(TypeError, match="View"):
        pickle.loads(b"\x80\x02cpinochle_ai\nView\n)\x81.")
    assert pickle.loads(b"\x80\x02cpinochle_ai\nRules\n)\x81.") == pa.Rules()


def test_a_second_init_changes_nothing_and_there_is_no_setstate():
    deal = pa.Deal(1)
    deal.__init__(2)
    assert deal == pa.Deal(1)
    assert not [cls for cls in CLASSES if hasattr(cls, "__setstate__")]


@pytest.mark.parametrize("value", samples(), ids=lambda value: type(value).__name__)
def test_methods_refuse_a_wrong_self_and_survive_odd_arguments(value):
    before = pickle.dumps(value)
    for name, member in vars(type(value)).items():
        function = member.fget if isinstance(member, property) else getattr(value, name)
        function = getattr(function, "__func__", function)
        if name.startswith("_repr_"):  # notebook pictures, which are plain Python
            continue
        if not callable(function) or name in ("__init__", "__eq__", "__lt__", "perft", "apply"):
            continue
        assert outcomes(function, [None, object()]) == 0, name
        for argument in ODD:
            with contextlib.suppress(ValueError, TypeError):
                function(value, argument)
    assert pickle.dumps(value) == before


@pytest.mark.parametrize("make", [pa.Card, pa.Action, pa.Rules, pa.Agent, pa.parse_cards, pa.Deal, pa.Match])
def test_constructors_survive_odd_arguments(make):
    calls = [((value,), {}) for value in ODD]
    calls += [
        ((), {key: value}) for key, value in itertools.product(("deck", "rules", "dealer", "scores"), ODD)
    ]
    assert outcomes(lambda call: make(*call[0], **call[1]), calls) < 0.5


def test_what_an_object_hands_out_outlives_it():
    deal = deal_at(5)
    agent = pa.agent("ismcts:iterations=20", seed=1)
    parts = [deal.view(0), deal.rules, deal.hand(0), agent.analyse(deal.view(deal.player)).actions]
    before = repr(parts)
    *_, deal = moments(deal)
    del deal, agent
    gc.collect()
    assert repr(parts) == before
