"""Positions, rankings and deals as lines for the terminal. Click drops the colours in a pipe."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import click

from pinochle_ai._analysis.appraisal import Appraisal, clearly_worse, is_match_at_stake
from pinochle_ai._analysis.moves import PASS, SUIT_NAMES, Move, arranged, start_of, takings, trick_winner
from pinochle_ai._analysis.prospects import WORLDS, Line, Prospects
from pinochle_ai._analysis.review import GRADES, Annotated, Review
from pinochle_ai._analysis.why import Why
from pinochle_ai._common.intervals import Estimate
from pinochle_ai._engine import Action, Card, Deal, View, record
from pinochle_ai._storage.records import Record


def shown(item: Card | Action) -> str:
    card = item if isinstance(item, Card) else item.card
    return click.style(str(item), fg="red") if card is not None and card.suit in "DH" else str(item)


def cards(held: Iterable[Card], trump: str) -> str:
    suits = groupby(arranged(held, trump), lambda card: card.suit)
    return "  ".join(" ".join(map(shown, suit)) for _, suit in suits) or "-"


def columns(rows: Sequence[Sequence[str]], alignments: str) -> Iterator[str]:
    """`alignments` has < or > for each column."""
    widths = [max(len(click.unstyle(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        pads = (" " * (width - len(click.unstyle(cell))) for cell, width in zip(row, widths, strict=True))
        cells = zip(row, pads, alignments, strict=False)
        yield "  ".join(cell + pad if side == "<" else pad + cell for cell, pad, side in cells).rstrip()


def figure(estimate: Estimate, style: str = "z.1f", scale: float = 1, least: float = -1) -> str:
    """A `scale` of 100 is for a chance, which is at `least` 0, or for a difference of two."""
    if math.isnan(estimate.mean):
        return "not tried"
    mean, error = f"{scale * estimate.mean:{style}}", estimate.error
    if scale == 100 and math.isfinite(error) and (ends := estimate.within(least, 1)) != estimate.interval:
        return "{} ({:z.1f} to {:z.1f})".format(mean, *(100 * end for end in ends))
    return mean + (
        " +-?"
        if math.isinf(error)
        else f" +-{scale * error:{'.0f' if style.endswith('0f') and scale * error >= 1 else '.1f'}}"
        if error
        else ""
    )


def position(view: View) -> Iterator[str]:
    me, them, trump = view.player, 1 - view.player, view.trump
    stock = "playoff" if view.upcard is None else f"upcard {shown(view.upcard)}"
    task = view.phase if view.led is None else f"reply to {shown(view.led)}"
    yield (
        click.style(f"Trick {view.trick}", bold=True)
        + f", trump {SUIT_NAMES[trump]}, {stock}: you are to {task}"
    )
    score, won = view.scores, view.card_points
    rows = [("Score", f"{score[me]} to {score[them]}; points in tricks {won[me]} to {won[them]}")]
    if view.upcard is not None:
        rows.append(("Their face-up", cards(view.face_up(them), trump)))
        rows.append(("Your face-up", cards(view.face_up(me), trump)))
    rows.append(("Your hand", cards(view.hand, trump)))
    yield from ("  " + line for line in columns(rows, "<<"))


def ranking(appraisals: Sequence[Appraisal], by: str = "points") -> Iterator[str]:
    scale = 1 if by == "points" else 100
    rows = [["Action", "Points to come", "Win, %", "Behind" if by == "points" else "Behind, %"]]
    for one in appraisals:
        behind = "" if one is appraisals[0] else figure(one.behind, scale=scale)
        rows.append(
            [shown(one.action), figure(one.points, "+z.1f"), figure(one.win, scale=100, least=0), behind]
        )
    return columns(rows, "<>>>")


def _explained(action: Action, over: Action, why: Why, view: View) -> str:
    """Near the target, rollouts stop early, so their points would mislead."""
    text = why._sentence() if is_match_at_stake(view) else str(why)
    return text and f"{shown(action)} rather than {shown(over)}. {text}"


def why_first(view: View, appraisals: Sequence[Appraisal], by: str, why: Why | None) -> Iterator[str]:
    worse = clearly_worse(appraisals, by)
    if why and worse and (text := _explained(appraisals[0].action, worse.action, why, view)):
        yield text


def prospects(found: Prospects, trump: str) -> Iterator[str]:
    rows = [["Meld", "Lacks", "Drawn, %", "Declared, %"]]
    for chance in found.melds:
        shares = (
            f"{100 * share:.0f}" if share >= 0.01 else "<1" for share in (chance.drawn, chance.declared)
        )
        rows.append([str(chance.meld), cards(chance.lacking, trump), *shares])
    yield from columns(rows, "<<>>") if found.melds else ["No meld is in reach."]
    yield ""
    yield f"The opponent conceals, % of {WORLDS:,} worlds:"
    rows = [["", *"ATKQJ9"]]
    for suit in sorted(SUIT_NAMES, key=lambda suit: suit != trump):
        chances = (found.concealed.get(Card(rank + suit)) for rank in "ATKQJ9")
        rows.append(
            [SUIT_NAMES[suit], *("-" if share is None else f"{100 * share:3.0f}" for share in chances)]
        )
    yield from columns(rows, "<>>>>>>")


def line(found: Line) -> Iterator[str]:
    yield f"Best play for points gives you {found.points} and the opponent {found.other_points}:"
    tricks = zip(found.cards[::2], found.cards[1::2], strict=True)
    yield "  " + ", ".join(f"{shown(led)} {shown(reply)}" for led, reply in tricks)


def declaration(move: Move) -> str:
    return shown(move.action) + (f" +{move.points}" if move.points else "")


def outcome(deal: Deal, names: Sequence[str]) -> Iterator[str]:
    rows = [["", "Melds", "Dixes", "Cards", "Score"]]
    rows += [[names[seat], *map(str, takings(deal, seat)), str(deal.scores[seat])] for seat in (0, 1)]
    yield from columns(rows, "<>>>>")
    yield "{} scores: {} to {}".format("Final" if deal.is_over else "Unfinished, with the", *deal.scores)
    if deal.winner is not None:
        yield f"The match goes to {names[deal.winner]}."


def replay(annotated: Annotated) -> Iterator[str]:
    stored = annotated.record
    deal, names, start = stored.deal, stored.names, start_of(stored.deal)
    yield click.style(f"Deal {stored.number}: {names[0]} v {names[1]}", bold=True)
    opening = "Rules {}, scores {} to {}".format(deal.rules, *record(deal).scores)
    yield f"{opening}, dealer {names[deal.dealer]}, upcard {shown(Card(deal.deck.split()[24]))}"
    yield from columns([[names[seat], cards(start.hand(seat), deal.trump)] for seat in stored.seats], "<<")
    yield ""
    draws = f"Draws ({names[0]} first)" if stored.seat is None else "Your draw"
    rows = [["Trick", "Leader", "Lead", "Reply", "Winner", "Declares", draws]]
    noted = zip(annotated.moves, map(_note, annotated.reviews), strict=True)
    rows += [_trick(list(trick), stored) for _, trick in groupby(noted, lambda one: one[0].view.trick)]
    yield from columns(rows, "><<<<<<")
    yield ""
    yield from outcome(deal, names)
    if annotated.summaries:
        yield from _summaries(annotated)


def _note(found: Review | None) -> str:
    if found is None or not found.differs:
        return ""
    note = f"[{found.best} {figure(found.cost, '+z.1f')}, {figure(found.win_cost, '+z.1f', 100)}%]"
    if found.grade is None:
        return " " + click.style(note, dim=True)
    return " " + click.style(found.grade.sign + note, fg="yellow", bold=True)


def _trick(noted: Sequence[tuple[Move, str]], stored: Record) -> list[str]:
    first, last, names = noted[0][0], noted[-1][0], stored.names
    played = [declaration(move) + note for move, note in noted[:2]]
    declared = [declaration(move) + note for move, note in noted[2:] if move.action != PASS or note]
    winner = trick_winner(noted[1][0]) if len(noted) > 1 else None
    draws = [shown(card) for seat in stored.seats if (card := last.drawn_by(seat)) is not None]
    return [
        *(str(first.view.trick), names[first.player], *[*played, ""][:2]),
        *("" if winner is None else names[winner], ", ".join(declared), " ".join(draws)),
    ]


def _summaries(annotated: Annotated) -> Iterator[str]:
    yield ""
    yield "[X +N, +M%]: the reviewer takes X, which measures N points better and wins M more matches in 100."
    yield ", ".join(f"{grade.sign} {grade.name}" for grade in GRADES) + "; near the target, by the match."
    rows = [["", "Choices", "Points lost a choice", "Matches lost, %", *(one.sign for one in GRADES), "Luck"]]
    for one in annotated.summaries:
        row = [annotated.record.names[one.player], str(one.choices), figure(one.cost)]
        row += [figure(one.win_cost, scale=100), *(str(one.grades[grade]) for grade in GRADES)]
        rows.append([*row, figure(one.luck, "+z.1f")])
    yield from columns(rows, "<>>>>>>>")
    for move, found in zip(annotated.moves, annotated.reviews, strict=True):
        why = found.why() if found and found.is_mistake else None
        if found and why and (text := _explained(found.best, move.action, why, move.view)):
            yield f"Trick {move.view.trick}, {annotated.record.names[move.player]}: {text}"
