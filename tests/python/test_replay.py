"""`pinochle replay`, the files that it reads, the drawings, and decisions as a frame."""

import csv
import io
import json
import re

import pytest
from tournament_support import DATA, cli, refusal

import pinochle_ai as pa

EXAMPLE = DATA / "worked-example.jsonl"
FIELDS = json.loads(EXAMPLE.read_text())
REVIEWER = "champion:iterations=60,solver=on"


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / "games.db"
    pa.tournament(["greedy", "random"], pairs=2, rules="classic:target=400", workers=1, db=path)
    for suffix in (".jsonl", ".csv", ".parquet"):
        cli("export", path, "--to", path.with_suffix(suffix))
    return path


def written(folder, text, encoding="utf-8", name="deals.jsonl"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def example(actions):
    deal = pa.Deal(deck=FIELDS["deck"], dealer=FIELDS["dealer"])
    for action in FIELDS["actions"].split()[:actions]:
        deal.apply(action)
    return deal


def faces(html):
    return sorted(re.findall(r'title="(\w\w)"', html))


def test_the_rulebooks_example_is_told_trick_by_trick():
    lines = [" ".join(line.split()) for line in cli("replay", EXAMPLE).stdout.splitlines()]
    assert "1 player 1 AC 9D player 1 marriage:S +20 TH AD" in lines
    assert any(line.startswith("2 player 1 JC TC player 0 exchange +10") for line in lines)
    assert "Final scores: {} to {}".format(*FIELDS["final_scores"]) in lines


def test_every_vector_replays_to_its_scores():
    stored = [json.loads(line) for line in (DATA / "deals.jsonl").read_text().splitlines()]
    shown = cli("replay", DATA / "deals.jsonl").stdout
    scores = re.findall(r"Final scores: (\d+) to (\d+)", shown)
    assert [list(map(int, pair)) for pair in scores] == [deal["final_scores"] for deal in stored]
    assert shown.count("The match goes to") == sum(deal["winner"] is not None for deal in stored)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_an_export_reads_as_its_database(db, suffix):
    assert cli("replay", db.with_suffix(suffix)).stdout == cli("replay", db).stdout


def test_deals_are_chosen_by_number(db):
    assert re.findall(r"Deal (\d+):", cli("replay", db, "--deal", "4,1-2").stdout) == ["1", "2", "4"]
    assert "has no deal 999" in refusal("replay", db, "--deal", "999")
    assert "count them from 1" in refusal("replay", db, "--deal", "0")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spreadsheets_csv_is_read(db, tmp_path, encoding):
    header, *rows = csv.reader(db.with_suffix(".csv").read_text().splitlines())
    rows = [[f"{cell},00" if cell.isdigit() else cell.lower() for cell in row] for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows([["Club night"], [], map(str.upper, header), *rows, [""] * 9])
    assert (
        cli("replay", written(tmp_path, text.getvalue(), encoding, "deals.CSV")).stdout
        == cli("replay", db).stdout
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff\r\n" + json.dumps(FIELDS) + "\r\n\r\n",
        json.dumps(FIELDS, indent=2),
        json.dumps([FIELDS | {"actions": FIELDS["actions"].split(), "deck": FIELDS["deck"].split()}]),
        json.dumps(FIELDS | {"actions": FIELDS["actions"].lower().replace(" ", ", ")}),
    ],
    ids=["windows", "indented", "array", "commas"],
)
def test_json_is_read_as_people_save_it(tmp_path, text):
    assert cli("replay", written(tmp_path, text)).stdout == cli("replay", EXAMPLE).stdout


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (json.dumps(FIELDS)[:-9], "not JSON"),
        ('{"a":' * 9000, "not JSON"),
        ("7", "a deal is an object"),
        (json.dumps(FIELDS | {"format": 2}), "this deal has format 2"),
        (json.dumps(FIELDS | {"deck": None}), "this deal has no deck"),
        (json.dumps(FIELDS | {"actions": "AC AS"}), "action 2: AS is not legal"),
        (json.dumps(FIELDS | {"final_scores": [1, 2]}), "its final_scores are (1, 2)"),
        (json.dumps(FIELDS | {"scores": [1.5, 2]}), "its scores must be a whole number"),
        (json.dumps(FIELDS | {"rules": {"jokers": 1}}), "Rules has no option 'jokers'"),
        ("x" * 70_000, "a line may have at most 65,536"),
    ],
    ids=range(10),
)
def test_a_bad_line_is_named_with_the_cause(tmp_path, line, reason):
    assert f"line 3: {reason}" in refusal("replay", written(tmp_path, f"{json.dumps(FIELDS)}\n\n{line}\n"))


