"""`pinochle serve` and the replay page, in a real browser."""

import os
import re
import shutil
import signal
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from tournament_support import DATA, cli, running

import pinochle_ai as pa

expect.set_options(timeout=60_000)


@contextmanager
def serving(data_folder):
    command = [sys.executable, "-m", "pinochle_ai", "serve", "--port", "0"]
    with running(*command, env=os.environ | {"XDG_DATA_HOME": str(data_folder)}) as server:
        yield re.search(r"http://\S+", server.stdout.readline())[0]
        server.send_signal(signal.SIGINT)
        server.wait()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("table")) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def opened(browser, address, width=360, height=740):
    """It fails the test on a script's error, or on a request to anywhere else."""
    context = browser.new_context(viewport={"width": width, "height": height})
    context.add_init_script("localStorage.speed ??= 'instant'")
    page, faults, own = context.new_page(), [], (address.partition("?")[0], "file:", "blob:")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    page.goto(address)
    settle(page)
    yield page
    context.close()
    assert not faults


@pytest.fixture
def page(browser, address):
    with opened(browser, address) as page:
        yield page


def settle(page):
    page.wait_for_selector("#desk[aria-busy=false]", state="attached", timeout=120_000)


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
    expect(page.locator(".near [data-mark=best]")).to_have_count(1)
    page.check("[name=outlook]")
    expect(page.locator("#likely td")).to_have_count(24)
    assert fits(page)

    settle(page)
    page.focus(".near button >> nth=0")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".near button >> nth=11")).to_be_focused()
    page.keyboard.press("Enter")
    settle(page)
    assert hand(page) != dealt
    assert page.evaluate("document.activeElement.closest('.near, #declarations') !== null")
    page.uncheck("[name=outlook]")
    settle(page)
    page.get_by_role("button", name="Undo").click()
    settle(page)
    assert hand(page) == dealt

    while not deal.is_over:
        action = greedy.act(deal.view(deal.player))
        if deal.player == 0 and deal.legal_actions() != [pa.Action("pass")]:
            press(page, f"play:{action}")
        deal.apply(action)
    expect(page.locator("#ending")).to_contain_text("The deal is over, at {} to {}".format(*deal.scores))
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
    expect(page.locator(".summary th")).to_have_text(["Review", "You"])
    expect(page.locator(".far .back")).to_have_count(12)
    page.locator(".moves button:has(.grade)", has_text="A♥").click()  # it gave up a run that lacked one card
    expect(page.locator(".verdict")).to_contain_text(re.compile(r"(Mistake|Blunder)\.\s+You chose A♥"))
    assert page.get_attribute(".near [data-mark=played]", "title") == "AH"
    assert fits(page)

    press(page, "play:9D")
    expect(page.locator("#lines")).to_contain_text("Your line, guessing the hidden cards")


def places(page, selector):
    return page.locator(selector).evaluate_all(
        "all => all.map(one => one.getBoundingClientRect()).map(box => [box.x, box.y + scrollY, box.width])"
    )


def is_on_screen(page, *selectors):
    boxes = (page.locator(one).bounding_box() for one in selectors)
    return all(0 <= box["y"] <= page.viewport_size["height"] - box["height"] for box in boxes)


@pytest.mark.parametrize("size", [(1366, 768), (390, 844)], ids=str)
def test_a_match_is_played_through_a_restart_and_reviewed_and_a_mistake_tried_again(browser, size, tmp_path):
    match, greedy = pa.Match(4, rules="standard:target=300"), pa.agent("greedy")

    def play_until(page, is_time):
        controls, sizes = places(page, ".table > nav > *"), set()
        while not match.is_over and not (is_time() and match.player == 0):
            number, is_yours = len(match.deals), match.player == 0
            action = match.legal_actions()[-1] if is_yours else greedy.act(match.view(1))
            if is_yours and match.legal_actions() != [pa.Action("pass")]:
                press(page, f"play:{action}")
                assert places(page, ".table > nav > *") == controls
                sizes |= {round(width) for *_, width in places(page, ".near .card")}
            match.apply(action)
            if len(match.deals) > number:
                press(page, "next")
        assert len(sizes) == 1
        assert sizes.pop() >= 48

    with serving(tmp_path) as address, opened(browser, address, *size) as page:
        page.select_option("[name=level]", "casual")
        page.fill("[name=rules]", str(match.rules))
        page.fill("[name=seed]", "4")
        press(page, "start")
        play_until(page, lambda: match.view(0).trick > 8 and match.view(0).phase != "meld")

    with serving(tmp_path) as address, opened(browser, address, *size) as page:
        assert "token" not in page.url
        page.get_by_role("button", name="Go on").click()
        settle(page)
        assert hand(page) == sorted(map(str, match.view(0).hand))
        press(page, "hint")
        assert is_on_screen(page, "#felt", "#hint")
        assert fits(page)
        page.screenshot(path=tmp_path / "hint.png")
        play_until(page, lambda: False)
        expect(page.locator("#ending")).to_contain_text("the match, {} to {}".format(*match.scores))

        press(page, "review:match")
        expect(page.locator("#grade")).to_contain_text("most like the beginner player's")
        controls = places(page, "#steps button")
        for _ in range(6):
            page.get_by_role("button", name="Next", exact=True).click()
            settle(page)
            assert places(page, "#steps button") == controls
        press(page, "mistake")
        best = page.inner_text(".verdict b >> nth=1")
        assert is_on_screen(page, "#felt", ".verdict")
        page.screenshot(path=tmp_path / "mistake.png")
        command = page.get_attribute(".near [data-mark=best]", "value")
        page.keyboard.press("t")
        expect(page.locator(".near button:focus")).to_have_count(1)
        settle(page)
        expect(page.locator("[data-mark=best]")).to_have_count(0)
        press(page, command)
        expect(page.locator("#attempt")).to_have_text(f"The best choice: {best}.")
        assert is_on_screen(page, "#felt", "#attempt", "#lines")
        assert fits(page)
        page.screenshot(path=tmp_path / "attempt.png")


def test_an_address_without_the_secret_shows_nothing(browser, address):
    with opened(browser, address.partition("?")[0]) as page:
        expect(page.locator("#message")).to_contain_text("Open the address")
        expect(page.locator("main")).to_have_count(0)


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
    assert "token" not in link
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
