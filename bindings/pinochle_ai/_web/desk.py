"""All that one browser tab has open, and the commands that its buttons send."""

import re
import secrets
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pinochle_ai._analysis import drawing
from pinochle_ai._analysis.autosave import games_folder
from pinochle_ai._analysis.game import Game
from pinochle_ai._analysis.latest import latest_games
from pinochle_ai._analysis.levels import LEVELS
from pinochle_ai._analysis.saved import line_of
from pinochle_ai._engine import Action, Match, Rules, View, parse_position, parse_record
from pinochle_ai._web import opening
from pinochle_ai._web.advice import EFFORTS, advice_for
from pinochle_ai._web.entering import Entering
from pinochle_ai._web.pages import PAUSES, render
from pinochle_ai._web.playing import Playing
from pinochle_ai._web.studying import Studying

TABS = {
    "play": "Play",
    "enter": "Record",
    "position": "Position",
    "study": "Study",
    "open": "Open",
    "rules": "Rules",
}
_PRESETS = ("this game", "standard", "classic", "american")  # for the page of rules
_SWITCHES = ("tutor", "advice", "outlook")
_CHOICES: dict[str, Collection[str]] = {"effort": EFFORTS, "level": LEVELS, "speed": PAUSES}
_CHOICES |= {"preset": _PRESETS} | dict.fromkeys(_SWITCHES, ("on", "off"))
_DEAL_FIELDS = ("hand", "upcard", "dealer", "scores", "rules")
_POSITION_FIELDS = ("led", "turn", "melds", "their-melds", "their-hand", "gone", "trick", "won", "seat")

Form = Mapping[str, str]
Reply = dict[str, Any]  # any of `frames`, `download`, `link` and `notice`


