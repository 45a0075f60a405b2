"""A match against one of the levels. All that it shows comes from your view."""

from typing import Any

from pinochle_ai._analysis.drawing import table_of
from pinochle_ai._analysis.game import YOU, Game
from pinochle_ai._analysis.moves import Move, moves_of
from pinochle_ai._analysis.review import Review, review
from pinochle_ai._engine import Action, Deal
from pinochle_ai._web.advice import advice_for, ahead_of, chances_through


class Playing:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.number = len(game.match.deals)  # of the deal on the table, which stays there when it is over
        self._warning: tuple[Action, Review] | None = None
        self._hinted = False
        self._advance()

    @property
    def deal(self) -> Deal:
        return self.game.match.deals[self.number - 1]

    def play(self, action: Action, *, tutor: bool) -> list[dict[str, Any]]:
        """Returns the tables to show on the way to your next turn."""
        before = self.deal
        if before.is_over:
            raise ValueError("this deal is over")
        after = before.copy()
        after.apply(action)
        if tutor and (found := review(Move(before, before.view(YOU), action, after))).is_mistake:
            self._warning = action, found
            return []
        moves = [self.game.apply(action), *self._advance()]
        shown = [move for move in moves[:-1] if move.action.card is not None or move.points]
        return [table_of([move.after.view(YOU)], self.game.names) for move in shown]

    def hint(self) -> None:
        self._hinted = True

    def reconsider(self) -> None:
        self._warning = None

    def undo(self) -> None:
        self.game.undo()
        self.next_deal()

    def next_deal(self) -> None:
        self.number = len(self.game.match.deals)
        self._advance()

    def to_record(self) -> str:
        return "\n".join(deal.view(YOU).to_record() for deal in self.game.match.deals[: self.number])

    def _advance(self) -> list[Move]:
        self._warning, self._hinted = None, False
        moves = []
        while not self.deal.is_over and not self.game.awaits_you:
            moves.append(self.game.step())
        return moves

    def shown(self, effort: str, *, looks_ahead: bool) -> dict[str, Any]:
        view, moves = self.deal.view(YOU), moves_of(self.deal)
        first = view.trick - (view.phase in ("lead", "reply"))
        advice = advice_for(view, effort) if self._hinted and not view.is_over else None
        marks = {advice.ranking[0].action: "best"} if advice else {}
        return {
            "view": view,
            "marks": marks,
            "names": self.game.names,
            "level": self.game.level,
            "deals": self.game.match.deals[: self.number],
            "table": table_of([view], self.game.names, marks),
            "news": [(move, move.drawn_by(YOU)) for move in moves if move.view.trick >= first],
            "warning": self._warning,
            "advice": advice,
            "ahead": ahead_of(view) if looks_ahead and not view.is_over else None,
            "chances": chances_through(moves, view) if view.is_over else [],
        }
