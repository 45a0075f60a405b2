"""The server behind `pinochle serve`: what it shows, keeps and refuses."""

import copy
import io
import json
import random
import re
import shutil
import socket
from html import unescape
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from tournament_support import DATA, refusal

import pinochle_ai as pa
from pinochle_ai._analysis.autosave import games_folder
from pinochle_ai._web.app import LARGEST_REQUEST, create_app
from pinochle_ai._web.desk import Desk

OWN = {"Origin": "http://localhost", "X-Token": "secret"}
START = {"hand": "AH KH QH 9H AS QS JS AD JD TC KC 9C", "upcard": "TH"}
EXAMPLE = DATA / "worked-example.jsonl"


class Visitor:
    def __init__(self, file=None, client=None):
        """With a client, it is another tab of the same server."""
        self.client, self.desk = client or create_app(file, "secret").test_client(), ""
        self.revision = 0
        self.do("show", effort="quick")

    def post(self, command, **form):
        response = self.client.post(
            "/do", data={"do": command, "desk": self.desk, "revision": self.revision, **form}, headers=OWN
        )
        self.revision = response.json.get("revision", self.revision)
        return response

    def do(self, *commands, **form):
        for command in commands:
            reply = self.post(command, **form).json
            assert "error" not in reply, (command, reply)
            self.desk, self.html = reply["desk"], reply["html"]
        return reply

    def error(self, command, **form):
        response = self.post(command, **form)
        assert response.status_code == 400
        return response.json["error"]

    def upload(self, data):
        return self.do("open", file=(io.BytesIO(data), "any"))

    def buttons(self):
        return [
            unescape(one) for one in re.findall(r'name="do" value="([^"]+)"(?![^>]* disabled)', self.html)
        ]

    def play(self, moves=1):
        for _ in range(moves):
            self.do(next(one for one in self.buttons() if one.startswith("play:")))

    def record(self):
        return self.do("save")["download"]["text"]

    def games(self):
        return [one for one in self.buttons() if one.startswith("resume:")]

    def marks(self):
        return {mark: card for card, mark in re.findall(r'title="(..)"[^>]*data-mark="(\w+)"', self.html)}

    def text(self):
        return " ".join(unescape(re.sub(r"<[^>]*>", "", self.html)).split())


@pytest.fixture
def visitor():
    return Visitor()


def test_what_is_sent_during_play_does_not_depend_on_a_hidden_card():
    desk, greedy = Desk(), pa.agent("greedy")
    desk.obey({"do": "start", "seed": "3", "level": "casual", "effort": "quick"}, None)
    game = desk._playing.game
    while (view := game.match.view(0)).trick < 11:
        real = game.match
        commands = ["show", "save", "share", *["hint"] * (view.trick % 5 == 0)]
        sent = [desk.obey({"do": command}, None) for command in reversed(commands)]
        game.match = SimpleNamespace(deals=[view.sample(1)])
        assert game.match.deals[0].hand(1) != real.deal.hand(1)
        assert [desk.obey({"do": command}, None) for command in reversed(commands)] == sent
        game.match = real
        for frame in desk.obey({"do": f"play:{greedy.act(view)}"}, None)["frames"]:
            assert not re.search(r'class="card (red)?" ', re.search(r'row far">.*?</div>', frame, re.S)[0])


def test_a_deal_in_play_cannot_be_studied(visitor):
    visitor.do("start", level="casual", seed="4")
    assert "no deal 1" in visitor.error("review:1")
    assert "no deal 1" in visitor.error("review:match")
    while "review:1" not in visitor.buttons():
        visitor.play()
    visitor.do("next", "review:1")
    assert "Points lost a choice" in visitor.html
    assert "last deal that is over is deal 1" in visitor.error("deal", deal="2")


