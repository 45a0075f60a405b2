"""Typed positions: the text form, the ways that people type it, and the refusals."""

import pickle
from pathlib import Path

import pytest

import pinochle_ai as pa

DATA = Path(__file__).parents[1] / "data"
HAND = "hand=AH KH QH 9H AS QS JS AD JD TC KC 9C"
START = f"{HAND}; upcard=TH"
LATER = f"{START}; gone=9D 9D JC JC 9S 9S"


def views(rules, agent, deals):
    player = pa.agent(agent, seed=1)
    for seed in range(deals):
        deal = pa.Deal(seed, rules=rules, dealer=seed % 2, scores=(seed, 300))
        while not deal.is_over:
            yield (view := deal.view(deal.player))
            deal.apply(player.act(view))


def facts(view):
    table = view.player, view.dealer, view.trick, view.phase, view.scores, view.card_points, view.rules
    cards = view.hand, view.gone, view.unseen, view.upcard, view.led, view.face_up(0), view.face_up(1)
    return table, cards, view.legal_actions(), hash(view)


def texts(cards):
    return " ".join(map(str, cards))


@pytest.mark.parametrize("rules", ["standard", "classic", "classic:counting=running"])
@pytest.mark.parametrize("agent", ["greedy", "random"])
def test_every_position_of_real_deals_round_trips(rules, agent):
    for view in views(rules, agent, 60):
        typed = pa.parse_position(view.to_text())
        assert facts(typed) == facts(view)
        assert typed.to_text() == view.to_text()


def test_the_network_sees_a_typed_position_as_it_sees_the_real_one():
    policy = pa.agent("policy:solver=off")
    for view in views("standard", "greedy", 20):
        assert policy.act(pa.parse_position(view.to_text())) == policy.act(view)


def test_version_1_is_still_read_and_written():
    lines = (DATA / "positions-v1.txt").read_text().splitlines()
    assert [pa.parse_position(line).to_text() for line in lines] == lines
    assert {pa.parse_position(line).phase for line in lines} == {"lead", "reply", "meld"}


@pytest.mark.parametrize(
    "text",
    [
        "hand=AH,KH,QH,9H,AS,QS,JS,AD,JD,TC,KC,9C upcard=TH scores=120,80",
        "\ufeffV1\r\nMy hand: a♥ k♥ q♥ 9♥ a♠ q♠ j♠ a♦ j♦ 10♣ k♣ 9♣\r\n\r\nUp card: 10h\r\nScore: 120-80\r\n",
        f"scores = 120 to 80 |\tupcard = ten of hearts |\u00a0{HAND} | melds=none | trump=hearts | gone=",
    ],
)
def test_people_type_it_in_many_ways(text):
    assert pa.parse_position(text) == pa.parse_position(f"{START}; scores=120,80")


def test_melded_cards_have_served():
    view = "hand=AH KH QH 9H AS QS JS AD JD TC KC; upcard=TH; gone=9D 9D JC JC 9S 9S; turn=meld"
    assert texts(pa.parse_position(view).legal_actions()) == "pass exchange dix marriage:H pinochle"
    melded = pa.parse_position(f"{view}; melds=marriage in hearts, dix")
    assert texts(melded.legal_actions()) == "pass pinochle"
    assert texts(melded.face_up(0)) == "9H QH KH"


def test_a_card_that_can_only_have_been_played_leaves_its_meld():
    view = pa.parse_position(f"{START}; gone=KS 9D JC JC; melds=marriage:S; their-melds=marriage(QD KD)")
    assert (texts(view.face_up(0)), texts(view.face_up(1))) == ("QS", "QD KD")


def test_gone_may_include_the_card_led():
    assert pa.parse_position(f"{LATER} KS; led=KS") == pa.parse_position(f"{LATER}; led=KS")


def test_a_playoff_may_be_given_by_its_two_hands():
    view = pa.parse_position("hand=AS TS; their-hand=9S; led=KH; trump=H")
    assert (view.trick, view.phase, texts(view.unseen), len(view.gone)) == (23, "reply", "9S", 45)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "needs your cards"),
        (HAND, "needs the upcard"),
        (f"{HAND}; trump=H", "before the playoff a position needs the upcard"),
        (f"v2; {START}", "format 'v2'"),
        (f"{START}; trump=S", "not of the trump suit"),
        (f"{START}; stack=AS", "'stack' is not a field"),
        (f"{START}; upcard=TH", "upcard is given twice"),
        (f"{START}; led=ZZ", "led: 'ZZ' is not a card"),
        (f"{START}; gone=AS AS", "two AS, but there are 3, in hand, gone, gone"),
        (f"{START}; gone=AS", "each finished trick has two"),
        (f"{START}; turn=reply", "a card is led when"),
        (f"{START}; turn=meld", "after one of tricks 1 to 12"),
        (f"{START}; dealer=me", "dealer does not lead"),
        (f"{START}; scores=1000,0", "already won the match"),
        (f"{START}; scores=5,-3", "your points and then theirs"),
        (f"{START}; scores=5", "yours and then theirs"),
        (f"{START}; gone=AS TS; won=5,5", "the cards gone are worth 20"),
        (f"{START}; gone=AS TS; won=20; scores=0,0; rules=counting=running", "include the cards won"),
        (LATER.replace(" 9C", ""), "hand has 11 cards.*turn=meld"),
        (f"{START}; melds=pinochle", "needs a trick of its own"),
        (f"{LATER}; melds=aces", "aces needs a AC"),
        (f"{LATER}; melds=KH QS", "KH QS is not a whole meld"),
        (f"{LATER}; melds=pinochle(QS", "brackets do not match"),
        (f"{LATER}; melds=pinochle(QS AS)", "pinochle cannot have AS"),
        (f"{LATER}; melds=pinochle(QS)", "lacks JD, which is neither on the table nor gone"),
        (f"{LATER}; their-melds=marriage(KD* QD)", "the first is not face up"),
        (f"{LATER}; their-melds=double-pinochle", "cannot hold"),
        (f"{LATER}; melds=exchange(AH)", "the upcard is the dix"),
        (f"{LATER} KD 9C; their-melds=marriage:D", r"one KD is gone.*marriage:D\(QD KD\)"),
        (f"{LATER}; their-melds=aces kings queens; their-hand=TS", "has 12 cards, but 13"),
        (f"{LATER} 9C TS; their-melds=kings queens marriage:D; rules=classic", "needs a fresh card"),
        ("hand=AS TS; their-hand=9S; trump=H", "the same number of cards"),
        (START + " " * 5000, "at most 4096 bytes"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        pa.parse_position(text)


def test_a_typed_view_has_no_past_but_pickles():
    view = pa.parse_position(LATER)
    assert (view.history, view.draws) == ([], [])
    assert pickle.loads(pickle.dumps(view)) == view
    with pytest.raises(ValueError, match="no history"):
        view.sample(1)


def test_only_the_player_to_act_has_a_text():
    with pytest.raises(ValueError, match="player to act"):
        pa.Deal(1).view(1).to_text()
