"""A game from one side: its text, the views that it gives, and the lines that it refuses."""

import random
import re

import pytest
from engine_support import DATA

import pinochle_ai as pa

START = "hand: AH KH QH 9H AS QS JS AD JD 10C KC 9C\nupcard: 10H\ndealer: them\n"
TWO_TRICKS = START + "1. 9C JC draw QD  # they took it\n2. 9S AS exchange marriage:H draw 9D\n"
SWITCHES = ["fresh_card", "played_dix_scores", "free_dix", "rounding", "raise_pinochle"]


def random_deal(seed):
    rng = random.Random(seed)
    rules = pa.Rules(
        rng.choice(["standard", "classic", "american"]),
        **{name: rng.random() < 0.5 for name in SWITCHES},
        must_head=rng.choice(["always", "trump_lead"]),
        counting=rng.choice(["at_end", "running"]),
        target=rng.choice([1000, 1500]),
    )
    scores = [rng.choice([0, rng.randrange(1000)]) for _ in range(2)]
    return pa.Deal(seed, rules=rules, dealer=seed % 2, scores=scores)


def check_deals(seeds):
    """Returns how many of the records name a fresh card."""
    named = 0
    for seed in seeds:
        deal, agent = random_deal(seed), pa.agent(("greedy", "policy:solver=off", "random")[seed % 3], seed)
        while True:
            for view in (deal.view(0), deal.view(1)):
                assert pa.parse_record(view.to_record()) == [view], view.to_record()
            if deal.is_over:
                break
            deal.apply(agent.act(deal.view(deal.player)))
        named += any("(" in deal.view(seat).to_record() for seat in (0, 1))
    return named


@pytest.mark.filterwarnings("ignore:the networks were trained")
def test_a_record_gives_the_view_of_the_whole_deal_at_every_moment():
    check_deals(range(60))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:the networks were trained")
def test_so_it_does_in_a_thousand_deals_under_random_rules():
    assert check_deals(range(1000)) > 0


def test_passes_are_implied():
    [view] = pa.parse_record(TWO_TRICKS)
    assert " ".join(str(action) for _, action in view.history) == "9C JC pass 9S AS exchange marriage:H"
    assert (view.scores, view.trick, view.turn, str(view.upcard)) == ((50, 0), 3, 0, "9H")
    assert view.draws == pa.parse_cards("QD 9D")


def test_a_hand_may_have_a_line_for_each_suit():
    hand = "hand:\nA K Q 9 of hearts\nA Q J of spades\nA J of diamonds\n10 K 9 of clubs\nupcard: TH"
    assert pa.parse_record(hand) == pa.parse_record(START)


def test_version_1_is_still_read_and_written():
    text = (DATA / "record-v1.txt").read_text()
    views = pa.parse_record(text)
    assert "\n".join(view.to_record() for view in views) == text
    assert [view.scores for view in views] == [(600, 320), (40, 0)]


@pytest.mark.parametrize(
    "tricks",
    [
        "1) 9♣ J♣, drew Q♦\r\n\r\n2) 9♠ A♠, exchanged for 10♥, royal marriage (40), drew 9♦",
        "Trick 1: 9c-jc pass draw: qd\rTrick 2: 9s-as KH QH exchange draw: 9d",
        "\u06f1.\t9C\u00a0JC draw QD\u2028\u06f2.\t9S AS exchange KH QH\n   draw 9D",
        "1. 9C JC no meld (draw QD)\n2. 9S AS swapped the dix for TH, I draw 9D, 40 in trump",
        "1. 9C JC draw QD\n2. 9S AS dix exchange marriage:H draw 9D",
        "- 1 nine of clubs, jack of clubs; draw QD; 2 9S AS exchange heart marriage draw 9D.",
    ],
)
def test_people_write_tricks_in_many_ways(tricks):
    assert pa.parse_record(f"\ufeffDeal 1\n{START}{tricks}") == pa.parse_record(TWO_TRICKS)


@pytest.mark.parametrize(
    ("line", "actions"),
    [
        ("", 3),
        ("2.", 3),
        ("2. 9S", 4),
        ("2. 9S AS", 5),
        ("2. 9S AS exchange", 6),
        ("2. 9S AS exchange KH QH", 6),
    ],
)
def test_a_record_may_stop_anywhere(line, actions):
    [view] = pa.parse_record(f"{START}1. 9C JC draw QD\n{line}")
    assert len(view.history) == actions


def test_a_later_deal_takes_its_rules_scores_and_dealer_from_the_one_before():
    match, greedy = pa.Match(4, rules="american"), pa.agent("greedy")
    while not match.is_over:
        match.apply(greedy.act(match.view(match.player)))
    views = [deal.view(1) for deal in match.deals]
    later = "".join(view.to_record() for view in views[1:])
    bare = re.sub(r"(?m)^(v1|dealer|scores|seat|rules).*\n", "", later)
    assert len(views) > 2
    assert pa.parse_record(views[0].to_record() + bare) == views
    assert pa.parse_record(views[0].to_record() + "v1\n" + START)[1].rules == pa.Rules()


