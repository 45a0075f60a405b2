"""Stepping through a stored deal, and trying other lines from it."""

from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from pinochle_ai._analysis.drawing import marks_for, table_of
from pinochle_ai._analysis.levels import level_like
from pinochle_ai._analysis.moves import PASS, Move, moves_of, start_of
from pinochle_ai._analysis.review import REVIEWER, Annotated, Review, annotate, cost_of_a_choice, review
from pinochle_ai._common.intervals import Estimate
from pinochle_ai._engine import Action, Agent, Deal, View
from pinochle_ai._storage.records import Record
from pinochle_ai._web.advice import advice_for, chances_through
from pinochle_ai._web.opening import Deals


class MatchGrade(NamedTuple):
    cost: float  # in points a choice
    level: str


class Studying:
    def __init__(self, deals: Deals, number: int = 1) -> None:
        self._deals = deals
        self._reviewed: dict[int, Annotated] = {}  # by number
        self._grade: MatchGrade | None = None
        self._moves: list[Move] = []  # of the game, or of another line
        self._fork: int | None = None  # the step at which another line leaves the game
        self._step, self._is_retrying = 0, False
        self._attempt: tuple[Move, Review] | None = None  # at doing better than a marked move
        self.choose(number)

    def choose(self, number: int) -> None:
        self.annotated = self._reviewed.get(number) or annotate(self._deals.numbered(number))
        self.seat = self.annotated.record.seats[0]  # the near one
        self.back_to_game(0)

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
                stored = self._deals.numbered(number)
                texts.append(stored.deal.view(stored.seats[0]).to_record())
        return "\n".join(texts)

    def go_to(self, step: int) -> None:
        self._step = max(0, min(step, len(self._moves)))
        self._is_retrying, self._attempt = False, None

    def back_to_game(self, step: int | None = None) -> None:
        """By default where another line left it."""
        step = (self._step if self._fork is None else self._fork) if step is None else step
        self._moves, self._fork = self.annotated.moves, None
        self.go_to(step)

    def turn_table(self) -> None:
        self.record.require_whole("turning the table")
        self.seat = 1 - self.seat

    def review(self) -> None:
        self.annotated = self._review_of(self.record.number)
        self.back_to_game()

    def grade(self) -> None:
        if not self._deals.own:
            raise ValueError("only a match or a record of your own can be graded")
        deals = map(self._review_of, range(1, self._deals.own + 1))
        cost = cost_of_a_choice([summary for one in deals for summary in one.summaries])
        self._grade = MatchGrade(cost, level_like(cost))
        self.review()
        self.go_to(0)

    def next_mistake(self) -> bool:
        """Of the near player. In a person's own game it goes on into the later deals."""
        # At the start of a deal that has no review yet, a mistake in its first move has not been shown.
        start = (self._step if self._fork is None else self._fork) + bool(self.annotated.summaries)
        self.review()
        for number in range(self.record.number, max(self.record.number, self._deals.own) + 1):
            deal = self._review_of(number)
            seat = self.seat if number == self.record.number else deal.record.seats[0]
            for step, (move, found) in enumerate(zip(deal.moves, deal.reviews, strict=True)):
                if step >= start and move.player == seat and found and found.is_mistake:
                    self.annotated, self.seat = deal, seat
                    self.back_to_game(step)
                    return True
            start = 0
        return False

    def retry(self) -> None:
        if self._to_retry is None:
            raise ValueError("go to a mistake first")
        self.back_to_game(self._to_retry)
        self._is_retrying = True

    @property
    def _to_retry(self) -> int | None:
        """The step of the marked move that is on the table, or that another line replaces."""
        step = self._step if self._fork is None else self._fork
        found = self.annotated.reviews[step] if step < len(self.annotated.reviews) else None
        return step if found and found.grade else None

    def _review_of(self, number: int) -> Annotated:
        if number not in self._reviewed:
            stored = self._deals.numbered(number)
            seats = stored.seats[:1] if self._deals.own else stored.seats
            self._reviewed[number] = annotate(stored, REVIEWER, seats=seats)
        return self._reviewed[number]

    def play(self, action: Action) -> None:
        view, step = self.view, self._step
        if action not in view.legal_actions():
            raise ValueError(f"{action} is not legal now")
        is_attempt = self._fork in (None, step) and self._to_retry == step
        if not is_attempt and step < len(self._moves) and self._moves[step].action == action:
            self.go_to(step + 1)
            return
        # From one side, the opponent's cards are drawn from what their play suggests.
        deal = self._now.copy() if self.record.seat is None else view.worlds(1, 0, inference=True)[0]
        deal.apply(action)
        opponent = Agent("network", 0)
        while not deal.is_over and (deal.player not in self.record.seats or deal.legal_actions() == [PASS]):
            deal.apply(opponent.act(deal.view(deal.player)))
        self._fork = min(step, step if self._fork is None else self._fork)
        self._moves = moves_of(deal)
        self.go_to(len(self._moves))
        if is_attempt:
            self._attempt = self._moves[step], self._judged(self._moves[step], step)

    def _judged(self, move: Move, step: int) -> Review:
        """A new search might differ a little from the review on the table."""
        known = self.annotated.reviews[step]
        if known and move.action == known.best:
            return Review(known.best, Estimate(0, 0), Estimate(0, 0), known.by_match)
        return known if known and move.action == self.annotated.moves[step].action else review(move)

    def play_best(self, effort: str) -> None:
        known = self.annotated.reviews[self._step] if self._to_retry == self._step else None
        self.play(known.best if known else advice_for(self.view, effort).ranking[0].action)

    def shown(self, effort: str, *, advises: bool) -> dict[str, Any]:
        view, step, hides = self.view, self._step, self._is_retrying
        seats = sorted(self.record.seats, key=lambda seat: seat != self.seat)
        is_judged = self._fork is None and step < len(self._moves) and not hides
        found = self.annotated.reviews[step] if is_judged else None
        marks = marks_for(self._moves[step], found) if found else {}
        # A second try is made with the cards that the player saw.
        views = [view] if hides else [self._now.view(seat) for seat in seats]
        return {
            "view": view,
            "annotated": self.annotated,
            "seat": self.seat,
            "table": table_of(views, self.record.names, marks),
            "marks": marks,
            "moves": self._moves,
            "step": step,
            "last": next((move for move in self._moves[:step][::-1] if move.action != PASS), None),
            "fork": self._fork,
            "review": found,
            "can_retry": self._to_retry is not None,
            "is_retrying": hides,
            "attempt": self._attempt,
            "can_grade": bool(self._deals.own),
            "grade": self._grade if step == 0 else None,
            "advice": advice_for(view, effort) if advises and view.legal_actions() and not hides else None,
            "chances": chances_through(self._moves, self.line.view(self.seat)),
        }
