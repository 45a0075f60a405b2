"""What people type and read: cards, reprs, error messages, docstrings and stubs."""

import ast
import inspect
import itertools
import math
import re
from pathlib import Path

import numpy as np
import pytest
from engine_support import deal_at, moments

import pinochle_ai as pa
from pinochle_ai import _engine

STUB = ast.parse(Path(_engine.__file__).with_suffix(".pyi").read_text()).body


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("10s, Q♠ jd", "TS QS JD"),
        ("xh Nc n♦ ♥a", "TH 9C 9D AH"),
        ("ASKSQS10S9s", "AS KS QS TS 9S"),
        ("SA,HK;\td10\n", "AS KH TD"),
        ("Ace of Hearts, ten of clubs, nine of diamonds", "AH TC 9D"),
        ("A♠\ufe0f\u00a0K♡", "AS KH"),
        ("", ""),
    ],
)
def test_cards_are_read_as_people_type_them(typed, meant):
    assert " ".join(map(str, pa.parse_cards(typed))) == meant


def test_cards_and_actions_have_the_documented_ids():
    cards = [pa.Card(rank + suit) for suit in "CDHS" for rank in "9JQKTA"]
    assert [int(card) for card in cards] == list(range(24))
    assert sorted(cards[12:] + cards[:12]) == cards == [pa.Action(number).card for number in range(24)]
    assert (cards[22].rank, cards[22].suit, f"{cards[22]:>3}") == ("T", "S", " TS")
    assert [str(pa.Action(n)) for n in (24, 25, 28, 41)] == [
        "pass",
        "exchange",
        "marriage:C",
        "double-pinochle",
    ]
    for number in range(42):
        action = pa.Action(number)
        assert {
            action,
            pa.Action(str(action)),
            pa.Action(str(action).upper()),
            pa.Action(np.int8(number)),
        } == {action}


def test_reprs_that_look_like_code_give_the_value_back():
    for value in (
        pa.Card("TS"),
        pa.Action("marriage:H"),
        pa.Rules("classic", target=500, card_points=[1] * 6),
    ):
        assert eval(repr(value), vars(pa)) == value


def test_other_reprs_say_where_things_stand():
    deck = " ".join(str(pa.Card(number % 24)) for number in range(48))
    deal = pa.Deal(deck=deck)
    deal.apply("AC")
    standing = "trick 1, player 1 to reply to AC, trump C, scores 0-10"
    assert repr(deal) == f"<Deal: {standing}>"
    assert repr(deal.view(1)) == f"<View of player 1: 9H JH QH KH TH AH 9S JS QS KS TS AS; {standing}>"
    assert repr(pa.Match(1)).startswith("<Match: deal 1, trick 1, player 0 to lead")
    assert repr(pa.agent("oracle:iterations=5", seed=2)) == "<Agent oracle:iterations=5, seed 2, cheats>"
    assert repr(pa.solve_playoff("AS", "9S", "H")) == "<Solution: 20 to 0 by AS 9S>"
    analysis = pa.agent("ismcts:iterations=60", seed=1).analyse(deal.view(1))
    assert len(repr(analysis).splitlines()) == 13
    assert repr(analysis.actions[0]).startswith(f"<ActionValue: {analysis.best} ")


def test_a_view_accounts_for_all_48_cards():
    for deal in moments(pa.Deal(3)):
        for player in (0, 1):
            view = deal.view(player)
            cards = view.hand + view.face_up(1 - player) + view.gone + view.unseen
            assert sorted(cards + [view.upcard] * (view.upcard is not None)) == sorted(
                pa.parse_cards(deal.deck)
            )
            assert (view.hand, view.history, view.scores) == (deal.hand(player), deal.history, deal.scores)


