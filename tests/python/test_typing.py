"""Positions as card players type them, and as their editors and phones save them."""

import pickle
import unicodedata
from collections import Counter

import pytest
from tournament_support import cli, cli_json

import pinochle_ai as pa

CLEAN = {
    "hand": "hand: AH KH QH 9H AS QS JS AD JD TC KC 9C",
    "upcard": "upcard: TH",
    "gone": "gone: 9D 9S JC JC 9S 9D",
    "mine": "melds: marriage:H",
    "theirs": "their melds: kings",
    "scores": "scores: 40,80",
}
QUICK = ("--agent", "champion:iterations=40")


def text(**changed):
    return "\n".join((CLEAN | changed).values())


def position(**changed):
    return pa.parse_position(text(**changed))


@pytest.mark.parametrize(
    "hand",
    [
        "♥AKQ9 ♠AQJ ♦AJ ♣10K9",
        "♥ A K Q 9\n♠ A Q J\n♦ A J\n♣ 10 K 9",
        "H: AKQ9, S: AQJ, D: AJ, C: TK9",
        "Hearts: A, K, Q, 9; Spades: A, Q, J; Diamonds: A, J; Clubs: 10, K, 9",
        "AKQ9♡ AQJ♤ AJ♢ 10K9♧",
        "A-K-Q-9 of hearts, ace, queen and jack of spades, AJd 10K9c",
        "❤️AKQ9 ♠️AQJ ♦️AJ ♣️10K9",
        "♥AKQ9 AS QS JS ♦AJ TC KC 9C",
        "\U0001f0b1\U0001f0be\U0001f0bd\U0001f0b9 \U0001f0a1\U0001f0ad\U0001f0ab AD JD \U0001f0da KC 9C",
        "\uff21\uff28\u3000KH\u2009QH\u202f\u06f9H\u200f AS QS JS AD JD \u0661\u0660C KC 9C",
    ],
)
def test_a_hand_may_be_grouped_and_use_any_glyph(hand):
    assert position(hand=f"hand: {hand}") == position()


@pytest.mark.parametrize("hand", ["♥AK ♠- ♦Q ♣J", "♥ A K ♠ ♦ Q ♣ J", "H: AK S: void D: Q C: J"])
def test_a_void_suit_takes_no_card_from_its_neighbour(hand):
    assert pa.parse_cards(hand) == pa.parse_cards("AH KH QD JC")


@pytest.mark.parametrize("cards", ["AS H KD", "♥AK Q, ♠", "A K", "kings", "A, S", "♥AKxx"])
def test_a_rank_or_suit_that_is_left_over_is_refused(cards):
    with pytest.raises(ValueError, match="is not a card"):
        pa.parse_cards(cards)


def test_every_digit_and_space_in_living_use_is_read():
    for character in map(chr, [*range(0x10000), *range(0x1D7CE, 0x1D800)]):
        if unicodedata.category(character) == "Nd":
            assert position(scores=f"scores: {character},80").scores == (int(character), 80)
        elif unicodedata.category(character) in ("Zs", "Zl", "Zp"):
            assert position(upcard=f"upcard:{character}TH") == position()


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("KC KD KH KS", "kings"),
        ("kings around", "kings"),
        ("80 kings", "kings"),
        ("Eighty Kings.", "kings"),
        ("four kings (80)", "kings"),
        ("kings for 80 points", "kings"),
        ("a hundred aces and 60 queens", "aces queens"),
        ("800 kings", None),
        ("diamond marriage", "marriage:D"),
        ("K♦, Q♦", "marriage:D"),
        ("KQ of diamonds", "marriage:D"),
        ("marriage KD QD", "marriage:D"),
        ("common marriage of diamonds +20", "marriage:D"),
        ("royal marriage in hearts", "marriage:H"),
        ("marriage in trumps", "marriage:H"),
        ("marriage:S trump marriage", "marriage:S marriage:H"),
        ("kings diamond marriage", "kings marriage:D"),
        ("KS QS JD", "marriage:S pinochle"),
        ("KS QS, QS JD", "marriage:S pinochle"),
        ("40 pinochle, nine of trumps", "pinochle dix"),
        ("pinochle QS JD", "pinochle"),
        ("AH TH KH QH JH", "run"),
        ("150 trump", "run"),
        ("flush in hearts", "run"),
        ("20 in spades, 40 in trump", "marriage:S marriage:H"),
        ("marriage (spades)", "marriage:S"),
        ("pinochle: QS JD", "pinochle"),
        ("marriage, spades", "marriage:S"),
        ("no melds", "none"),
    ],
)
def test_melds_are_named_by_their_cards_or_in_table_talk(said, meant):
    if meant is None:
        with pytest.raises(ValueError, match="double-kings needs a KC"):
            position(theirs=f"their melds: {said}")
    else:
        assert position(theirs=f"their melds: {said}") == position(theirs=f"their melds: {meant}")


