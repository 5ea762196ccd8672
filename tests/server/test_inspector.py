import pytest
from playwright.sync_api import expect
from support.browser import chromium
from support.fakes import HashEmbedder
from support.serving import client, in_thread

pytestmark = pytest.mark.services
expect.set_options(timeout=20_000)

MARKUP = "<img src=x onerror=window.ran=1><b>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda asked: asked.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(asked.url))
    yield page
    page.close()
    assert not faults


def ask(page, query, **fields):
    page.get_by_role("link", name="Recall").click()
    for label, value in {"Query": query, **fields}.items():
        page.get_by_label(label).fill(value)
    page.get_by_role("button", name="Recall").click()


def test_a_query_shows_signals_budget_drops_and_the_timeline(page, api):
    api.remember("Teo lives in Porto", key="home", path="/people", at="2026-01-01")
    api.remember("Teo lives in Ghent", key="home", path="/people", at="2026-03-01")
    api.remember("Skis are in the attic", path="/house")
    page.goto(str(api.base_url))
    ask(page, "Teo lives where?", Under="/people", **{"Why not": "skis"})
    expect(page.locator("#kept .text")).to_have_text("Teo lives in Ghent")
    expect(page.locator("#kept .path")).to_have_text("/people")
    expect(page.locator("#kept .signals")).to_contain_text("meaning")
    expect(page.locator("#dropped")).to_contain_text("superseded")
    expect(page.locator("#asked")).to_contain_text("outside the directory")
    expect(page.locator("#budget")).to_contain_text("of 300 tokens")
    page.locator("#kept").get_by_role("button", name="Timeline").click()
    expect(page.locator("#timeline .text")).to_have_text(["Teo lives in Ghent", "Teo lives in Porto"])
    page.get_by_role("button", name="Close").click()
    ask(page, "Teo lives where?", **{"As of": "2026-02-01"})
    expect(page.locator("#kept .text")).to_have_text("Teo lives in Porto")
    ask(page, "Teo", Under="/..")
    expect(page.get_by_role("alert")).to_contain_text("Bad path")


def test_the_tree_is_browsed_by_tier_and_by_page(page, api):
    text = "# Tea\n\n" + "\n\n".join(f"Blend {n} steeps for {n} minutes in a warm pot." for n in range(80))
    api.ask("tree/write", {"path": "/resources/drinks/tea.md", "text": text})
    api.ask("memory/store", {"entries": [{"text": f"Turn {n}", "kind": "turn", "path": "/chat"} for n in range(60)]})
    page.goto(str(api.base_url))
    page.locator("#tree summary", has_text="drinks").last.click(position={"x": 3, "y": 10})
    page.locator("#tree").get_by_role("link", name="tea.md").click()
    for tier in ("L0", "L2"):
        page.get_by_role("link", name=tier).click()
        expected = api.ask("tree/read", path="/resources/drinks/tea.md", tier=tier)["text"]
        expect(page.locator("#reading pre")).to_have_text(expected)
    page.locator("#tree").get_by_role("link", name="chat").click()
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#listing .entry")).to_have_count(60)


def test_conflicts_are_settled_and_stored_text_stays_text(page, tmp_path):
    config = {"embedder": HashEmbedder(), "conflict": {"use": "band", "low": 0, "high": 0.5}}
    with in_thread(tmp_path, config) as url, client(url) as api:
        for path in (f"/{MARKUP}", "/other"):
            api.remember(f"{MARKUP} deploys go out on Monday", path=path, id=f"{path} 1")
            api.remember(f"{MARKUP} deploys go out on Friday", path=path, id=f"{path} 2")
        page.goto(f"{url}/#browse")
        expect(page.locator("#listing")).to_contain_text(MARKUP)
        ask(page, f"{MARKUP} deploys")
        expect(page.locator("#kept")).to_contain_text(MARKUP)
        page.get_by_role("link", name="Conflicts").click()
        expect(page.locator(".conflict")).to_have_count(2)
        page.locator(".conflict").last.get_by_role("button", name="Timeline").first.click()
        expect(page.locator("#timeline")).to_contain_text(MARKUP)
        assert page.locator("img[src=x]").count() == 0
        assert page.evaluate("window.ran") is None
        page.keyboard.press("Escape")

        page.locator(".conflict", has_text="/other").get_by_role("button", name="The older is right").click()
        expect(page.locator(".conflict")).to_have_count(1)
        page.get_by_role("button", name="Both are true").click()
        expect(page.locator("#conflicts-view")).to_have_text("No conflict is open.")
        assert api.ask("memory/get", id="/other 2")["replaced_by"] == "/other 1"
        api.ask("memory/reopen", {"a": f"/{MARKUP} 1", "b": f"/{MARKUP} 2"})
        assert len(api.ask("memory/conflicts")["conflicts"]) == 1


def test_the_page_asks_for_a_key_and_shows_only_its_spaces(page, tenants):
    tenants["ines"].remember("Tea is at four", path="/hers")
    tenants["pavel"].ask("memory/store", {"entries": [{"text": "Lunch is at one", "path": "/ours"}]}, space="team")
    page.goto(str(tenants["ines"].base_url))
    page.get_by_role("textbox", name="Key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#key-note")).to_have_text("That key was refused.")
    page.get_by_role("textbox", name="Key").fill("pavel-0123456789abcdef")
    page.keyboard.press("Enter")
    expect(page.locator("#space option")).to_have_text(["pavel", "team"])
    page.get_by_label("Space").select_option("team")
    expect(page.locator("#tree a")).to_have_text(["/", "ours"])


def test_the_reference_renders_with_nothing_from_elsewhere(page, api):
    page.goto(str(api.base_url.join("/docs")))
    expect(page.locator('[data-path="/v1/memory/store"]')).to_be_visible()


def test_the_tree_rankers_path_is_shown(page, tmp_path):
    with in_thread(tmp_path, {"embedder": HashEmbedder(), "ranker": {"use": "tree"}}) as url, client(url) as api:
        api.remember("Oolong tea is brewed hot", path="/kitchen/drinks")
        api.remember("The chain needs oil", path="/garage")
        page.goto(url)
        ask(page, "oolong tea")
        expect(page.locator("#steps")).to_contain_text("/kitchen")
