import functools
import itertools
import math
from collections import Counter

import numpy as np
import pytest
from tournament_support import query

import pinochle_ai as pa
from pinochle_ai import stats
from pinochle_ai._common import intervals as _intervals
from pinochle_ai._storage.store import Outcome
from pinochle_ai._tournaments.statistics import ratings
from pinochle_ai._tournaments.statistics.sprt import Points, SequentialTest, Wins

SCORES = np.array([0, 0.25, 0.5, 0.75, 1])
DEGENERATE = [
    [0, 0, 0, 0, 50],
    [50, 0, 0, 0, 0],
    [0, 0, 50, 0, 0],
    [0, 0, 0, 0, 1],
    [0, 0, 1, 0, 0],
    [0, 7, 0, 0, 0],
]


def outcomes(score, luck=0.5):
    """A pair's chances when `luck` of the pairs that could go either way are split by the cards."""
    moved = luck * min(score, 1 - score) ** 2
    return np.array([(1 - score) ** 2 - moved, 0, 2 * score * (1 - score) + 2 * moved, 0, score**2 - moved])


def normalised(chances):
    mean = chances @ SCORES
    return (mean - 0.5) / math.sqrt(2 * chances @ (SCORES - mean) ** 2) * 800 / math.log(10)


def opened(interval, unbounded):
    low, high = interval
    return -math.inf if unbounded in ("below", "both") else low, math.inf if unbounded in (
        "above",
        "both",
    ) else high


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


# The expected figures of the next two tests are those in fastchess's own tests.
def test_llr_agrees_with_fastchess():
    assert round(stats.llr([365, 16618, 36229, 16974, 390], elo0=0, elo1=2, model="normalized"), 2) == 2.25
    assert round(stats.llr([223, 9863, 21279, 10037, 246], elo0=0.5, elo1=2.5, model="logistic"), 2) == -3.07


def test_elo_agrees_with_fastchess():
    found = stats.elo([34, 54, 63, 64, 75])
    figures = (found.elo, found.error, found.nelo, found.nelo_error, 100 * found.los)
    assert [round(figure, 2) for figure in figures] == [55.58, 27.65, 57.94, 28.28, 100]
    assert round(100 * stats.elo([332, 433, 498, 333, 334]).los, 2) == 5.05


@pytest.mark.parametrize("counts", [*DEGENERATE, [0, 0, 0, 0, 10**9]])
def test_one_kind_of_pair_gives_finite_figures_and_wide_intervals(counts):
    found = stats.elo(counts)
    for name in ("score", "elo", "nelo"):
        low, high = getattr(found, f"{name}_interval")
        assert -math.inf < low <= getattr(found, name) <= high < math.inf
        assert low < high
    assert 0 <= found.los <= 1
    for model, reach in itertools.product(("normalized", "logistic"), (5, 200)):
        assert math.isfinite(stats.llr(counts, -reach, reach, model))
    [(elo, (low, high), _)] = ratings.fit({(0, 1): counts}, anchor=1).values()
    assert elo == pytest.approx(found.elo, abs=0.01)
    assert -math.inf < low <= elo <= high < math.inf
    assert low < high


def test_the_other_side_gets_the_opposite_figures():
    ours, theirs = stats.elo([3, 1, 20, 2, 9]), stats.elo([9, 2, 20, 1, 3])
    assert (ours.elo, ours.nelo, ours.error) == pytest.approx((-theirs.elo, -theirs.nelo, theirs.error))
    assert ours.los + theirs.los == pytest.approx(1)


@pytest.mark.parametrize("counts", [[1, 2, 3], [1, 2, 3, 4, -1], [1, 2, 3, 4, 0.5], "12345", None, [0] * 5])
def test_bad_counts_are_refused(counts):
    with pytest.raises(ValueError, match="counts"):
        stats.elo(counts)


def test_bad_hypotheses_are_refused():
    with pytest.raises(ValueError, match="normalized and logistic"):
        stats.llr([1] * 5, model="bayesian")
    for elo0, elo1 in ((5, 5), (5, 0), (0, math.nan), (0, 1e6)):
        with pytest.raises(ValueError, match="elo0 must be below elo1"):
            stats.llr([1] * 5, elo0, elo1)


