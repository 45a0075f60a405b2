"""What-ifs over many positions, against the best other action, and in chosen worlds."""

import math
import statistics

import pytest
from engine_support import deal_at, to_come, views_of

import pinochle_ai as pa

VIEW = pa.Deal(1).view(0)
FIRST, *_, LAST = VIEW.legal_actions()


def test_the_interval_of_many_positions_is_over_their_own_gains():
    deals = [deal_at(13, seed) for seed in range(30)]
    firsts, lasts = ([deal.legal_actions()[place] for deal in deals] for place in (0, -1))
    found = pa.what_if([deal.view(deal.player) for deal in deals], firsts, lasts, agent="greedy", worlds=50)
    gains = [
        to_come(deal, "greedy", first) - to_come(deal, "greedy", last)
        for deal, first, last in zip(deals, firsts, lasts, strict=True)
    ]
    assert (found.gains, found.instead_of, found.worlds) == (tuple(gains), tuple(lasts), 1500)
    assert found.gain == pytest.approx(statistics.mean(gains))
    error = 2.045 * statistics.stdev(gains) / math.sqrt(30)
    assert found.gain_interval[1] - found.gain == pytest.approx(error, rel=0.1)


def test_a_few_playoffs_that_show_no_gain_do_not_rule_one_out():
    views = [view for view in views_of(range(9), 1) if view.trick == 23 and len(view.legal_actions()) > 1]
    level = [view for view in views if pa.what_if(view, view.legal_actions()[0], worlds=2).gain == 0][:3]
    found = pa.what_if(level, [view.legal_actions()[0] for view in level], worlds=2)
    assert found.gains == (0, 0, 0)
    assert found.gain_interval[1] > 20


def test_a_list_of_one_is_that_position_and_a_repeat_gets_other_worlds():
    alone = pa.what_if(VIEW, FIRST, LAST, agent="greedy", worlds=20)
    assert pa.what_if([VIEW], FIRST, LAST, agent="greedy", worlds=20) == alone
    first, second = pa.what_if([VIEW, VIEW], FIRST, LAST, agent="greedy", worlds=20).gains
    assert alone.gain == first != second


def test_the_best_other_action_is_the_solvers_in_the_playoff_and_a_clear_meld_before():
    for view in views_of([1, 2], 3):
        if view.trick > 12 and len(view.legal_actions()) > 1:
            best, second, *_ = pa.agent("flat").analyse(view).actions
            assert pa.what_if(view, best.action, worlds=2).gain == pytest.approx(
                best.value - second.value, abs=1e-3
            )
    view = pa.parse_position("hand=AH AS AD AC KC QC 9S JS 9D TD 9C; upcard=TH; turn=meld; trick=11")
    assert pa.what_if([view] * 2, "pass", worlds=2).instead_of == (pa.Action("aces"),) * 2
    assert pa.what_if(view, "aces", worlds=2).instead_of != (pa.Action("aces"),)


def test_given_worlds_are_the_ones_played():
    deal = deal_at(12, 3)
    view, (first, *_, last) = deal.view(deal.player), deal.legal_actions()
    worlds = view.worlds(6, seed=1)
    gains = [to_come(world, "greedy", first) - to_come(world, "greedy", last) for world in worlds]
    found = pa.what_if([view] * 2, first, last, agent="greedy", worlds=[worlds[:2], worlds[2:]])
    assert found.gains == pytest.approx([statistics.mean(gains[:2]), statistics.mean(gains[2:])])


def test_inferred_worlds_are_nearer_the_truth():
    class Watcher:
        def __init__(self):
            self.hands = []

        def act(self, view):
            if view.trick == 10 and view.phase == "reply":
                self.hands.append(set(view.hand))
            return view.legal_actions()[0]

    policy, shared = pa.agent("policy"), {False: 0, True: 0}
    for seed in range(3):
        deal = pa.Deal(seed)
        while (view := deal.view(deal.player)).trick < 10:
            deal.apply(policy.act(view))
        for inference in shared:
            watcher, legal = Watcher(), view.legal_actions()
            pa.what_if(view, *legal[:2], agent="greedy", opponent=watcher, worlds=4, inference=inference)
            shared[inference] += sum(len(hand & set(deal.hand(1 - view.player))) for hand in watcher.hands)
    assert shared[True] > shared[False]


@pytest.mark.parametrize(
    ("start", "terms", "error", "cause"),
    [
        ([], {}, ValueError, "no positions"),
        ([VIEW, "AS"], {}, TypeError, "position 1: .* a View or a Deal"),
        ([VIEW, pa.Deal(1).view(1)], {}, ValueError, "position 1: it is not this player's turn"),
        ([VIEW] * 2, {"action": [FIRST, "run"]}, ValueError, "position 1: run is not legal"),
        ([VIEW] * 2, {"action": [FIRST]}, ValueError, "got 1 actions for 2"),
        (
            [VIEW] * 2,
            {"worlds": [[pa.Deal(1)], [pa.Deal(2)]]},
            ValueError,
            "position 1: world 0 does not fit",
        ),
        (VIEW, {"worlds": []}, ValueError, "empty"),
        (VIEW, {"worlds": [pa.Deal(1)], "inference": True}, ValueError, "not both"),
        (pa.Deal(1), {"inference": True}, ValueError, "keeps both hands"),
        (pa.parse_position(VIEW.to_text()), {"inference": True}, ValueError, "no history"),
    ],
)
def test_a_bad_position_is_named(start, terms, error, cause):
    with pytest.raises(error, match=cause):
        pa.what_if(start, **{"action": FIRST, "instead_of": LAST, "agent": "greedy", "worlds": 2} | terms)


def test_a_frame_of_decisions_gives_the_views_for_a_study():
    results = pa.tournament(["greedy", "random"], pairs=2, unit="deal", workers=1)
    frame = pa.decisions(results, views=True)
    assert [view.to_text() for view in frame["view"]] == frame.position.tolist()
    assert frame.legal_actions.map(len).tolist() == frame.choices.tolist()
    rows = frame[frame.choices > 1][:3]
    assert len(pa.what_if(rows["view"], rows.action, worlds=2).gains) == 3
    with pytest.raises(ValueError, match="position 0: there is no other legal action"):
        pa.what_if(frame[frame.choices == 1]["view"][:1], frame[frame.choices == 1].action[:1])