def test_the_tutor_warns_before_a_costly_move_and_only_then(visitor):
    visitor.do("start", level="casual", seed="11", tutor="on")
    ranking = pa.agent("champion:iterations=2000", 1).analyse(pa.Match(11).view(0)).actions
    best, worst = ranking[0].action, ranking[-1].action
    visitor.do(f"play:{worst}")
    assert f"insist:{worst}" in visitor.buttons()
    assert "nothing to undo" in visitor.error("undo")
    visitor.do(f"insist:{worst}", "undo", f"play:{best}", "undo")


def test_a_match_outlasts_the_server_and_any_number_of_tabs(visitor):
    visitor.do("start", level="casual", seed="4", rules="american")
    visitor.play(3)
    record = visitor.record()
    for _ in range(33):
        Visitor(client=visitor.client)
    assert "out of date" in visitor.do("hint")["notice"]
    for tab in (visitor, Visitor()):
        assert "Against the casual player: deal 1" in tab.html
        tab.do(*tab.games())
        assert tab.record() == record
    assert games_folder().stat().st_mode & 0o077 == 0


def test_a_record_is_saved_and_goes_on_too(visitor):
    visitor.do("tab:enter", "start", "add:9C", "add:JC", "add:kings", **START)
    later = Visitor()
    later.do(*later.games(), "add:QD")
    [file] = games_folder().iterdir()
    assert file.read_text().endswith("1. 9C JC kings draw QD\n")


def test_a_match_from_a_file_goes_on_in_that_file_and_an_upload_in_a_new_one(visitor, tmp_path):
    visitor.do("start", level="casual", seed="4")
    visitor.play()
    file = shutil.move(next(games_folder().iterdir()), tmp_path / "mine.jsonl")
    opened = Visitor(file)
    opened.play()
    later = Visitor()
    later.do(*later.games())
    later.play()
    assert Visitor(file).record() == later.record() != opened.record()
    opened.upload(file.read_bytes())
    opened.play()
    [new] = [one for one in games_folder().iterdir() if not one.is_symlink()]
    assert Visitor(new).record() == opened.record() != Visitor(file).record()


def test_a_duplicated_tab_cannot_play_into_a_position_that_it_does_not_show(visitor):
    visitor.do("start", level="casual", seed="4")
    twin = copy.copy(visitor)
    visitor.play()
    record = visitor.record()
    assert (
        "out of date" in twin.do(next(one for one in visitor.buttons() if one.startswith("play:")))["notice"]
    )
    assert twin.record() == record


def test_two_tabs_on_one_match_do_not_overwrite_each_other(visitor):
    visitor.do("start", level="casual", seed="4")
    visitor.play()
    other = Visitor()
    other.do(*other.games())
    visitor.play(3)
    assert "changed elsewhere" in other.do("undo")["notice"]
    assert {Visitor(file).record() for file in games_folder().iterdir()} == {visitor.record(), other.record()}


def test_play_goes_on_with_a_warning_where_nothing_can_be_saved(visitor):
    games_folder().parent.write_text("in the way")
    visitor.do("start", level="casual", seed="4")
    assert "NOT saved" in visitor.do(f"play:{pa.Match(4).legal_actions()[0]}")["notice"]
    games_folder().parent.unlink()
    visitor.play()
    assert Visitor(next(games_folder().iterdir())).record() == visitor.record()


def test_a_damaged_file_in_the_data_folder_is_left_alone(visitor):
    games_folder().mkdir(parents=True)
    (games_folder() / "old.jsonl").write_bytes(b"{\xff")
    assert Visitor().games() == []
    assert "no longer" in visitor.error("resume:old.jsonl")


def test_a_mistake_is_shown_before_it_was_made_and_can_be_tried_again(visitor):
    tricks = "1. 9C JC draw QD\n2. 9S JS exchange marriage:H draw 9D\n3. AH JC draw TD"
    visitor.do("open", pasted=f"hand: {START['hand']}; upcard: TH\n{tricks}")
    assert "retry" not in visitor.buttons()
    while visitor.marks().get("played") != "AH":
        assert not visitor.do("mistake")["notice"]
    best = visitor.marks()["best"]
    assert re.search(r"You chose A♥ here.*It (makes sure|keeps .*) of the run.*your melds", visitor.text())
    visitor.do("retry")
    assert set(visitor.marks()) == {"new"}
    visitor.do("play:AH")
    assert "Choosing A♥ is a blunder" in visitor.text()
    visitor.do("retry", f"play:{best}")
    assert re.search(r"The best choice.*Your line.*The game ?3\. ?A♥ ?J♣", visitor.text())
    assert visitor.do("mistake")["notice"] == "There is no further mistake."