@pytest.mark.parametrize("pairs", [10, 20, 50, 100, 1000])
@pytest.mark.parametrize(
    "chances",
    [
        *(outcomes(score) for score in (0.5, 0.6, 0.8, 0.95, 0.98, 0.02)),
        np.array([0.01, 0.02, 0.9, 0.02, 0.05]),  # agents that seldom differ
        np.array([0, 0, 0.97, 0, 0.03]),
        np.array([0, 0, 0.03, 0.04, 0.93]),
    ],
    ids=str,
)
def test_intervals_cover(chances, pairs):
    drawn = [tuple(counts) for counts in np.random.default_rng(1).multinomial(pairs, chances, 2000)]
    found, score = list(map(functools.cache(stats.elo), drawn)), chances @ SCORES
    most = 0.965 if pairs == 1000 and chances[[0, 2, 4]].min() > 0.01 else 1  # few err on the wide side
    elos = [opened(f.elo_interval, f.elo_unbounded) for f in found]
    nelos = [f.nelo_interval for f in found]  # even for a reader who overlooks the flag
    assert coverage([f.score_interval for f in found], score) >= 0.93
    assert coverage(elos, _intervals.to_elo(score)) >= 0.93
    assert coverage(nelos, normalised(chances)) >= 0.93
    assert max(coverage(elos, _intervals.to_elo(score)), coverage(nelos, normalised(chances))) <= most + 0.01


@pytest.mark.parametrize("pairs", [2, 5, 100])
def test_points_intervals_cover_when_a_matchs_deals_move_together(pairs):
    rng, intervals = np.random.default_rng(2), []
    for _ in range(2000):
        deals = rng.integers(6, 12, pairs)
        margins = (deals * rng.normal(20, 40, pairs)).round()
        samples = Counter(zip(margins.tolist(), deals.tolist(), strict=True))
        intervals.append(_intervals.ratio_of(samples, _intervals.SWING).interval)
    assert 0.93 <= coverage(intervals, 20) <= 0.965


@pytest.mark.parametrize("duel", [("policy:never=jacks", "policy"), ("greedy", "random")], ids=str)
def test_points_intervals_cover_in_real_duels_even_where_few_pairs_differ(duel, tmp_path):
    pa.tournament(duel, pairs=2500, unit="deal", db=tmp_path / "t.db")
    margins = np.ravel(query(tmp_path / "t.db", "SELECT margin / 2.0 FROM pairs"))
    for pairs in (10, 20, 50, 100, 400):
        samples = np.random.default_rng(pairs).choice(margins, (1500, pairs)).tolist()
        intervals = [_intervals.mean_of(sample, _intervals.SWING).interval for sample in samples]
        assert 0.93 <= coverage(intervals, margins.mean()) <= (0.975 if pairs == 400 else 1)


def test_a_sweep_bounds_a_rating_as_it_does_the_pairing():
    sweep, close = [0, 0, 0, 0, 20], [3, 0, 10, 0, 7]
    own = stats.elo(sweep)
    assert (round(own.elo_interval[0]), own.elo_unbounded, own.nelo_unbounded) == (326, "above", "above")
    assert stats.elo(sweep[::-1]).elo_unbounded == "below"
    counts = {(0, 1): close, (0, 2): sweep, (1, 2): sweep, (3, 2): sweep}
    for agent, (_, (low, _), unbounded) in ratings.fit(counts, anchor=2).items():
        assert (low, unbounded) == (own.elo_interval[0], "above"), agent
    assert ratings.best_anchor(counts) == 1
    around = ratings.fit(counts, anchor=1)
    assert around[0][1:] == (stats.elo(close).elo_interval, None)
    assert (around[2][1][1], around[2][2], around[3][2]) == (
        pytest.approx(-own.elo_interval[0]),
        "below",
        "both",
    )


def test_joint_ratings_cover():
    elos, rng = [250, 120, 100, 0], np.random.default_rng(3)
    chances = {
        (a, b): outcomes(1 / (1 + 10 ** ((elos[b] - elos[a]) / 400)))
        for a, b in itertools.combinations(range(4), 2)
    }
    fits = [ratings.fit({ab: rng.multinomial(200, p) for ab, p in chances.items()}, 3) for _ in range(1000)]
    for agent in range(3):
        assert np.mean([fit[agent][0] for fit in fits]) == pytest.approx(elos[agent], abs=2)
        assert 0.93 <= coverage([fit[agent][1] for fit in fits], elos[agent]) <= 0.97


@pytest.mark.parametrize("pairs", [12, 200])
def test_joint_ratings_cover_in_a_wide_field_with_clean_sweeps(pairs):
    elos, rng = [500, 300, 200, 100, -100, -700, 0], np.random.default_rng(5)
    chances = {
        (a, b): outcomes(1 / (1 + 10 ** ((elos[b] - elos[a]) / 400)))
        for a, b in itertools.combinations(range(7), 2)
    }
    fits = [
        ratings.fit({ab: rng.multinomial(pairs, p).tolist() for ab, p in chances.items()}, 6)
        for _ in range(400)
    ]
    for agent in range(6):
        assert coverage([opened(*fit[agent][1:]) for fit in fits], elos[agent]) >= 0.93


