"""A person, in seat 0, against an agent: what the terminal and the browser share."""

from pathlib import Path

from pinochle_ai._agents.specs import agent
from pinochle_ai._analysis.autosave import Autosave
from pinochle_ai._analysis.levels import level_of
from pinochle_ai._analysis.moves import PASS, Move, moves_of
from pinochle_ai._analysis.saved import text_of
from pinochle_ai._common.text import printable
from pinochle_ai._engine import Action, Agent, Match, derive_seed

YOU = 0


class Game:
    def __init__(self, match: Match, seed: int, spec: str, file: Path | None = None) -> None:
        """`file` holds the match so far."""
        self.match, self._seed, self._spec = match, seed, spec
        self.autosave = Autosave(".jsonl", file)
        self._opponent = agent(spec, derive_seed(seed, 2**32))  # the decks have the low indices
        self._cheats = isinstance(self._opponent, Agent) and self._opponent.cheats
        self.names = ("you", "opponent (cheats)" if self._cheats else "opponent")
        self.level = printable(level_of(spec) or spec)

    @property
    def awaits_you(self) -> bool:
        return self.match.player == YOU and self.match.legal_actions() != [PASS]

    def step(self) -> Move:
        """The opponent's action, or the pass that you have no choice about."""
        if self.match.player == YOU:
            return self.apply(PASS)
        return self.apply(
            Action(self._opponent.act(self.match.deal if self._cheats else self.match.view(1 - YOU)))
        )

    def apply(self, action: Action) -> Move:
        before, number = self.match.deal, len(self.match.deals)
        self.match.apply(action)
        self._save()
        return Move(before, before.view(before.player), action, self.match.deals[number - 1])

    def undo(self) -> Action:
        """Goes back to your latest choice, and returns what you chose."""
        moves = [move for deal in self.match.deals for move in moves_of(deal)]
        yours = [
            n for n, move in enumerate(moves) if move.player == YOU and move.view.legal_actions() != [PASS]
        ]
        if not yours:
            raise ValueError("there is nothing to undo")
        self.match = Match(self._seed, rules=self.match.rules)
        for move in moves[: yours[-1]]:
            self.match.apply(move.action)
        self._save()
        return moves[yours[-1]].action

    def keep_in(self, file: Path) -> None:
        self.autosave.move_to(file, self._text())

    def _save(self) -> None:
        self.autosave.write(self._text())

    def _text(self) -> str:
        return text_of(self.match, self._seed, self._spec, self._cheats)