@pytest.mark.filterwarnings("ignore:the networks were trained")
def test_meld_buttons_have_their_points_and_the_table_has_the_melds_by_name(visitor):
    visitor.do(
        "link:hand: AH KH QH 9H AS QS JS AD JD TC KC 9C; upcard: TH; rules: standard:pinochle=45; 1. AS 9S"
    )
    assert "exchange +10 swap 9♥ for 10♥, then meld pinochle +45 marriage ♥ +40 dix +10" in visitor.text()
    visitor.do("play:pinochle")
    assert re.search(r"pinochle ?Q♠J♦", visitor.text())


@pytest.mark.parametrize("spec", ["mine.py::Mine", "ismcts:ms=86400000", "oracle"])
def test_a_file_cannot_choose_code_or_a_budget(visitor, spec):
    lines = [json.loads(line) for line in (DATA / "match-v1.jsonl").read_text().splitlines()]
    visitor.upload("\n".join(json.dumps(line | {"agents": ["you", spec]}) for line in lines).encode())
    assert "against the champion player" in visitor.html


@pytest.mark.parametrize(
    "name", ["export-v1.csv", "export-v1.jsonl", "export-v1.parquet", "tournament-v1.db", "record-v1.txt"]
)
def test_every_format_of_deals_opens(visitor, name):
    visitor.upload((DATA / name).read_bytes())
    visitor.do("deal", deal="2")
    assert 'min="1" value="2"' in visitor.html
    assert "no deal 99999" in (error := visitor.error("deal", deal="99999"))
    assert "upload" not in error


def test_another_line_is_tried_saved_and_left():
    visitor = Visitor(EXAMPLE)
    whole = visitor.do("step:3", "save:deal")["download"]["text"]
    assert json.loads(whole)["actions"] == json.loads(EXAMPLE.read_text())["actions"]
    before, card = visitor.html, next(one for one in visitor.buttons() if one.startswith("play:"))
    other = json.loads(visitor.do(card, "best", "save:deal")["download"]["text"])["actions"].split()
    assert (other[:4], len(other)) == (["AC", "9D", "marriage:S", card[5:]], 5)
    assert visitor.do("game")["html"] == before


def test_a_link_and_a_page_hold_one_players_view():
    visitor = Visitor(EXAMPLE)
    link = visitor.do("step:6", "share")["link"]
    [view] = pa.parse_record(unquote(link[1:]))
    assert len(view.history) == 6
    visitor.do(f"link:{unquote(link[1:])}")
    assert "The chance that they hold" in visitor.html
    for page in (visitor.do("save:page"), visitor.do("tab:position", "analyse", "save:page", **START)):
        assert "pinochle" in page["download"]["text"]
        assert not re.search(r"https?:|src=|href=", page["download"]["text"])


def test_a_whole_match_is_entered_by_the_buttons_that_are_offered(visitor):
    match, policy = pa.Match(7, rules="american:target=500"), pa.agent("policy")
    while not match.is_over:
        match.apply(policy.act(match.view(match.player)))
    visitor.do("tab:enter")
    for deal in match.deals:
        fields, _, tricks = deal.view(0).to_record().partition("\n1.")
        form = dict(line.split(": ") for line in fields.splitlines()[1:])
        if "next" in visitor.buttons():
            visitor.do("next")
            del form["scores"], form["rules"]
        visitor.do("start", **form)
        for word in re.findall(r"[^\s.]+(?=\s)", tricks.replace("draw", "")):
            assert f"add:{word}" in visitor.buttons()
            visitor.do(f"add:{word}")
    assert len(match.deals) > 1
    assert pa.parse_record(visitor.do("save")["download"]["text"]) == [deal.view(0) for deal in match.deals]


