"""Writing down a real game by clicking. The record's text is all that there is."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pinochle_ai._analysis.autosave import Autosave
from pinochle_ai._analysis.drawing import table_of
from pinochle_ai._analysis.moves import DECLARATIONS
from pinochle_ai._engine import Card, View, meld_points, parse_record
from pinochle_ai._storage.records import record_of
from pinochle_ai._web.advice import advice_for

_CARDS = [Card(number) for number in range(24)]
_MOST_UNDOS = 200


class Entering:
    def __init__(self, text: str, file: Path | None = None) -> None:
        """`file` holds that text."""
        self._earlier: list[tuple[list[View], str]] = []
        self.views = parse_record(text)
        self._declared = ""  # what waits for its draw
        if file is not None and text.startswith(self.text):
            self._declared = text.removeprefix(self.text).rstrip()
        self.starts_a_deal = False
        self.autosave = Autosave(".txt", file)
        if file is None:
            self._save()

    @property
    def text(self) -> str:
        return "\n".join(view.to_record() for view in self.views).rstrip() + self._declared

    def rewrite(self, text: str) -> None:
        if text.split() != self.text.split():  # or a declaration that waits for its draw would go
            self._keep(parse_record(text))

    def add(self, choice: str) -> None:
        """A card, or a declaration."""
        view, written = self.views[-1], self._written(choice)
        [after] = parse_record(view.to_record().rstrip() + written)
        self._keep([*self.views[:-1], after], written if after == view else "")

    def take_back(self) -> None:
        if not self._earlier:
            raise ValueError("there is nothing more to take back here; edit the record's text instead")
        self.views, self._declared = self._earlier.pop()
        self._save()

    def _keep(self, views: list[View], declared: str = "") -> None:
        self._earlier = [*self._earlier[-_MOST_UNDOS:], (self.views, self._declared)]
        self.views, self._declared, self.starts_a_deal = views, declared, False
        self._save()

    def _save(self) -> None:
        self.autosave.write(self.text + "\n")

    def _written(self, choice: str) -> str:
        view = self.views[-1]
        if view.phase == "lead":
            return f"\n{view.trick}. {choice}"
        is_draw = view.phase == "meld" and len(choice) == 2
        return f"{self._declared} {'draw ' * is_draw}{choice}"

    def _allows(self, choice: str) -> bool:
        try:
            parse_record(self.views[-1].to_record().rstrip() + self._written(choice))
        except ValueError:
            return False
        return True

    def _declarations(self) -> Iterator[str]:
        view = self.views[-1]
        melds = sorted(DECLARATIONS, key=lambda meld: -meld_points(view.rules, meld, view.trump))
        for name in map(str, melds) if view.phase == "meld" and not self._declared else []:
            if self._allows(name):
                yield name
            elif view.turn != view.player and view.rules.options["fresh_card"]:
                named = (f"{name}({card})" for card in sorted(set(view.face_up(1 - view.player))))
                yield from filter(self._allows, named)

    def shown(self, effort: str, *, advises: bool) -> dict[str, Any]:
        view, stored = self.views[-1], record_of(len(self.views), self.views[-1])
        return {
            "view": view,
            "text": self.text,
            "starts_a_deal": self.starts_a_deal,
            "table": table_of([view], stored.names),
            "cards": [card for card in _CARDS if not view.is_over and self._allows(str(card))],
            "declarations": list(self._declarations()),
            "declared": self._declared.strip(),
            "advice": advice_for(view, effort) if advises and view.legal_actions() else None,
        }
