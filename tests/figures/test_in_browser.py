"""The pictures in a Material site, in real Chromium."""

import functools
import http.server
import random
import shutil
import threading
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from mkdocs.commands.build import build
from mkdocs.config import load_config
from playwright.sync_api import expect

from figure_samples import AWKWARD, ODDS, PLAYS, odds_html, play_of, timeline_html
from regelwerk.site.html.pictures import dependencies_html

SETTINGS = """
site_name: Bilder
site_url: {url}
theme: {{name: material, language: de, font: false, palette: {{scheme: default}}, features: [navigation.instant]}}
plugins: []
extra_css: [figures.css]
extra_javascript: [figures.js]
"""
MISPLACED = """() => [...document.querySelectorAll(".rw-figure > svg")].flatMap((picture) => {
    const frame = picture.getBoundingClientRect();
    const boxes = [...picture.querySelectorAll("text, .rw-bar > g")]
        .map((element) => [element.textContent || "a bar", element.getBoundingClientRect()])
        .filter(([, box]) => box.width);
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    return boxes.flatMap(([name, box], index) => [
        ...(box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom
            ? [`${name} is cut off`] : []),
        ...boxes.slice(index + 1).filter(([, other]) => meet(box, other)).map(([other]) => `${name} meets ${other}`),
    ]);
})"""


def random_play(seed):
    dice = random.Random(seed)
    start = {name: dice.randint(-12, 12) for name in ("Jörg", "Wächterin am Tor", "Ghul")}
    labels = ("Hieb", "Gelegenheitsangriff", "Armbrust laden 12/20", "MMM WWW")
    kinds = ("action", "reaction", "section", "move", "wait")
    ends = [(at := dice.randint(-12, 20 * seed), at + dice.choice((0, 1, 2, 6, 15))) for _ in range(12)]
    return play_of(start, *([(dice.choice([*start]), *both, dice.choice(kinds), dice.choice(labels))] for both in ends))