def test_a_refused_text_leaves_the_record_as_it_was(visitor):
    before = visitor.do("tab:enter", "start", "add:9C", **START)["html"]
    assert "line 1: hand" in visitor.error("rewrite", text="hand: AH")
    assert "is not a card" in visitor.error("add:ZZ")
    assert visitor.do("new", "tab:enter")["html"] == before


def test_a_declaration_outlasts_a_text_that_was_not_changed(visitor):
    visitor.do("tab:enter", "start", "add:AS", "add:9S", "add:pinochle", **START)
    visitor.do("rewrite", "add:QD", text=visitor.do("save")["download"]["text"])
    assert "1. AS 9S pinochle draw QD" in visitor.html


def test_going_on_with_a_record_keeps_all_its_deals_and_the_record_before(visitor):
    own = visitor.do("tab:enter", "start", "add:AS", "save", **START)["download"]
    visitor.upload((DATA / "record-v1.txt").read_bytes())
    assert visitor.do("continue", "save")["download"]["text"] == (DATA / "record-v1.txt").read_text()
    assert own["text"] in [file.read_text() for file in games_folder().iterdir()]


def test_a_cleared_position_can_be_set_up_again_and_keeps_only_what_was_typed(visitor):
    visitor.do("tab:position", "analyse", "new", "analyse", **START)
    assert 'id="ranking"' in visitor.html
    assert 'name="scores" value=""' in visitor.html


@pytest.mark.slow
def test_no_button_and_no_wrong_command_breaks_the_server():
    rng, visitor = random.Random(2), Visitor(DATA / "record-v1.txt")
    wrong = [
        "play:run",
        "play:ZZ",
        "step:-1",
        "add:",
        "add:\n9.",
        "insist:AS",
        "next",
        "undo",
        "best",
        "retry",
        "game:999",
        "resume:../x",
        "tab:x",
        "",
    ]
    statuses = set()
    for _ in range(250):
        offered = [one for one in visitor.buttons() if not one.startswith(("pick", "review", "mistake"))]
        cards = [one for one in offered if one.startswith(("play:", "add:"))]
        response = visitor.post(rng.choice(rng.choice([offered, offered, cards, wrong]) or offered), **START)
        statuses.add(response.status_code)
        visitor.html = response.json.get("html", visitor.html)
    assert statuses == {200, 400}


def test_other_hosts_and_origins_are_refused(visitor):
    client, form = visitor.client, {"do": "show"}
    assert client.get("/").status_code == 200
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/", headers={"Host": "table.example"}).status_code == 400
    for headers in (
        {},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Origin": "http://table.example"},
    ):
        assert client.post("/do", data=form, headers=headers | {"X-Token": "secret"}).status_code == 403
    rebound = {"Host": "table.example", "Origin": "http://table.example"}
    assert client.post("/do", data=form, headers=rebound).status_code == 400


@pytest.mark.parametrize("token", [None, "", "secre", "sécret"])
def test_without_the_secret_nothing_is_shown(visitor, token):
    headers = {"Origin": OWN["Origin"]} | ({} if token is None else {"X-Token": token})
    response = visitor.client.post("/do", data={"do": "show", "desk": visitor.desk}, headers=headers)
    assert (response.status_code, list(response.json)) == (403, ["error"])


def test_sizes_and_budgets_are_limited(visitor):
    assert visitor.post("open", file=(io.BytesIO(bytes(LARGEST_REQUEST)), "big")).status_code == 413
    assert "at most" in visitor.error("open", pasted="hand: " + "x\n" * 500_000)
    assert "effort must be one of" in visitor.error("show", effort="champion:ms=999999")
    assert "level must be one of" in visitor.error("start", level="mine.py::Mine")


def test_a_bad_file_or_a_port_in_use_is_named(tmp_path):
    assert "cannot read" in refusal("serve", tmp_path / "missing.txt")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another with --port" in refusal("serve", "--port", taken.getsockname()[1])
