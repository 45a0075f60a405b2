"""Exports, the report and TOML files, and the samples that pin each stored format."""

import csv
import json
import shutil
from html.parser import HTMLParser

import pandas as pd
import pytest
from tournament_support import DATA, USER_AGENTS, cli, cli_json, refusal, user

import pinochle_ai as pa
from pinochle_ai._common.files import replacing

SAMPLE = DATA / "tournament-v1.db"
NAMES = ["=1+1", "<script>alert(1)</script>", "[bold]red[/b] \x1b[2J\n:smile:", 'é,";@x']


def exported(db, path):
    cli("export", db, "--to", path)
    return path


@pytest.fixture(scope="module")
def odd_names(tmp_path_factory):
    db = tmp_path_factory.mktemp("names") / "t.db"
    agents = ["greedy", "random", "oracle:iterations=5", user("Faulty:fault=markup")]
    return db, pa.tournament(dict(zip(NAMES, agents, strict=True)), pairs=2, unit="deal", db=db)


def test_each_exported_line_replays_to_its_result(tmp_path):
    db = tmp_path / "t.db"
    results = pa.tournament(["greedy", "random"], pairs=5, rules="classic:target=600", db=db)
    lines = [json.loads(line) for line in exported(db, tmp_path / "t.jsonl").read_text().splitlines()]
    keys = [(line["pair"], line["game"], line["deal"]) for line in lines]
    assert keys == sorted(set(keys))
    assert len(lines) == results.pairings[0].deals
    for line in lines:
        rules = pa.Rules(**line["rules"])
        deal = pa.Deal(deck=line["deck"], rules=rules, dealer=line["dealer"], scores=line["scores"])
        for action in line["actions"].split():
            deal.apply(action)
        assert (deal.is_over, list(deal.scores), deal.winner) == (True, line["final_scores"], line["winner"])
        parts = (line[key] for key in ("scores", "meld_points", "dix_points", "card_points"))
        assert [sum(seat) for seat in zip(*parts, strict=True)] == line["final_scores"]


def test_an_export_longer_than_one_read_has_every_deal_once(tmp_path, monkeypatch):
    monkeypatch.setattr("pinochle_ai._storage.store._ROWS_A_READ", 3)
    assert exported(SAMPLE, tmp_path / "t.csv").read_text() == (DATA / "export-v1.csv").read_text()


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_the_sample_database_exports_to_the_sample_text(suffix, tmp_path):
    assert exported(SAMPLE, tmp_path / f"t{suffix}").read_text() == (DATA / f"export-v1{suffix}").read_text()


def test_parquet_csv_and_the_frame_agree(tmp_path):
    frame = pa.load_results(SAMPLE).to_frame()
    for other in (
        pd.read_parquet(exported(SAMPLE, tmp_path / "t.parquet")),
        pd.read_parquet(DATA / "export-v1.parquet"),
        pd.read_csv(DATA / "export-v1.csv"),
    ):
        pd.testing.assert_frame_equal(other.astype(frame.dtypes), frame)


def test_the_sample_database_gives_the_sample_summary():
    def rounded(text):
        return json.loads(text, parse_float=lambda number: round(float(number), 5))

    def known(figures):
        """The sample has no points or times for a pairing in which every pair has a forfeit."""
        return {key: value for key, value in figures.items() if value is not None}

    found = rounded(json.dumps(pa.load_results(SAMPLE).to_dict()))
    sample = rounded((DATA / "summary-v1.json").read_text())
    # Every pairing is a sweep, whose nElo had a false far end, and whose ratings had other near ends.
    for table, corrected in (("pairings", "nelo_interval"), ("ratings", "elo_interval")):
        for old, new in zip(sample.pop(table), found[table], strict=True):
            old = known(old) if table == "pairings" else old
            assert new | old | {corrected: new[corrected]} == new
    timing = sample.pop("timing")
    assert found["timing"]["seconds"] == timing["seconds"]
    assert all(
        new | known(old) == new
        for old, new in zip(timing["pairings"], found["timing"]["pairings"], strict=True)
    )
    assert all(forfeit.pop("record") for forfeit in found["forfeits"])
    assert found | sample == found


