"""The rules' vectors and the solver, through the Python face."""

import pytest
from engine_support import deal_at, vectors

import pinochle_ai as pa


@pytest.mark.parametrize("name", ["deals", "worked-example", "american"])
def test_deals(name):
    for line in vectors(name):
        rules = pa.Rules(**line["rules"])
        deal = pa.Deal(deck=line["deck"], rules=rules, dealer=line["dealer"], scores=line["scores"])
        for action, mask in zip(line["actions"].split(), line["legal"].split(), strict=True):
            legal = deal.legal_actions()
            assert [int(one) for one in legal] == [n for n in range(42) if int(mask, 16) >> n & 1]
            assert deal.view(deal.player).legal_actions() == legal
            assert deal.view(1 - deal.player).legal_actions() == []
            deal.apply(action)
        assert (deal.is_over, list(deal.scores), deal.winner) == (True, line["final_scores"], line["winner"])
        assert " ".join(str(action) for _, action in deal.history) == line["actions"]


def test_perft():
    for line in vectors("perft"):
        deal = pa.Deal(deck=line["deck"])
        for action in line["actions"].split():
            deal.apply(action)
        assert [deal.perft(depth + 1) for depth in range(len(line["counts"]))] == line["counts"]


def test_playoffs():
    for line in vectors("playoffs"):
        found = pa.solve_playoff(
            line["leader"], line["other"], line["trump"], rules=pa.Rules(**line["rules"])
        )
        assert found.points == line["points"] == max(found.cards.values())


@pytest.mark.parametrize("rules", ["standard", "classic"])
@pytest.mark.parametrize("seed", range(3))
def test_a_solutions_line_is_legal_and_takes_its_points(seed, rules):
    deal = deal_at(13, seed, rules=rules)
    leader, before = deal.player, deal.view(0).card_points
    solution = pa.solve_playoff(deal.hand(leader), deal.hand(1 - leader), deal.trump, rules=rules)
    for card in solution.line:
        deal.apply(card)
    won = [after - start for after, start in zip(deal.view(0).card_points, before, strict=True)]
    assert (deal.is_over, won[leader], won[1 - leader]) == (True, solution.points, solution.other_points)


def test_a_playoff_is_solved_in_mid_trick():
    solution = pa.solve_playoff("TS", "9S KH", "hearts", led="AS")
    assert (solution.points, solution.other_points, solution.cards) == (10, 25, {pa.Card("9S"): 10})


@pytest.mark.parametrize(
    ("leader", "other", "trump", "named"),
    [
        ("AS", "AS KS", "H", "they have 1 and 2"),
        ("", "", "H", "from 1 to 12"),
        ("AS AS", "AS KS", "H", "AS"),
        ("AS", "KS", "stars", "stars"),
    ],
)
def test_an_impossible_playoff_is_refused(leader, other, trump, named):
    with pytest.raises(ValueError, match=named):
        pa.solve_playoff(leader, other, trump)
