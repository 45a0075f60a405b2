"""Which games a Python agent has in progress, and in which process."""

import pytest
from tournament_support import deals

import pinochle_ai as pa
from pinochle_ai._agents.entrant import entrant_of
from pinochle_ai._tournaments.games import lockstep
from pinochle_ai._tournaments.plan import Conditions

AGENTS = """
import os, random

class Watched:
    latest = None

    def __init__(self):
        Watched.latest = self

    def act(self, view):
        assert Watched.latest is self
        return view.legal_actions()[0]

    def finish(self, view):
        print(os.getpid(), view.player, view.to_record().split("\\n")[1], file=open(__file__ + ".seen", "a"))

class Remembering(Watched):
    decks = set()

    def act_batch(self, views):
        for view in views:
            if view.trick == 1 and view.phase != "meld":
                assert str(view.hand) not in self.decks, "again"
                self.decks.add(str(view.hand))
            assert (view.trump, view.trick) != ("H", 20), "hearts"
        return [view.legal_actions()[0] for view in views]

class Lowest:
    def act(self, view):
        return view.legal_actions()[0]

    def finish(self):
        raise KeyError("a namesake")

class Batched(Lowest):
    def act_batch(self, views):
        assert len({view.player for view in views}) == 1
        print(len(views), file=open(__file__ + ".sizes", "a"))
        return [view.legal_actions()[0] for view in views]

class Swayed(Lowest):
    def act_batch(self, views):
        return [random.choice(view.legal_actions()) for view in views]

class Changed(Swayed):
    def act(self, view):
        return view.legal_actions()[0]

class Picky(Lowest):
    def act(self, view):
        return self.act_batch([view])[0]

    def act_batch(self, views):
        if any(view.trump == "H" and view.trick == 3 for view in views):
            raise KeyError("hearts")
        return ["?" if view.trump == "S" else view.legal_actions()[0] for view in views]

class PlainPicky(Picky):
    act_batch = None

    def act(self, view):
        return Picky.act_batch(self, [view])[0]

class Short(Lowest):
    def act_batch(self, views):
        return []

class Finishing(Lowest):
    def finish(self, view):
        print(*view.scores, view.is_over, file=open(__file__ + ".ends", "a"))

class FinishingBatched(Finishing, Batched):
    pass

class Sore(Lowest):
    def finish(self, view):
        raise KeyError("lost")
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "mine.py").write_text(AGENTS)
    return f"{tmp_path}/mine.py::"


@pytest.mark.parametrize("decks", [None, [pa.Deal(seed) for seed in range(40)]], ids=["shuffled", "given"])
def test_plain_act_has_one_game_at_a_time_and_no_process_meets_a_deck_twice(own, decks, tmp_path):
    agents = ["random", own + "Watched", "greedy"]
    assert pa.tournament(agents, pairs=40, unit="deal", workers=2, decks=decks).forfeits == []
    seen = (tmp_path / "mine.py.seen").read_text().splitlines()
    assert len(seen) == len(set(seen)) == 160
    assert len({line.split()[0] for line in seen}) == len({tuple(line.split()[:2]) for line in seen})


def test_games_that_are_played_again_after_a_fault_get_a_new_process(own):
    [forfeit] = pa.tournament([own + "Remembering", "random"], pairs=8, unit="deal", workers=1).forfeits
    assert "hearts" in forfeit.reason


def played(spec, db, **settings):
    results = pa.tournament(
        {"mine": spec, "other": "random"}, db=db, **{"unit": "deal", "workers": 1} | settings
    )
    return results, deals(db)


def test_act_batch_gets_many_views_and_plays_the_same_games(own, tmp_path):
    assert (
        played(own + "Batched", tmp_path / "a.db", pairs=40)[1]
        == played(own + "Lowest", tmp_path / "b.db", pairs=40)[1]
    )
    assert max(map(int, (tmp_path / "mine.py.sizes").read_text().split())) == 40


def test_its_batches_do_not_depend_on_workers_or_on_a_break(own, tmp_path):
    played(own + "Swayed", tmp_path / "a.db", pairs=64)
    resumed = played(own + "Swayed", tmp_path / "a.db", pairs=100, workers=2)[1]
    assert resumed == played(own + "Swayed", tmp_path / "b.db", pairs=100)[1]
    played(own + "Swayed", tmp_path / "c.db", pairs=40)
    assert played(own + "Swayed", tmp_path / "c.db", pairs=100)[1][80:] == resumed[80:]


def test_a_fault_in_a_batch_forfeits_only_the_games_that_cause_it(own, tmp_path):
    batched, rows = played(own + "Picky", tmp_path / "a.db", pairs=12)
    plain, plain_rows = played(own + "PlainPicky", tmp_path / "b.db", pairs=12)
    assert (rows, batched.forfeits) == (plain_rows, plain.forfeits)
    assert 0 < len(rows) < 24
    assert len(batched.forfeits) == 2
    assert "one action for each" in played(own + "Short", tmp_path / "c.db", pairs=1)[0].forfeits[0].reason


@pytest.mark.parametrize("name", ["Finishing", "FinishingBatched"])
def test_finish_is_shown_the_end_of_every_deal(own, name, tmp_path):
    _, rows = played(own + name, tmp_path / "t.db", pairs=2, unit="match")
    ends = (tmp_path / "mine.py.ends").read_text().splitlines()
    assert sorted(ends) == sorted(f"{row[9]} {row[10]} True" for row in rows)


def test_a_fault_in_finish_is_only_logged(own, tmp_path, capfd):
    results, rows = played(own + "Sore", tmp_path / "t.db", pairs=1)
    assert (results.forfeits, len(rows)) == ([], 2)
    assert "Sore.finish raised KeyError" in capfd.readouterr().err


def test_a_wrapper_or_a_subclass_plays_by_its_own_act(own, tmp_path):
    class Wrapper:
        def __init__(self):
            self.inner = pa.agent("greedy", 0)

        def __getattr__(self, name):
            return getattr(object.__getattribute__(self, "inner"), name)

        def act(self, view):
            return view.legal_actions()[0]

    agents = [own + "Lowest", Wrapper(), own + "Changed"]
    lowest, *others = (played(agent, tmp_path / f"{n}.db", pairs=1)[1] for n, agent in enumerate(agents))
    assert others == [lowest, lowest]


def test_a_built_in_agent_takes_a_batch():
    agent, views = pa.agent("flat:iterations=20", 1), [pa.Deal(seed).view(0) for seed in range(5)]
    assert agent.act_batch(iter(views)) == [agent.act(view) for view in views]
    with pytest.raises(TypeError, match="a list of Views"):
        agent.act_batch(views[0])


@pytest.mark.parametrize("unit", ["deal", "match"])
def test_searches_that_share_the_lanes_play_the_games_that_they_play_alone(unit):
    specs = ["ismcts:iterations=60", "ismcts:iterations=30,solver=off"]
    entrants, terms = [entrant_of(spec) for spec in specs], Conditions(pa.Rules(), unit, (0, 0), 30, "")
    sides = [entrant.built_in() for entrant in entrants]
    assert all(side._searches_many_roots() for side in sides)
    starts = [(game % 2, (game, 100 + game, 200 + game), None) for game in range(21)]
    for start, game in zip(starts, lockstep.play(sides, entrants, starts, terms), strict=True):
        [alone] = lockstep.play(sides, entrants, [start], terms)
        assert (game.deals, game.actions) == (alone.deals, alone.actions)
        assert [work[:2] for work in game.searches] == [work[:2] for work in alone.searches]
        assert min(game.seconds) > 0