class Desk:
    def __init__(self) -> None:
        self.revision = 0  # goes up with each reply, which tells a duplicated tab that it is behind
        self._tab = "play"
        self._options = {
            "effort": "normal",
            "level": "club",
            "speed": "normal",
            "preset": _PRESETS[0],
        } | dict.fromkeys(_SWITCHES, "off")
        self._playing: Playing | None = None
        self._entering: Entering | None = None
        self._studying: Studying | None = None
        self._position: View | None = None
        self._typed: Form = {}  # the position's fields
        self._is_choosing = False  # the terms of a new match or record, which the old one outlasts

    def open_file(self, file: Path) -> None:
        self._open(opening.contents_of(file))

    def obey(self, form: Form, upload: tuple[str, bytes] | None) -> Reply:
        for name, allowed in _CHOICES.items():
            if (value := form.get(name, self._options[name])) not in allowed:
                raise ValueError(f"{name} must be one of {', '.join(allowed)}")
            self._options[name] = value
        command, _, argument = form.get("do", "").partition(":")
        reply: Reply = {}
        match command:
            case "show":
                pass
            case "tab" if argument in TABS:
                self._tab, self._is_choosing = argument, False
            case "new":
                self._is_choosing = True
            case "resume":
                self._resume(argument)
            case "link":
                self._open(opening.contents_of_text(argument))
                if self._tab == "study" and self._studying:
                    self._studying.go_to(len(self._studying.annotated.moves))
                    self._options["advice"] = "on"
            case "open":
                self._open(opening.contents_of_upload(*upload or ("", form.get("pasted", "").encode())))
            case _:
                obey = {"play": self._at_play, "enter": self._at_entry, "study": self._at_study}
                reply = obey.get(self._tab, self._at_position)(command, argument, form)
        saved = [part.autosave for part in (self._playing and self._playing.game, self._entering) if part]
        notice = " ".join(filter(None, [reply.get("notice"), *(one.take_notice() for one in saved)]))
        html = render("desk.html.jinja", **self._shown())
        self.revision += 1
        return reply | {"html": html, "notice": notice, "pause": PAUSES[self._options["speed"]]}

    def _resume(self, name: str) -> None:
        game = next((one for one in latest_games() if one.name == name), None)
        if game is None:
            raise ValueError("that game is no longer in the data folder")
        if game.opponent is None and not game.is_over:
            self._entering = Entering(game.file.read_text("utf-8-sig"), game.file)
            self._tab, self._is_choosing = "enter", False
        else:
            self.open_file(game.file)

    def _open(self, contents: opening.Contents) -> None:
        if isinstance(contents, View):
            self._tab, self._position = "position", contents
            self._typed = dict(field.partition("=")[::2] for field in contents.to_text().split("; "))
        elif isinstance(contents, Game):
            self._tab, self._playing = "play", Playing(contents)
        else:
            self._tab, self._studying = "study", Studying(contents)
        self._is_choosing = False

    def _review(self, deals: opening.Deals, number: int | None) -> None:
        """Without a number, the whole match."""
        studying = Studying(deals, number or 1)
        if number is None and deals.own:
            studying.grade()
        else:
            studying.review()
        self._tab, self._studying = "study", studying

    def _at_play(self, command: str, argument: str, form: Form) -> Reply:
        match command, self._playing:
            case "start", _:
                seed = (
                    _number(form["seed"], "a seed") if form.get("seed", "").strip() else secrets.randbits(64)
                )
                match = Match(seed, rules=form.get("rules", "").strip() or None)
                self._open(Game(match, seed, LEVELS[self._options["level"]]))
            case (("play" | "insist"), Playing() as playing):
                tables = playing.play(
                    Action(argument), tutor=command == "play" and self._options["tutor"] == "on"
                )
                return {"frames": [render("frame.html.jinja", table=table) for table in tables]}
            case "reconsider", Playing() as playing:
                playing.reconsider()
            case "hint", Playing() as playing:
                playing.hint()
            case "undo", Playing() as playing:
                playing.undo()
            case "next", Playing() as playing:
                playing.next_deal()
            case "review", Playing() as playing:
                number = None if argument == "match" else _number(argument, "a deal")
                self._review(opening.finished_deals(playing.game), number)
            case "save", Playing() as playing:
                return _download("pinochle-record.txt", playing.to_record())
            case "share", Playing() as playing:
                return _record_link(playing.deal.view(0))
            case _:
                raise _unknown(command)
        return {}

    def _at_entry(self, command: str, argument: str, form: Form) -> Reply:
        match command, self._entering:
            case "start", Entering(starts_a_deal=True) as entering if not self._is_choosing:
                entering.rewrite(_with_deal(entering.text, form))
            case "start", _:
                self._entering, self._is_choosing = Entering(_with_deal("", form)), False
            case "add", Entering() as entering:
                entering.add(argument)
            case "undo", Entering() as entering:
                entering.take_back()
            case "rewrite", Entering() as entering:
                entering.rewrite(form.get("text", ""))
            case "next", Entering() as entering:
                entering.starts_a_deal = not entering.starts_a_deal
            case "review", Entering() as entering:
                self._review(opening.deals_of(entering.views), len(entering.views))
            case "save", Entering() as entering:
                return _download("pinochle-record.txt", entering.text + "\n")
            case "share", Entering() as entering:
                return _record_link(entering.views[-1])
            case _:
                raise _unknown(command)
        return {}

    def _at_position(self, command: str, argument: str, form: Form) -> Reply:
        match command, self._position:
            case "analyse", _:
                self._open(parse_position(_fields(form, _DEAL_FIELDS + _POSITION_FIELDS)))
                self._typed = dict(form)
            case "save", View() as view if argument == "page":
                return _download(
                    "pinochle-position.html", render("position.html.jinja", **self._of_position(view))
                )
            case "save", View() as view:
                return _download("pinochle-position.txt", view.to_text() + "\n")
            case "share", View() as view:
                return _link(view.to_text())
            case _:
                raise _unknown(command)
        return {}

    def _at_study(self, command: str, argument: str, form: Form) -> Reply:
        if (studying := self._studying) is None:
            raise _unknown(command)
        match command:
            case "step":
                studying.go_to(_number(argument, "a step"))
            case "deal":
                studying.choose(max(1, _number(form.get("deal", ""), "a deal")))
            case "play":
                studying.play(Action(argument))
            case "best":
                studying.play_best(self._options["effort"])
            case "game":
                studying.back_to_game(_number(argument, "a step") if argument else None)
            case "mistake":
                return {} if studying.next_mistake() else {"notice": "There is no further mistake."}
            case "retry":
                studying.retry()
            case "turn":
                studying.turn_table()
            case "review" if argument == "match":
                studying.grade()
            case "review":
                studying.review()
            case "continue":
                text = studying.whole_record()
                if not (self._entering and self._entering.text.split() == text.split()):
                    self._entering = Entering(text)  # another record stays in its own file
                self._tab = "enter"
            case "share":
                return _record_link(studying.view)
            case "save" if argument == "page":
                return _download("pinochle-deal.html", drawing.page([studying.annotated]))
            case "save" if argument == "deal":
                studying.record.require_whole("a stored deal")
                return _download(
                    "pinochle-deal.jsonl", line_of(studying.line, {"agents": studying.record.names})
                )
            case "save":
                return _download("pinochle-record.txt", studying.line.view(studying.seat).to_record())
            case _:
                raise _unknown(command)
        return {}

    def _of_position(self, view: View) -> dict[str, Any]:
        names = ("you", "them") if view.player == 0 else ("them", "you")
        advice = advice_for(view, self._options["effort"])
        return {
            "view": view,
            "table": drawing.table_of([view], names, {advice.ranking[0].action: "best"}),
            "advice": advice,
            "fields": self._typed,
        }

    def _rules_shown(self) -> Rules:
        if self._options["preset"] != _PRESETS[0]:
            return Rules(self._options["preset"])
        deal = self._playing.deal if self._playing else self._studying.line if self._studying else None
        return deal.rules if deal else Rules()

    def _shown(self) -> dict[str, Any]:
        effort, advises = self._options["effort"], self._options["advice"] == "on"
        shown: object = None
        if self._tab == "play" and self._playing:
            shown = self._playing.shown(effort, looks_ahead=self._options["outlook"] == "on")
        elif self._tab == "enter" and self._entering:
            shown = self._entering.shown(effort, advises=advises)
        elif self._tab == "study" and self._studying:
            shown = self._studying.shown(effort, advises=advises)
        elif self._tab == "position" and self._position:
            shown = self._of_position(self._position)
        elif self._tab == "rules":
            shown = self._rules_shown()
        if self._is_choosing and self._tab != "rules":
            shown = None
        games = list(latest_games()) if self._tab == "play" and shown is None else []
        values = {
            "tab": self._tab,
            "options": self._options,
            "TABS": TABS,
            "PRESETS": _PRESETS,
            "folder": games_folder(),
        }
        return values | {"it": shown, "is_choosing": self._is_choosing, "games": games}


def _fields(form: Form, names: tuple[str, ...]) -> str:
    return "\n".join(f"{name}: {form[name]}" for name in names if form.get(name, "").strip())


def _with_deal(record: str, form: Form) -> str:
    text = f"{record}\n{_fields(form, _DEAL_FIELDS)}"
    try:
        parse_record(text)
    except ValueError as error:  # a form has no lines
        raise ValueError(re.sub(r"^line \d+: ", "", str(error))) from None
    return text


def _number(text: str, what: str) -> int:
    if not (text.strip().isdecimal() and len(text) <= 20):
        raise ValueError(f"{what} is a whole number, not {text[:40]!r}")
    return int(text)


def _download(name: str, text: str) -> Reply:
    return {"download": {"name": name, "text": text}}


def _link(text: str) -> Reply:
    return {"link": "#" + quote(text.strip().replace("\n", "; "), safe=";:,=()")}


def _record_link(view: View) -> Reply:
    """Without a trick it would read as a position."""
    return _link(view.to_record() + ("" if view.history else "1."))


def _unknown(command: str) -> ValueError:
    return ValueError(f"{command[:40]!r} cannot be done here; load the page again")