def test_a_match_alternates_the_deal_and_carries_the_scores():
    *_, match = moments(pa.Match(7))
    assert [deal.dealer for deal in match.deals] == [(1 + n) % 2 for n in range(len(match.deals))]
    assert match.scores[match.winner] >= 1000 > max(match.deals[-2].scores)
    for before, after in itertools.pairwise(match.deals):
        assert _engine.record(after).scores == before.scores


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        ("parse_cards('AS 8H')", ValueError, ["8H", "9"]),
        ("parse_cards('AS AS AS')", ValueError, ["AS", "two"]),
        ("parse_cards(None)", TypeError, ["text", "NoneType"]),
        ("Card(24)", ValueError, ["24", "0 to 23"]),
        ("Action('meld')", ValueError, ["meld", "pinochle"]),
        ("Action(True)", TypeError, ["bool"]),
        ("Rules('modern')", ValueError, ["modern", "classic"]),
        ("Rules(tarjet=5)", ValueError, ["tarjet", "target"]),
        ("Rules(must_head='never')", ValueError, ["never", "trump_lead"]),
        ("Rules(card_points=[1, 2])", ValueError, ["card_points", "six"]),
        ("Deal(deck='AS KS')", ValueError, ["48", "2"]),
        ("Deal(1, deck='AS')", ValueError, ["not both"]),
        ("Deal(1.5)", TypeError, ["seed", "float"]),
        ("Deal(dealer=2)", ValueError, ["dealer", "2"]),
        ("Deal(scores=(1000, 0))", ValueError, ["1000", "999"]),
        ("Deal(scores=5)", TypeError, ["scores"]),
        ("Deal(1).view(-1)", ValueError, ["player", "-1"]),
        ("Deal(1).apply('run')", ValueError, ["run", "may choose from"]),
        ("agent('gready')", ValueError, ["gready", "greedy"]),
        ("agent('ismcts:iteration=5')", ValueError, ["iteration", "iterations"]),
        ("agent('ismcts:rollout=smart')", ValueError, ["smart", "greedy"]),
        ("agent('ismcts:iterations=0')", ValueError, ["above 0"]),
        ("agent('greedy').act(Deal(1))", ValueError, ["view"]),
        ("agent('greedy').act(Deal(1).view(1))", ValueError, ["not their turn"]),
        ("agent('greedy').act('AS')", TypeError, ["View", "str"]),
        ("agent('oracle').act(Deal(1).view(0))", ValueError, ["cheats"]),
        ("agent('random').analyse(Deal(1).view(0))", ValueError, ["does not search"]),
        # Past a limit nothing is tried, so none of these may run out of time or memory.
        ("Rules(target=10**9)", ValueError, ["target", "30000"]),
        ("Rules(run=10**30)", ValueError, ["run", "2000"]),
        ("Deal(10**5000)", ValueError, ["seed", "huge"]),
        ("Deal(deck=itertools.repeat('AS'))", ValueError, ["AS"]),
        ("Deal(1).perft(10**6)", ValueError, ["depth"]),
        ("parse_cards('AS' * 10**7)", ValueError, []),
        ("agent('x' * 10**7)", ValueError, []),
        ("agent('ismcts:' + 'ms=1,' * 10**6)", ValueError, []),
        ("agent('ismcts:iterations=1e30')", ValueError, ["iterations"]),
        ("agent('ismcts:threads=100000')", ValueError, ["threads"]),
        ("agent('ismcts:ms=nan')", ValueError, ["ms"]),
        ("agent('ismcts:memory=999999999')", ValueError, ["memory"]),
        ("BatchEnv(10**10)", ValueError, ["size"]),
        ("tournament(['random'] * 201)", ValueError, ["200"]),
        ("tournament(['random'] * 2, workers=10**6)", ValueError, ["workers"]),
    ],
)
def test_an_error_names_the_cause_in_a_few_lines(call, error, words):
    with pytest.raises(error) as raised:
        eval(call, {name: getattr(pa, name) for name in pa.__all__} | {"itertools": itertools})
    assert [word for word in words if word not in str(raised.value)] == []
    assert 10 < len(str(raised.value)) < 800


def test_an_illegal_action_changes_nothing():
    deal = deal_at(14)
    before = deal.copy()
    for action in (*(n for n in range(-1, 43) if n not in map(int, deal.legal_actions())), "8S", "", 2**70):
        with pytest.raises(ValueError, match=r"\w"):
            deal.apply(action)
    for action in (None, math.nan, b"AS", [0]):
        with pytest.raises(TypeError, match="an action"):
            deal.apply(action)
    assert deal == before


def public_members(cls):
    return {name: member for name, member in vars(cls).items() if not name.startswith("_")}


def words_of(docstring):
    """Without the signature that pybind11 starts a function's with."""
    return re.sub(r"^\w+\(.*", "", docstring or "").split()


def test_every_public_name_says_what_it_is():
    things = {name: getattr(pa, name) for name in pa.__all__ if not name.isupper()}
    for owner, cls in list(things.items()):
        if isinstance(cls, type):
            things |= {f"{owner}.{name}": member for name, member in public_members(cls).items()}
            for field in filter(lambda name: name[0] != "_", inspect.get_annotations(cls)):
                things.pop(f"{owner}.{field}", None)
                assert re.search(rf"\b{field}\b", cls.__doc__), f"{owner}.{field}"
    assert [name for name, thing in things.items() if not words_of(thing.__doc__)] == []


def test_the_stub_has_the_extensions_docstrings():
    """Editors show the stub's."""
    pairs = [(node, getattr(pa, node.name)) for node in STUB if getattr(node, "name", "") in pa.__all__]
    for node, cls in list(pairs):
        members = [one for one in node.body if isinstance(one, ast.FunctionDef) and one.name[0] != "_"]
        pairs += [(member, vars(cls)[member.name]) for member in members]
    assert len(pairs) > 80
    for node, thing in pairs:
        assert words_of(ast.get_docstring(node)) == words_of(thing.__doc__), node.name


def assert_same_parameters(node, function):
    signature = function.__doc__.splitlines()[0]
    names = [name for name in re.findall(r"(?:\(|, )(\w+): ", signature) if name != "self"]
    stubbed = [argument.arg for argument in node.args.args + node.args.kwonlyargs if argument.arg != "self"]
    unnamed = [argument for argument in node.args.posonlyargs if argument.arg != "self"]
    assert names[len(unnamed) :] == stubbed, node.name
    assert (len(names), "*, " in signature) == (len(unnamed + stubbed), bool(node.args.kwonlyargs)), node.name


def test_the_stub_has_the_extensions_functions():
    functions = {node.name: node for node in STUB if isinstance(node, ast.FunctionDef)}
    built = {name for name, value in vars(_engine).items() if inspect.isbuiltin(value) and name[0] != "_"}
    assert set(functions) - {"restore", "weights_file"} == built
    for name in built:
        assert_same_parameters(functions[name], getattr(_engine, name))


def test_the_stub_has_the_extensions_classes():
    classes = {node.name: node for node in STUB if isinstance(node, ast.ClassDef)}
    assert set(classes) == {name for name, value in vars(_engine).items() if type(value) is type(pa.Deal)}
    for name, node in classes.items():
        cls = getattr(_engine, name)
        members = {member.name: member for member in node.body if isinstance(member, ast.FunctionDef)}
        assert {member for member in members if member[0] != "_"} == set(public_members(cls)), name
        for member, stub in members.items():
            is_property = any(ast.unparse(decorator) == "property" for decorator in stub.decorator_list)
            assert is_property == isinstance(vars(cls)[member], property), (name, member)
            if not is_property and (member == "__init__" or member[0] != "_"):
                assert_same_parameters(stub, getattr(cls, member))