def test_a_fresh_card_is_asked_for_where_it_could_be_one_of_two():
    text = (
        "rules: classic\nhand: AH AH TH TH 9C 9C JC JC 9D 9D TD TD\nupcard: JH\n"
        "1. 9C AC marriage:S draw 9S\n2. AC 9C jacks draw 9S\n"
    ).replace("JC JC", "TC JC")
    with pytest.raises(ValueError, match=r"line 6: name the fresh card .* pinochle\(JD\)"):
        pa.parse_record(text + "3. AD 9D pinochle draw TS")
    for fresh, card in [("JD", "JD"), ("QS* JD", "QS")]:
        [view] = pa.parse_record(text + f"3. AD 9D pinochle({fresh}) draw TS")
        assert view.face_up(1).count(pa.Card(card)) == 2


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "starts with your hand"),
        ("1. 9C JC", "line 1: a deal starts with your hand"),
        ("v2\n" + START, "line 1: this record has the format 'v2'"),
        ("# club\n\n" + START.replace(" 9C", ""), "line 3: hand: .* 12 cards, not 11"),
        (START.replace("10H", "ZZ"), "line 2: upcard: 'ZZ' is not a card"),
        (START + "venue: club", "line 4: 'venue' is not a field of a record"),
        (START + "gone: 9D 9D", "line 4: gone: this belongs in a position"),
        (START + "scores: 1000,0", "line 4: scores: 1000 has already won"),
        (START + "1. JC 9C", "line 4: you lead here, and have no JC.*the dealer"),
        (START + "2. 9C JC", "line 4: trick 1 comes next, not 2"),
        (START + "1. 9C ZZ draw QD", "line 4: 'ZZ' is not a card"),
        (START + "1. 9C\n2. 9S AS", "line 4: a trick has two cards"),
        (START + "1. 9C JC\n2. 9S AS", "line 4: add the card that you drew"),
        (START + "1. 9C 9C draw 9C", "line 4: there is no other 9C: one is played, and one is played"),
        (START + "1. 9C JC pinochle draw QS", "line 4: there is no other QS: one is in your hand"),
        (START + "1. 9C JC double-aces draw QD", "line 4: there is no other A"),
        (START + "1. AS 9S aces draw QD", "line 4: you won this trick, and cannot declare aces"),
        (START + "1. AS 9S pinochle marriage:H draw QD", "line 4: .* declares one meld"),
        (START.replace("10H", "9H") + "1. 9C JC exchange draw QD", "line 4: there is no other 9H"),
        (START + "scores: 995,0\n1. 9H JC", "line 5: the card led has won the match"),
        (START + "1. 9C JC " + "pass " * 100, "line 4: a trick may have at most 400 bytes"),
        (START + "1. 9C JC marriage:D(KS QS) draw QD", "line 4: marriage:D cannot have KS"),
        (START + "1. 9C JC exchange AH draw QD", "line 4: exchange cannot have AH when the upcard is TH"),
        (START + "1. 9C JC QD", "line 4: .* write 'draw'"),
        (START + "9C JC draw QD", "line 4: .* starts with its number"),
        (START + "1. 9C JC draw QD\n9S AS draw 9D", "line 5: .* starts with its number"),
        (START + "1. 9C JC draw QD\nscores: 0,0", "line 5: hand: these fields start a new deal"),
        (START * 20_000, "at most 1,000,000 bytes"),
    ],
    ids=range(28),
)
def test_an_impossible_line_is_refused_by_its_number(text, reason):
    with pytest.raises(ValueError, match=reason):
        pa.parse_record(text)


@pytest.mark.filterwarnings("ignore:the networks were trained")
def test_a_record_with_one_wrong_card_is_refused_or_is_a_possible_deal():
    rng, reasons = random.Random(1), set()
    for seed in range(150):
        deal, greedy = random_deal(seed), pa.agent("greedy")
        while not deal.is_over:
            deal.apply(greedy.act(deal.view(deal.player)))
        text = deal.view(0).to_record()
        card = rng.choice(list(re.finditer(r"\b[9JQKTA][CDHS]\b", text)))
        try:
            [view] = pa.parse_record(
                f"{text[: card.start()]}{pa.Card(rng.randrange(24))}{text[card.end() :]}"
            )
        except ValueError as error:
            reasons.add(re.sub(r"^line \d+: ((you|they) \w+ here)?", "", str(error))[:15])
        else:
            assert view.sample(1).view(0) == view
    assert {", and must play", ", and have no J", "there is no oth"} <= reasons


def test_a_typed_position_has_no_record():
    with pytest.raises(ValueError, match="no history"):
        pa.parse_position(START).to_record()