@pytest.mark.parametrize(
    "changed",
    [
        {"upcard": "trump: 10♥"},
        {"upcard": "upcard: TH; trump: TH"},
        {"more": "trick: 4"},
        {"gone": "gone: 9D 9S JC JC and\n9S 9D and"},
        {"more": "stock: 17"},
        {"more": "Stock: 18; Trick: 4"},
        {"scores": "Score: 40 \u2013 80."},
        {"theirs": "Opponent\u2019s\u00a0melds\uff1a kings"},
        {name: f"\u2022 **{line.replace(':', ':**', 1)} # why" for name, line in CLEAN.items()},
    ],
)
def test_another_spelling_is_the_same_position(changed):
    assert position(**changed) == position()


@pytest.mark.parametrize(
    ("scores", "meant"),
    [
        ("1,020 to 980", (1020, 980)),
        ("980,1,020", (980, 1020)),
        ("1 020-1.100", (1020, 1100)),
        ("5,120", (5, 120)),
    ],
)
def test_scores_may_mark_their_thousands(scores, meant):
    assert position(scores=f"scores: {scores}", rules="rules: standard:target=1500").scores == meant


@pytest.mark.parametrize(
    ("changed", "reason"),
    [
        ({"upcard": "upcard: TH; stack: 19"}, "'stack' is not a field"),
        ({"upcard": "upcard: TH stack: 19"}, "'stack' is not a field"),
        ({"more": "cards left: 19"}, "'cards left' is not a field"),
        ({"more": "rules: classic\nweather: fine"}, "'weather' is not a field"),
        ({"upcard": "upcard: TH\ngame scores: 4,2", "scores": ""}, "'game scores' is not a field"),
        ({"more": "their score: 5"}, "'their score' is not a field"),
        ({"scores": "scores: 1,020", "rules": "rules: standard:target=1500"}, "yours and then theirs"),
        ({"scores": "scores: 1,200", "rules": "rules: standard:target=1500"}, "yours and then theirs"),
        ({"theirs": "their melds: 60 kings"}, "no meld is called 60 kings"),
        ({"theirs": "their melds: run in spades"}, "must be in trump, which is H"),
        ({"theirs": "their melds: marriage"}, "needs its suit"),
        ({"theirs": "their melds: roundhouse"}, "'roundhouse' is not a meld"),
        ({"theirs": "their melds: no kings"}, "'no' is not a meld"),
        ({"theirs": "their melds: double pinochle", "more": "trick: 8"}, "lack JD QS, which cannot"),
        ({"upcard": "upcard: TH; trump: AH"}, "not the card given as trump"),
        ({"more": "trick: 3"}, "gone has 6 cards, but 2 tricks are finished"),
        ({"more": "trick: 4; stock: 11"}, "this is trick 7"),
        ({"more": "trick: 5; won: 100,0"}, "no cards that may have been forgotten fit"),
        ({"more": "trick: 5; rules: american", "scores": ""}, "needs its scores"),
        ({"hand": r"{\rtf1 hand: AH"}, "rich text"),
        ({"upcard": "upcard: 10\ufffd"}, "line 2 .* UTF-8"),
    ],
)
def test_what_cannot_be_read_is_named(changed, reason):
    with pytest.raises(ValueError, match=reason):
        position(**changed)


@pytest.mark.parametrize(
    "more", ["trick: 7", "stock: 11", "trick: 7; won: 20", "trick: 7; won: 20,10", "trick: 13"]
)
def test_forgotten_cards_stay_unseen_and_are_written_so(more):
    view = position(more=more)
    assert (view.trick, view.gone, len(view.unseen)) == (
        13 if "13" in more else 7,
        position().gone,
        25 + (view.trick > 12),
    )
    assert pa.parse_position(view.to_text()) == view == pickle.loads(pickle.dumps(view))


def test_the_cards_that_a_meld_has_lost_are_not_forgotten():
    lost = {"theirs": "their melds: kings(KC KH)"}
    assert position(**lost, more="trick: 5") == position(**lost, gone=CLEAN["gone"] + " KD KS")


def test_cards_after_a_name_are_another_meld_unless_they_are_all_of_it():
    start = "hand: AH KH QH TH JH QS KS JD AD AC AS 9H; upcard: 9H; trick: 8; melds: "
    assert pa.parse_position(start + "run KS QS") == pa.parse_position(start + "run marriage:S")
    with pytest.raises(ValueError, match="QS is not a whole meld"):
        pa.parse_position(start + "pinochle QS")


@pytest.mark.parametrize("won", [(80, 0), (0, 0)])
def test_points_that_few_guesses_fit_are_still_reached(won):
    view = position(gone="", theirs="", more="trick: 5; won: {},{}".format(*won))
    assert pa._engine.guessed(view, 1).card_points == won


def test_a_playoff_by_its_two_hands_may_name_trump_by_a_card():
    assert pa.parse_position("hand: AH KH; upcard: 9H; their hand: JH 9S").trick == 23