def test_a_damaged_deal_is_never_taken_for_a_comment_or_a_title(db, tmp_path):
    rows = db.with_suffix(".csv").read_text().replace("\n1,", "\n#REF!,", 1)
    assert "line 2: its format" in refusal("replay", written(tmp_path, rows, name="deals.csv"))
    lines = db.with_suffix(".jsonl").read_text()[1:]
    assert "line 1: not JSON" in refusal("replay", written(tmp_path, lines))


def test_other_files_are_refused(tmp_path):
    assert "holds no deals" in refusal("replay", written(tmp_path, "Dear diary\n", name="diary.csv"))
    assert "ends in .jsonl" in refusal("replay", written(tmp_path, json.dumps(FIELDS), name="deals.txt"))
    assert "cannot read" in refusal("replay", tmp_path / "missing.jsonl")


@pytest.mark.parametrize("comment", ["#deck,actions", '#"deck": a new one', "# hand: a poor one"])
def test_no_word_in_a_file_decides_how_it_is_read(comment, tmp_path):
    record = written(tmp_path, f"{comment}\n{example(6).view(example(6).player).to_record()}", name="r.txt")
    assert "Deal 1: " in cli("replay", record).stdout
    assert "Points to come" in cli("analyse", record, "--agent", "flat:iterations=12").stdout
    decks = written(tmp_path, f"{comment}\n{FIELDS['deck']}\n", name="decks.txt")
    assert pa.tournament(["greedy", "random"], decks=decks, workers=1).pairings[0].pairs == 1


def test_a_saved_match_is_read_under_any_name(tmp_path):
    cli("play", "random", "--save", tmp_path / "friday")
    assert "Deal 1: you v random" in cli("replay", tmp_path / "friday").stdout


def test_a_review_prices_a_passed_meld_and_is_exact_in_the_playoff():
    deal = example(37)  # the rulebook's queens after trick 12
    moves = [action for _, action in deal.history]
    assert str(moves[-1]) == "queens"
    careless, random = example(36), pa.agent("random", seed=1)
    careless.apply("pass")
    while not careless.is_over:
        careless.apply(random.act(careless.view(careless.player)))
    frame = pa.decisions(careless, review=REVIEWER)
    assert tuple(frame.loc[36, ["action", "best", "cost_error"]]) == ("pass", "queens", 0)
    assert frame.cost[36] == pytest.approx(60, abs=0.01)
    playoff = frame[frame.trick > 12]
    assert (playoff.cost_error == 0).all()
    assert playoff.cost.min() == 0 < playoff.cost.max()


def test_the_printed_review_marks_the_cost(tmp_path):
    actions = " ".join([*FIELDS["actions"].split()[:36], "pass"])
    file = written(tmp_path, json.dumps(FIELDS | {"actions": actions, "final_scores": None}))
    shown = cli("replay", file, "--review", "--agent", REVIEWER).stdout
    assert re.search(r"pass \?\?\[queens \+60.0, \+\d\.\d%\]", shown)
    assert "Unfinished" in shown


def test_names_stay_text(tmp_path):
    file = written(tmp_path, json.dumps(FIELDS | {"agents": ["<script>x</script>", "\x1b[2J"]}))
    assert r"\x1b[2J" in cli("replay", file).stdout
    cli("replay", file, "--html")
    page = (tmp_path / "deals.replay.html").read_text()
    assert page.count("<script>") == 1
    assert "&lt;script&gt;x" in page
    assert not re.search(r"https?:|src=|href=", page)


def test_a_view_draws_only_what_its_player_sees():
    deal = example(4)
    view = deal.view(0)
    on_table = [view.upcard, view.led, *(action for _, action in deal.history[:2])]
    seen = [*view.hand, *view.face_up(1), *on_table]
    assert faces(view._repr_html_()) == sorted(map(str, seen))
    assert view._repr_html_().count('class="card back"') == 1 + 11 - len(view.face_up(1))
    assert faces(deal._repr_html_()) == sorted(map(str, [*deal.hand(0), *deal.hand(1), *on_table]))
    assert len(faces(pa.Match(1)._repr_html_())) == 25
    assert "Deal over" in example(99)._repr_html_()


def test_decisions_have_a_row_for_each_action():
    frame = pa.decisions(EXAMPLE)
    assert " ".join(frame.action) == FIELDS["actions"]
    assert frame.groupby("player").points.sum().sum() == sum(FIELDS["final_scores"]) - 250
    first, second = FIELDS["final_scores"]
    assert set(frame[frame.player == 0].final_margin) == {first - second}
    for row in frame.itertuples():
        assert len(pa.parse_position(row.position).legal_actions()) == row.choices


def test_decisions_come_from_results_matches_and_deals(db):
    assert pa.decisions(pa.load_results(db)).equals(pa.decisions(db))
    assert list(pa.decisions([example(2), example(1)]).deal) == [1, 1, 2]
    assert pa.decisions(example(3)).final_margin.isna().all()
    assert pa.decisions(pa.Match(1)).empty
    with pytest.raises(TypeError, match="not 7"):
        pa.decisions(7)
