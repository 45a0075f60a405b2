"""`pinochle serve` and the replay page, in a real browser."""

import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright
from tournament_support import DATA, cli

import pinochle_ai as pa

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    command = [sys.executable, "-m", "pinochle_ai", "serve", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=tmp_path_factory.mktemp("table")
    ) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.kill()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, address):
    """At a phone's width. It fails the test on a script's error, or on a request to anywhere else."""
    context = browser.new_context(viewport={"width": 360, "height": 740}, reduced_motion="reduce")
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    page.on(
        "request", lambda sent: sent.url.startswith((address, "file:", "blob:")) or faults.append(sent.url)
    )
    page.goto(address)
    settle(page)
    yield page
    context.close()
    assert not faults


def settle(page):
    page.wait_for_selector("#desk[aria-busy=false]", timeout=120_000)


def press(page, *commands):
    for command in commands:
        page.click(f'button[value="{command}"] >> nth=0')
        settle(page)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def hand(page):
    return page.locator(".near .card").evaluate_all("cards => cards.map(card => card.title).sort()")


def test_a_deal_is_played_with_a_hint_and_an_undo(page):
    page.select_option("[name=level]", "casual")
    page.fill("[name=seed]", "4")
    page.press("[name=seed]", "Enter")
    settle(page)
    deal, greedy = pa.Match(4).deal, pa.agent("greedy")
    dealt = sorted(map(str, deal.hand(0)))
    assert hand(page) == dealt

    page.keyboard.press("h")
    expect(page.locator("#ranking tr")).to_have_count(1 + len(deal.legal_actions()))
    expect(page.locator("#ranking")).to_contain_text("±")
    expect(page.locator("#likely td")).to_have_count(24)
    assert fits(page)

    page.focus(".near button >> nth=11")
    page.keyboard.press("Enter")
    settle(page)
    assert hand(page) != dealt
    assert page.evaluate("document.activeElement.closest('main') !== null")
    page.get_by_role("button", name="Undo").click()
    settle(page)
    assert hand(page) == dealt

    while not deal.is_over:
        action = greedy.act(deal.view(deal.player))
        if deal.player == 0 and deal.legal_actions() != [pa.Action("pass")]:
            press(page, f"play:{action}")
        deal.apply(action)
    expect(page.locator("#news")).to_contain_text("The deal is over, at {} to {}".format(*deal.scores))
    assert page.locator("#graph circle").count() > 20
    with page.expect_download() as saved:
        press(page, "save")
    assert pa.parse_record(saved.value.path().read_text()) == [deal.view(0)]


def test_a_game_is_entered_from_one_side_and_reviewed(page):
    press(page, "tab:enter")
    for card in pa.parse_cards("AH KH QH 9H AS QS JS AD JD TC KC 9C TH"):
        page.click(f'.palette [title="{card}"]')
    press(page, "start", "add:9C", "add:JC", "add:marriage:D", "add:QD", "add:9S", "add:JS", "add:KS", "undo")
    expect(page.locator('[value="add:run"]')).to_have_count(0)
    press(page, "add:exchange", "add:marriage:H", "add:9D", "add:AH", "add:JC")
    assert page.input_value("[name=text]").endswith(
        "1. 9C JC marriage:D draw QD\n2. 9S JS exchange marriage:H draw 9D\n3. AH JC"
    )
    assert fits(page)

    press(page, "review")
    expect(page.locator(".summary th")).to_have_text(["Review", "you"])
    expect(page.locator(".far .back")).to_have_count(12)
    page.locator(".moves .mistake", has_text="A♥").click()  # it gave up a run that lacked one card
    expect(page.locator("#news")).to_contain_text(re.compile(r"(Mistake|Blunder)\.\s+The reviewer takes"))
    assert fits(page)

    page.keyboard.press("ArrowLeft")
    settle(page)
    press(page, "play:9D")
    expect(page.locator("#news")).to_contain_text("Another line, with a guess at their cards")


def test_a_position_is_set_up_and_shared_by_a_link(page):
    press(page, "tab:position")
    page.fill("[name=hand]", "♥AKQ9 ♠AQJ ♦AJ ♣10K9")
    press(page, "tab:play", "tab:position", "analyse")
    expect(page.locator("#message")).to_contain_text("needs the upcard")
    page.focus("[name=upcard]")
    page.click('.palette [title="TH"]')
    page.fill("[name=trick]", "3")
    page.select_option("[name=effort]", "quick")
    press(page, "analyse", "share")
    ranking = page.inner_text("#ranking")
    assert fits(page)
    link = page.get_attribute("#message a", "href")
    press(page, "new")
    page.goto(link)
    expect(page.locator("#ranking")).to_have_text(ranking, use_inner_text=True)


def test_a_file_is_opened_and_its_names_stay_text(page, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    text = (DATA / "worked-example.jsonl").read_text().replace("{", f'{{"agents":["{name}","b"],', 1)
    (tmp_path / "deal.jsonl").write_text(text)
    press(page, "tab:open")
    page.set_input_files("[name=file]", tmp_path / "deal.jsonl")
    expect(page.locator(".who").last).to_contain_text(name)
    assert page.locator("img").count() == 0


def test_the_replay_page_steps(page, tmp_path):
    cli("replay", DATA / "deals.jsonl", "--deal", "1-2", "--html", tmp_path / "page.html")
    page.goto(f"{(tmp_path / 'page.html').as_uri()}#2-5")
    page.get_by_role("button", name="Next").dblclick()
    page.keyboard.press("ArrowLeft")
    first, second = page.locator("section").all()
    assert first.is_hidden()
    assert second.locator(".step").nth(6).is_visible()
