"""Stepping through a stored deal, and trying other lines from it."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from pinochle_ai._analysis.drawing import table_of
from pinochle_ai._analysis.moves import PASS, moves_of, start_of
from pinochle_ai._analysis.review import REVIEWER, annotate
from pinochle_ai._engine import Action, Agent, Deal, View
from pinochle_ai._storage.records import Record
from pinochle_ai._web.advice import advice_for, chances_through


class Studying:
    def __init__(self, deal_numbered: Callable[[int], Record], number: int = 1) -> None:
        self._deal_numbered = deal_numbered
        self.choose(number)

    def choose(self, number: int) -> None:
        self.annotated = annotate(self._deal_numbered(number))
        self.seat = self.annotated.record.seats[0]  # the near one
        self._moves, self._step = self.annotated.moves, 0
        self._fork: int | None = None  # the step at which another line leaves the game

    @property
    def record(self) -> Record:
        return self.annotated.record

    @property
    def line(self) -> Deal:
        """To its end."""
        return self._moves[-1].after if self._moves else self.record.deal

    @property
    def _now(self) -> Deal:
        return self._moves[self._step - 1].after if self._step else start_of(self.line)

    @property
    def view(self) -> View:
        """Of the player to act, if their cards are known."""
        now = self._now
        return now.view(now.player if now.player in self.record.seats and not now.is_over else self.seat)

    def whole_record(self) -> str:
        if self.record.seat is None:
            raise ValueError("only one player's record can be continued")
        texts = []
        with suppress(ValueError):  # past the last deal
            for number in count(1):
                stored = self._deal_numbered(number)
                texts.append(stored.deal.view(stored.seats[0]).to_record())
        return "\n".join(texts)

    def go_to(self, step: int) -> None:
        self._step = max(0, min(step, len(self._moves)))

    def turn_table(self) -> None:
        self.record.require_whole("turning the table")
        self.seat = 1 - self.seat

    def review(self) -> None:
        self.back_to_game()
        self.annotated = annotate(self.record, REVIEWER)

    def back_to_game(self) -> None:
        if self._fork is not None:
            self._moves, self._step, self._fork = self.annotated.moves, self._fork, None

    def play(self, action: Action) -> None:
        view = self.view
        if action not in view.legal_actions():
            raise ValueError(f"{action} is not legal now")
        if self._step < len(self._moves) and self._moves[self._step].action == action:
            self._step += 1
            return
        # From one side, the opponent's cards are drawn from what their play suggests.
        deal = self._now.copy() if self.record.seat is None else view.worlds(1, 0, inference=True)[0]
        deal.apply(action)
        opponent = Agent("network", 0)
        while not deal.is_over and (deal.player not in self.record.seats or deal.legal_actions() == [PASS]):
            deal.apply(opponent.act(deal.view(deal.player)))
        self._fork = min(self._step, self._step if self._fork is None else self._fork)
        self._moves = moves_of(deal)
        self._step = len(self._moves)

    def play_best(self, effort: str) -> None:
        self.play(advice_for(self.view, effort).ranking[0].action)

    def shown(self, effort: str, *, advises: bool) -> dict[str, Any]:
        view, step = self.view, self._step
        last = self._moves[step - 1] if step else None
        seats = sorted(self.record.seats, key=lambda seat: seat != self.seat)
        reviews = self.annotated.reviews[: self._fork]
        reviews += [None] * (len(self._moves) - len(reviews))
        return {
            "view": view,
            "annotated": self.annotated,
            "seat": self.seat,
            "table": table_of([self._now.view(seat) for seat in seats], self.record.names, last),
            "moves": self._moves,
            "reviews": reviews,
            "step": step,
            "is_other_line": self._fork is not None,
            "advice": advice_for(view, effort) if advises and view.legal_actions() else None,
            "chances": chances_through(self._moves, self.line.view(self.seat)),
        }