def scene(play):
    rows = "".join(f"| {number} | etwas |\n" for number in range(1, len(play.steps) + 1))
    return f"{timeline_html(play, 'Duell', 'de')}\n\n| Nr. | Was |\n|---|---|\n{rows}"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory, catalogs):
    root = tmp_path_factory.mktemp("site")
    needs = {name: dependencies_html(catalog, lambda _: "../duell/", "de") for name, catalog in catalogs.items()}
    timelines = [timeline_html(play, "", "de") for play in (*PLAYS.values(), *map(random_play, range(8)))]
    pages = {
        "index": ["[Zum Duell](duell.md) [Zu den Vorschlägen](needs.md)"],
        "duell": [scene(PLAYS["duel"]), scene(PLAYS["awkward"])],
        "needs": [needs["twelve"]],
        "each": [scene(PLAYS["every kind"]), odds_html(ODDS["words"], "de"), needs["awkward"]],
        "all": [*timelines, *(odds_html(odds, "de") for odds in ODDS.values()), *needs.values()],
    }
    shutil.copytree(Path(__file__).parents[2] / "overrides/assets/regelwerk", root / "docs")
    for name, blocks in pages.items():
        (root / f"docs/{name}.md").write_text("\n\n".join([f"# {name}", *blocks]), "utf-8")
    handler = functools.partial(QuietHandler, directory=root / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        (root / "mkdocs.yml").write_text(SETTINGS.format(url=url))
        build(load_config(str(root / "mkdocs.yml")))
        threading.Thread(target=server.serve_forever).start()
        yield url
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    pages, errors = [], []

    def open_page(name, width=1280, **options):
        pages.append(page := browser.new_page(viewport={"width": width, "height": 900}, **options))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.set_default_timeout(15_000)
        page.goto(site + name)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []


def shown(page):
    """Of the first scene: its bars' labels, its markers' numbers, and the numbers of the marked rows."""
    figure = page.locator(".rw-timeline").first
    return (
        sorted(figure.locator(".rw-bar text:visible").all_text_contents()),
        figure.locator(".rw-stop text[font-weight]:visible").all_text_contents(),
        page.locator("tr[aria-current=step] td:first-child").all_text_contents(),
    )


def button(page, name):
    return page.get_by_role("button", name=name).first


WHOLE = (["(1) Attacke", "(2) Parade", "(4) Attacke", "(5) Parade"], ["25", "26"], [])
START = ([], ["9", "12"], [])
FIRST = (["(1) Attacke"], ["17", "12"], ["1"])
SECOND = (["(1) Attacke", "(2) Parade"], ["17", "18"], ["2"])


def test_stepping_by_mouse(visit):
    page = visit("duell/")
    assert shown(page) == WHOLE
    for expected in (START, FIRST, SECOND, (*SECOND[:2], ["3"])):
        button(page, "Weiter").click()
        assert shown(page) == expected
    expect(page.get_by_role("status").first).to_have_text(
        "Schritt 3 von 5. Nicht erlaubt: Brakk ist nicht an der Reihe."
    )
    button(page, "Zurück").click()
    assert shown(page) == SECOND
    page.locator("tbody tr").first.click()
    assert shown(page) == FIRST
    button(page, "Alles").click()
    assert shown(page) == WHOLE


def test_stepping_by_keyboard(visit):
    page = visit("duell/")
    button(page, "Weiter").focus()
    last = (*WHOLE[:2], ["5"])
    presses = [("Enter", START), ("Space", FIRST), ("ArrowRight", SECOND), ("End", last), ("Enter", last)]
    presses += [("Home", START), ("ArrowLeft", START), ("Tab", START), ("ArrowUp", FIRST), ("ArrowRight", SECOND)]
    for key, expected in [*presses, ("Escape", WHOLE)]:
        page.keyboard.press(key)
        assert shown(page) == expected, key


def test_stepping_by_touch(visit):
    page = visit("duell/", 390, has_touch=True)
    page.locator(".rw-bar text:visible", has_text="(2)").tap()
    assert shown(page) == SECOND
    button(page, "Zurück").tap()
    assert shown(page) == FIRST


def test_each_scene_has_its_own_control_and_tells_names_as_typed(visit):
    page = visit("duell/")
    page.get_by_role("button", name="Zurück").nth(1).click()
    expect(page.get_by_role("status").nth(1)).to_contain_text(f"Nicht erlaubt: {AWKWARD}")
    assert shown(page) == (*WHOLE[:2], ["2"])
    expect(page.locator("table").nth(1).locator("[aria-current]")).to_have_count(1)


def test_without_javascript_all_shows_but_the_control(visit):
    page = visit("duell/", java_script_enabled=False)
    assert shown(page) == WHOLE
    expect(page.locator("table").first).to_be_visible()
    expect(page.locator(".rw-figure button")).to_have_count(0)


def test_print_shows_the_whole_picture_in_light_colours(visit):
    page = visit("duell/")
    page.evaluate("document.body.dataset.mdColorScheme = 'slate'")
    button(page, "Weiter").click()
    page.emulate_media(media="print")
    assert shown(page) == WHOLE
    expect(page.locator(".rw-stepper").first).to_be_hidden()
    expect(page.locator(".rw-hue-0").first).to_have_css("color", "rgb(27, 98, 181)")


def test_pictures_work_after_instant_navigation(visit):
    page = visit("")
    page.wait_for_load_state("networkidle")
    page.evaluate("window.sameDocument = true")
    page.get_by_role("link", name="Zum Duell").click()
    button(page, "Weiter").click()
    assert shown(page) == START
    page.get_by_role("link", name="needs", exact=True).click()
    link = page.get_by_role("link", name="6 Überraschung & Hinterhalt, offen")
    link.hover()
    assert page.evaluate("window.sameDocument")
    link.click()
    expect(page.locator(".rw-stepper")).to_have_count(2)


def test_a_proposal_in_focus_picks_out_its_arrows(visit):
    page = visit("needs/")
    page.get_by_role("link", name="3 Änderung 3").focus()
    arrows = page.locator(".rw-wide .rw-need:not(.rw-aside)")
    assert sorted(arrows.evaluate_all("all => all.map(one => `${one.dataset.from}>${one.dataset.to}`)")) == [
        *("11>3", "3>1", "3>2")
    ]


@pytest.mark.parametrize("width", [390, 1280])
def test_text_is_readable_and_neither_collides_nor_is_cut_off(visit, width):
    page = visit("all/", width)
    assert page.evaluate(MISPLACED) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    scales = page.locator(".rw-figure > svg:visible").evaluate_all("all => all.map(one => one.getScreenCTM().a)")
    assert len(scales) == page.locator(".rw-figure").count() and min(scales) >= 1


@pytest.mark.parametrize(("width", "scheme"), [(390, "slate"), (1280, "default")])
def test_axe_finds_nothing(visit, width, scheme):
    page = visit("each/", width)
    page.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
    button(page, "Zurück").click()
    results = Axe().run(page, context="article")
    assert results.violations_count == 0, results.generate_report()