def test_a_clear_lead_in_wins_is_one_in_normalised_elo_too():
    assert stats.elo([0, 0, 1, 0, 11]).nelo_interval[0] > 0 > stats.elo([12, 0, 0, 0, 0]).nelo_interval[1]


def test_agents_cut_off_from_the_anchor_get_no_rating():
    assert set(ratings.fit({(0, 1): [1, 0, 2, 0, 3], (2, 3): [3, 0, 2, 0, 1]}, anchor=3)) == {2}


@pytest.mark.parametrize("model", ["normalized", "logistic"])
def test_the_sequential_test_keeps_its_error_rates(model):
    better = outcomes(0.6)
    elo1 = normalised(better) if model == "normalized" else _intervals.to_elo(0.6)
    rng = np.random.default_rng(4)
    for chances, mistake in ((outcomes(0.5), "H1"), (better, "H0")):
        tests = [SequentialTest(Wins(0, elo1, model), 0.1, 0.1) for _ in range(200)]
        for test in tests:
            test.add(Outcome(wins, 2, 0, None) for wins in rng.choice(5, 1000, p=chances))
        assert all(test.accepted for test in tests)
        assert 0.03 <= np.mean([test.accepted == mistake for test in tests]) <= 0.13


@pytest.mark.parametrize(("differing", "spread"), [(1, 25), (0.3, 80), (0.03, 150)])
def test_the_sequential_test_on_points_keeps_its_error_rates(differing, spread):
    rng = np.random.default_rng(5)
    for lead, mistake in ((0, "H1"), (5, "H0")):
        tests = [SequentialTest(Points(0, 5, False), 0.1, 0.1) for _ in range(200)]
        for test in tests:
            margins = 2 * rng.normal(lead / differing, spread, 5000) * (rng.random(5000) < differing)
            test.add(Outcome(2, 2, margin, None) for margin in margins)
        assert all(test.accepted for test in tests)
        assert np.mean([test.accepted == mistake for test in tests]) <= 0.13


@pytest.mark.parametrize("score", [0.5, 0.55, 0.6, 0.8, 0.97])
def test_intervals_of_wins_cover_where_a_sequential_test_stops(score):
    rng, chances, found = np.random.default_rng(6), outcomes(score), []
    for _ in range(300):
        test = SequentialTest(Wins(0, 70, "logistic"), 0.1, 0.1)
        test.add(Outcome(wins, 2, 0, None) for wins in rng.choice(5, 1000, p=chances))
        found.append(stats._elo(test.evidence.counts, _intervals.share_under_stopping(test.pairs)))
    assert coverage([f.score_interval for f in found], score) >= 0.95
    assert (
        coverage([opened(f.elo_interval, f.elo_unbounded) for f in found], _intervals.to_elo(score)) >= 0.95
    )
    assert coverage([f.nelo_interval for f in found], normalised(chances)) >= 0.95


def test_a_confidence_sequence_holds_at_every_number_of_pairs_at_once():
    pairs = np.arange(1, 3001)
    means = np.random.default_rng(7).normal(size=(1000, 3000)).cumsum(axis=1) / pairs
    errors = _intervals.Z / np.sqrt([n * _intervals.share_under_stopping(n) for n in pairs])
    assert 0.95 <= (abs(means) <= errors).all(axis=1).mean() <= 0.985


def test_joint_ratings_cover_where_pairings_share_their_decks():
    """Each deck suits the first agent or does not, whoever it meets."""
    rng, covered = np.random.default_rng(8), Counter()
    for _ in range(400):
        suited = 4 * rng.integers(0, 2, 100)
        wins = {
            ab: suited if ab[0] == 0 else 2 * rng.binomial(2, 0.5, 100)
            for ab in itertools.combinations(range(5), 2)
        }
        counts = {ab: np.bincount(own, minlength=5).tolist() for ab, own in wins.items()}
        decks = {ab: ratings.Dependence(1, list(enumerate(own))) for ab, own in wins.items()}
        for name, dependences in (("by deck", decks), ("apart", None)):
            low, high = ratings.fit(counts, 4, dependences)[0][1]
            covered[name] += low <= 0 <= high
    assert covered["apart"] / 400 < 0.85 < 0.93 <= covered["by deck"] / 400