def test_guesses_at_forgotten_cards_are_even():
    view = position(more="trick: 7")
    guesses = Counter(card for seed in range(2000) for card in pa._engine.guessed(view, seed).gone)
    guesses.subtract(view.gone * 2000)
    assert {card for card in guesses if guesses[card]} == set(view.unseen)
    for card, copies in Counter(view.unseen).items():
        assert guesses[card] / 2000 == pytest.approx(copies * 6 / 25, abs=0.05)


def test_an_analysis_averages_over_forgotten_cards_and_says_so():
    # One card is forgotten. The opponent holds the other of AS and 9S, and so takes the ten or not.
    gone = Counter(map(pa.Card, [*range(24)] * 2)) - Counter(pa.parse_cards("TS AS 9S"))
    start = f"hand: TS; trump: H; won: 100; gone: {' '.join(map(str, gone.elements()))}"
    ends = [cli_json("analyse", f"{start} {card}")["actions"][0]["points"] for card in ("AS", "9S")]
    assert ends == pytest.approx([20, -30], abs=0.01)
    found = cli_json("analyse", start, "trick: 24")
    low, high = found["actions"][0]["points_interval"]
    assert -30 < low < -5 < high < 20
    assert (found["forgotten"], "line" in found) == (1, False)
    assert "averages over 6 forgotten cards" in cli("analyse", text(more="trick: 7"), *QUICK).stdout
    [value] = (
        pa.agent("champion:iterations=10,objective=points")
        .analyse(pa.parse_position(f"{start}; trick: 24"))
        .actions
    )
    assert value.error > 1


def test_what_cannot_average_over_forgotten_cards_refuses_them():
    view = position(more="trick: 7")
    assert pa.agent("policy").act(view) in view.legal_actions()
    assert pa.what_if(view, "9C", "AH", worlds=50).gain > 0
    for call in (view.observation, lambda: pa.Networks().value([view]), lambda: pa.Search(view, "ismcts")):
        with pytest.raises(ValueError, match="leaves some out"):
            call()


BY_SUITS = "Hearts: A K Q 9\nSpades: A Q J\nDiamonds: A J\nClubs: 10 K 9"
START = f"{CLEAN['hand']}; upcard: TH"


@pytest.mark.parametrize(
    "typed",
    [
        f"{BY_SUITS}\nUpcard: 10 of hearts",
        f"Turned up: 10♥\r\n{BY_SUITS}",
        f"v1\ntrump: hearts\n\n{BY_SUITS}\nupcard: ten",
        "♥ AKQ9\n♠ AQJ\n♦ AJ\n♣ 10K9\nupcard:\n♥10",
        BY_SUITS.replace("\n", ", ") + ", upcard: TH",
    ],
)
def test_a_hand_may_be_typed_a_suit_to_a_line(typed):
    assert pa.parse_position(typed) == pa.parse_position(START)
    assert pa.parse_record(f"{typed}\n1. 9C JC draw QD") == pa.parse_record(f"{START}\n1. 9C JC draw QD")


@pytest.mark.parametrize("typed", ["I hold\nfour hearts\tand more", f"{START}\nthey dealt\nlast: time"])
def test_prose_is_refused_with_the_form_that_works(typed):
    with pytest.raises(ValueError, match="is not a field") as raised:
        pa.parse_position(typed)
    assert "\\x" not in str(raised.value)
    assert pa.parse_position(str(raised.value).split("as in '")[1].split("'")[0]) == pa.parse_position(START)


@pytest.mark.parametrize(
    ("fields", "scores"),
    [
        ("trick: 4; their melds: 100 aces", (0, 100)),
        ("trick: 4; melds: marriage:H pinochle; their melds: kings(KC KD)", (80, 80)),
        ("trick: 4; their melds: kings; rules: standard:kings=90; seat: 1", (90, 0)),
        ("trick: 4; their melds: 100 aces; scores: 0,120", (0, 120)),
        ("gone: 9D AC; melds: pinochle; won: 11; rules: american", (51, 0)),
    ],
)
def test_melds_count_unless_a_score_is_given(fields, scores):
    assert pa.parse_position(f"{START}; {fields}").scores == scores


def test_a_turned_dix_counts_unless_a_score_is_given():
    assert (
        pa.parse_position(f"{CLEAN['hand']}; upcard: 9S").scores
        == pa.parse_record(f"{CLEAN['hand']}; upcard: 9S")[0].scores
        == (0, 10)
    )


@pytest.mark.parametrize(
    ("fields", "won"),
    [
        ("gone: AC KD", (15, 0)),
        ("gone: AC KD; led: 9D", (0, 15)),
        ("gone: AC TD 9D 9S; their melds: marriage:D", (10, 10)),
        ("gone: AC TD KD 9S; their melds: marriage:C; rules: classic", (11, 14)),
        ("gone: AC TD KD 9S; rules: american; scores: 4,21", (4, 21)),
    ],
)
def test_card_points_that_are_filled_in_come_from_whole_tricks(fields, won):
    assert pa.parse_position(f"{START}; {fields}").card_points == won


def test_so_do_those_of_forgotten_cards():
    assert all(
        points % 5 == 0
        for n in range(2, 13)
        for points in pa.parse_position(f"{START}; trick: {n}").card_points
    )
