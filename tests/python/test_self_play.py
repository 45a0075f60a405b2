"""Targets from an agent's deals against itself."""

import dataclasses
import pickle

import numpy as np
import pytest
from engine_support import DATA

import pinochle_ai as pa
from pinochle_ai._engine import derive_seed

SPEC = "ismcts:root=gumbel,iterations=16"
ARRAYS = [field.name for field in dataclasses.fields(pa.SelfPlay)][:10]


def contents(*chunks):
    return [np.concatenate([getattr(chunk, name) for chunk in chunks]).tobytes() for name in ARRAYS]


def test_each_row_is_what_the_agent_saw_found_and_then_won():
    data, row = pa.self_play(SPEC, 2, seed=5, rules="american"), 0
    for number in range(2):
        seed, first, views = derive_seed(5, number), row, []
        deal = pa.Deal(derive_seed(seed, 0), rules="american:target=30000")
        while not deal.is_over:
            views.append(view := deal.view(deal.player))
            other = deal.view(1 - deal.player).observation()
            found = pa.agent(SPEC, derive_seed(seed, 1 + deal.player)).analyse(view)
            values = found.values if len(view.legal_actions()) > 1 else np.full(42, np.nan)
            assert (data.deals[row], data.players[row], data.actions[row]) == (
                number,
                view.player,
                int(found.best),
            )
            assert data.hidden[row].tolist() == (other[:24] - other[24:48]).tolist()
            assert data.policy[row].tolist() == found.policy.tolist()
            assert np.array_equal(data.values[row], values, equal_nan=True)
            deal.apply(found.best)
            row += 1
        for name, array in pa.observe(views)._asdict().items():
            assert (getattr(data, name)[first:row] == array).all()
        assert data.to_come[first:row].tolist() == [
            deal.view(one.player).margin - one.margin for one in views
        ]
    assert len(data) == row


def test_neither_workers_nor_chunks_change_anything():
    whole = pa.self_play(SPEC, 7, seed=1, workers=1)
    chunks = list(pa.self_play(SPEC, 7, seed=1, workers=3, chunk=3))
    assert [len(set(chunk.deals)) for chunk in chunks] == [3, 3, 1]
    assert contents(whole) == contents(*chunks) != contents(pa.self_play(SPEC, 7, seed=2))
    unseeded = pa.self_play("random", 1)
    assert contents(unseeded) == contents(pa.self_play("random", 1, unseeded.seed))


def test_chunks_are_played_only_when_they_are_wanted():
    assert next(pa.self_play("random", 10**9, chunk=2)).deals[-1] == 1


@pytest.mark.parametrize("name", [name for name, _, _ in pa._engine.agent_catalogue()])
def test_any_built_in_agent_plays_and_its_values_are_points(name):
    searches = "iterations" in pa.agent(name).options
    data = pa.self_play(pa.agent(name + ":iterations=12" * searches), 1, seed=1)
    taken = np.arange(len(data)), data.actions
    assert data.legal[taken].all()
    assert (data.policy * data.legal).sum(1) == pytest.approx(1)
    assert (~np.isnan(data.values[taken])).tolist() == (searches & (data.legal.sum(1) > 1)).tolist()
    assert not searches or np.nanstd(data.values[taken]) > 5


def test_the_file_holds_it_all_and_the_sample_still_opens(tmp_path):
    data = pa.self_play("greedy", 1, seed=2**64 - 1)
    data.save(tmp_path / "own.npz")
    assert contents(pickle.loads(pickle.dumps(data))) == contents(data)
    for path in (tmp_path / "own.npz", DATA / "self-play-v1.npz"):
        with np.load(path) as stored:
            assert sorted(stored) == sorted([*ARRAYS, "format", "spec", "rules", "seed"])
            assert (stored["format"], stored["rules"], int(stored["seed"])) == (1, "standard", 2**64 - 1)
            assert [stored[name].dtype for name in ARRAYS] == [getattr(data, name).dtype for name in ARRAYS]
            assert stored["observations"][0].tolist() == data.observations[0].tolist()


@pytest.mark.parametrize(
    ("terms", "error", "cause"),
    [
        ({"agent": "champion:objective=match"}, ValueError, "for points"),
        ({"agent": "mine.py::Bot"}, TypeError, "built-in"),
        ({"deals": 0}, ValueError, "deals"),
        ({"deals": 10**6}, ValueError, "chunk=1000"),
        ({"chunk": 0}, ValueError, "chunk"),
        ({"workers": 0}, ValueError, "workers"),
        ({"seed": -1}, ValueError, "seed"),
    ],
)
def test_bad_terms_are_named(terms, error, cause):
    with pytest.raises(error, match=cause):
        pa.self_play(**{"agent": "random"} | terms)
