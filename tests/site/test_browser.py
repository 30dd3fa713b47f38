"""The site in real Chromium, served below a sub-path."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from built_site import AWKWARD, BuiltSite, with_class

PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 800}


def shortest_with(site, component):
    holding = [url for url, page in site.pages.items() if with_class(page, component)]
    return min(holding, key=lambda url: sum(1 for _ in site.article(url).iter()))


def samples(site):
    components = (
        "rw-tile-rows",
        "rw-ruling",
        "rw-card",
        "rw-timeline",
        "rw-chart",
        "rw-board",
        "rw-before",
        "rw-banner",
    )
    return list(dict.fromkeys(shortest_with(site, component) for component in components))


def test_the_board_filters_by_status_owner_and_page(visit, awkward):
    page = visit(awkward, "vorschlaege/")
    shown = page.locator(".rw-proposals tbody tr:visible td:first-child")
    expect(page.locator(".rw-count")).to_have_text(["3 alle", "1 offen", "0 übernommen", "1 geändert", "1 verworfen"])
    page.get_by_label("Zuständig").select_option("Änne")
    expect(shown).to_have_text(["2", "3"])
    page.locator("select[name=page]").select_option("kampf.md")
    expect(shown).to_have_text(["3"])
    page.reload()
    expect(shown).to_have_text(["3"])
    page.get_by_role("button", name="offen").click()
    expect(page.get_by_text("Kein Vorschlag passt")).to_be_visible()
    page.get_by_label("Zuständig").select_option(AWKWARD)
    expect(shown).to_have_text(["1"])


def test_the_button_copies_the_markup_that_the_wiki_page_offers(visit, bundled):
    page = visit(bundled, "vorschlaege/09-vor-und-nach/", permissions=["clipboard-read", "clipboard-write"])
    page.locator(".rw-copy").first.click()
    expect(page.locator(".rw-copy").first).to_contain_text("Kopiert")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "**Vor und Nach.**" in copied
    assert copied in (bundled.book / "build/dokuwiki/pages/vorschlaege/markup.txt").read_text("utf-8")


def test_a_scene_is_stepped_through_by_mouse_and_keyboard(visit, bundled):
    scene = visit(bundled, "vorschlaege/09-vor-und-nach/").locator(".rw-example-scene").first
    current = scene.locator('tr[aria-current="step"] > :first-child')
    scene.get_by_role("slider").press("Home")
    scene.get_by_role("button", name="Weiter").click()
    first = int(current.inner_text())
    scene.get_by_role("slider").press("ArrowRight")
    expect(current).to_have_text(str(first + 1))


def test_without_javascript_the_tables_remain_and_no_dead_control_shows(visit, bundled):
    page = visit(bundled, "vorschlaege/09-vor-und-nach/", java_script_enabled=False)
    expect(page.locator(".rw-example-scene table").first).to_contain_text("Parade")
    expect(page.locator("article button:visible")).to_have_count(0)


def test_a_tap_explains_an_abbreviation(visit, bundled):
    page = visit(bundled, "vorschlaege/09-vor-und-nach/", viewport=PHONE, has_touch=True)
    page.locator("abbr", has_text="VZ").first.tap()
    expect(page.locator(".rw-tip")).to_contain_text("Verzögerung")


def test_awkward_pages_run_no_code_ask_no_host_and_fit_a_phone(visit, each_engine):
    page = visit(each_engine, viewport=PHONE)
    for url in ("fremdes/", "Große Waffen/", "texte/", "wiki/", "vorschlaege/", "vorschlaege/01-wild/"):
        page.goto(url)
        assert page.evaluate("window.ran") is None, url
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], url


@pytest.mark.parametrize(("scheme", "viewport"), [("light", PHONE), ("dark", DESKTOP)])
def test_no_sideways_scrolling_and_no_serious_axe_finding(visit, bundled, scheme, viewport):
    page = visit(bundled, viewport=viewport, color_scheme=scheme)
    for url in samples(bundled):
        page.goto(url or ".")
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], url
        found = Axe().run(page, context="article", options={"resultTypes": ["violations"]}).response["violations"]
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        assert [(one["id"], one["nodes"][0]["html"], one["nodes"][0]["failureSummary"]) for one in serious] == [], url


def test_print_shows_the_rules_without_the_controls(visit, bundled):
    page = visit(bundled, shortest_with(bundled, "rw-marker"), color_scheme="dark")
    page.emulate_media(media="print")
    expect(page.locator(":is(.rw-marker, .rw-backlinks, .rw-stepper, .md-header, .md-sidebar):visible")).to_have_count(
        0
    )
    red, green, blue = page.evaluate("getComputedStyle(document.querySelector('h1')).color.match(/\\d+/g).map(Number)")[
        :3
    ]
    assert max(red, green, blue) < 60


LISTED = """# Zauber

```units
1 GM = 10 SM
```

```table
name: zauber
pages: zauber/*.md
```

```list
of: zauber
columns: [title, preis]
```

```procedure
state summe = 0
move wirf:
    roll wurf = W6
    summe += wurf
```

```playtest
tactics: [{does: wirf}]
until: summe > 6
measures: {summe: summe}
runs: 50
```
"""


def test_a_list_is_sorted_and_filtered_and_a_typical_run_is_stepped_through(visit, write_book, run):
    prices = {f"Spruch {n}": f"{n} SM" for n in range(2, 12)} | {"Größe": "1 SM", "Zorn": "2 GM"}
    pages = {f"rules/zauber/z{n}.md": f"# {name}\n\n**Preis** {prices[name]}\n" for n, name in enumerate(prices)}
    root = write_book({**pages, "rules/index.md": LISTED})
    page = visit(BuiltSite(root, root / "build/site", run(root, "build").output), viewport=PHONE)
    names = page.locator(".rw-list tbody tr:visible td:first-child")
    page.get_by_role("button", name="Preis").press("Enter")
    expect(names).to_have_text(["Größe", *(f"Spruch {n}" for n in range(2, 12)), "Zorn"])
    page.get_by_role("button", name="Preis").click()
    expect(names.first).to_have_text("Zorn")
    page.get_by_label("Diese Liste filtern").fill("groesse")
    expect(page.locator(".rw-list output")).to_contain_text("1 von 12")
    page.get_by_text("Ein typischer Lauf").click()
    page.get_by_role("button", name="Weiter").dblclick()
    expect(page.locator("tr[aria-current=step] td").first).to_have_text("1")
    assert [one["id"] for one in Axe().run(page, ".rw-text").response["violations"]] == []
    names.get_by_role("link").click()
    expect(page.locator("h1")).to_contain_text("Größe")