def test_a_failed_export_loses_nothing(tmp_path):
    db = shutil.copy(SAMPLE, tmp_path / "t.csv")
    assert "the file being read" in refusal("export", db, "--to", db)
    assert ".jsonl, .csv or .parquet" in refusal("export", db, "--to", tmp_path / "t.xlsx")
    assert "cannot write" in refusal("export", db, "--to", tmp_path / "nowhere" / "t.csv")
    assert ".html" in refusal("report", db, "--to", tmp_path / "other.db")
    assert list(tmp_path.iterdir()) == [db]
    assert db.read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_rewritten_file_keeps_its_mode_and_its_draft_is_never_more_open(mode, tmp_path):
    (file := tmp_path / "t.csv").touch()
    file.chmod(mode)
    with replacing(file) as draft:
        assert draft.stat().st_mode & 0o777 & ~mode == 0
    assert exported(SAMPLE, file).stat().st_mode & 0o777 == mode


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (("report", "t.db"), "t.html"),
        (("replay", "t.db", "--html"), "t.replay.html"),
        (("train", "t", "--deals", 96, "--pairs", 2), "t.curve.json"),
    ],
)
def test_a_default_name_replaces_only_our_own_file(command, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, "t.db")
    (tmp_path / name).write_text(notes := "<!DOCTYPE html>\n<title>Pinochle notes</title>")
    assert "not ours to replace" in refusal(*command)
    assert (tmp_path / name).read_text() == notes
    (tmp_path / name).unlink()
    cli(*command)
    cli(*command)


def test_names_stay_text_in_the_terminal(odd_names):
    table = str(odd_names[1])
    assert "[bold]red[/b] \\x1b[2J\\n:smile: (cheats)" in table
    assert "KeyError: '[/b]" in table
    assert "\x1b" not in table


def test_names_stay_text_in_a_spreadsheet(odd_names, tmp_path):
    with exported(odd_names[0], tmp_path / "t.csv").open(encoding="utf-8", newline="") as file:
        names = {row["agents_1"] for row in csv.DictReader(file)}
    assert names == {"'=1+1", NAMES[1], "[bold]red[/b] \\x1b[2J\\n:smile:", NAMES[3]}


def test_the_report_is_self_contained_and_names_stay_text(odd_names, tmp_path):
    db, results = odd_names
    cli("report", db, "--to", tmp_path / "t.html")
    tags, attributes, texts = set(), set(), []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.add(tag)
            attributes.update(name for name, _ in attrs)

        def handle_data(self, data):
            texts.append(data)

    Reader().feed((tmp_path / "t.html").read_text("utf-8"))
    assert not tags & {"script", "link", "img"}
    assert not attributes & {"src", "href"}
    sections = {"Ratings", "Cross table", "Where the points come from", "Strength against time", "Forfeits"}
    assert sections | {NAMES[1], results.forfeits[0].reason, f"{results.pairings[0].score:.1%}"} <= set(texts)
    assert any(text.endswith(":smile: (cheats)") for text in texts)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_sample_toml_file_equals_its_flags(encoding, tmp_path):
    file = tmp_path / "t.toml"
    file.write_text((DATA / "tournament-v1.toml").read_text(), encoding=encoding, newline="\r\n")
    agents = {"search": "ismcts:iterations=20", "rules of thumb": "greedy", "chance": "random"}
    expected = pa.tournament(
        agents, pairs=2, unit="deal", rules="classic:target=1500", scores=(100, 0), seed=7, anchor="chance"
    )
    found = cli_json("tournament", "--config", file, "--pairs", 2)
    assert found | {"timing": None} == expected.to_dict() | {"timing": None}


def test_a_toml_files_paths_start_from_its_folder(tmp_path):
    shutil.copy(USER_AGENTS, tmp_path / "mine.py")
    (tmp_path / "t.toml").write_text('agents = ["mine.py::Lowest", "random"]\npairs = 1\ndb = "t.db"')
    cli("tournament", "--config", tmp_path / "t.toml")
    assert pa.load_results(tmp_path / "t.db").pairings[0].a == "mine.py::Lowest"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (b"pair = 3", "unknown key 'pair'"),
        (b"pairs = 2.5", "pairs must be a whole number"),
        (b"gauntlet = 'no'", "true or false"),
        (b"\npairs = ", "line 2"),
        (b"\n# caf\xe9", "line 2 is not UTF-8"),
        ("pairs =\N{NO-BREAK SPACE}3".encode(), r"'pairs =\xa03'"),
        (b"format = 2", "format 2"),
        (b"agents = [1, 2]", "spec in quotes"),
        (b"[agents]\na = 'greedy'\nunit = 'deal'", "move it above [agents]"),
        (b"[rules]\ntarjet = 5", "tarjet"),
    ],
)
def test_a_bad_toml_file_is_refused_with_the_cause(text, named, tmp_path):
    (tmp_path / "t.toml").write_bytes(text)
    message = refusal("tournament", "--config", tmp_path / "t.toml")
    assert "t.toml" in message
    assert named in message
