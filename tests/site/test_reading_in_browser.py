"""Scenes, tables, abbreviations and the menu, on a small phone and by keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from built_site import BuiltSite, with_class

PHONE = {"width": 360, "height": 740}
OWN_GAME = """\
# Duell

Ein Sp wirft 2W12 gegen NSCs, und ein Sp zahlt 3 Stk. Ein Spiel mit W120 hat einen Zug.

## Probe

Noch ein Sp, mit Vert.

```procedure
figure hieb = none

move schlag(ziel):
    why "{who} ist schneller."
    ziel.hieb = this

move parade:
    answers who.hieb
```

```scene
figures: [Ida, "<i>Ork</i>"]
steps:
  - {who: "<i>Ork</i>", does: schlag, ziel: Ida}
  - {who: Ida, does: parade}
```

| Stufe | Übungsbonus | Zaubertricks | Zauberplätze | Besonderheiten | Trefferpunkte |
|---|---|---|---|---|---|
| erste | 2 | 3 | 4 | keine | 8 |

<b onclick="x()">Fremdes HTML schickt die Seite durch den Filter.</b>
"""
GLOSSARY = """\
# Glossar

| Begriff | Bedeutung |
|---|---|
| Sp | Spieler |
| W12 | zwölfseitiger Würfel |
| NSC | Nichtspielercharakter |
| Stk | Stück |
| Zug | was eine Figur in einer Runde tut |

| Kürzel | Bedeutung |
|---|---|
| Vert | Verteidigung |
"""
CUT_OFF = """() => [...document.querySelectorAll(".rw-step-table")].flatMap((frame) => {
    const { left, right } = frame.getBoundingClientRect();
    const isCut = (box) => box.width && (box.left < left - 1 || box.right > right + 1);
    const cells = [...frame.querySelectorAll("td")];
    return cells.filter((cell) => isCut(cell.getBoundingClientRect()) || cell.scrollWidth > cell.clientWidth + 1);
}).map((cell) => cell.textContent)"""


@pytest.fixture(scope="module")
def own(run, tmp_path_factory):
    root = tmp_path_factory.mktemp("eigenes")
    (root / "rules/zauber").mkdir(parents=True)
    spells = {f"zauber/z{n}.md": f"# Zauber {n}\n" for n in range(40)}
    for name, text in {"index.md": OWN_GAME, "glossar.md": GLOSSARY, "zauber/index.md": "# Zauber\n", **spells}.items():
        (root / "rules" / name).write_text(text, "utf-8")
    return BuiltSite(root, root / "build/site", run(root, "build").output)


def test_a_game_without_a_timeline_is_told_step_by_step(visit, own):
    page = visit(own, viewport=PHONE)
    told, onward = page.locator(".rw-stepper [role=status]"), page.get_by_role("button", name="Weiter")
    for words in (
        "Beginn. Figuren: Ida, <i>Ork</i>.",
        "Schritt 1 von 2. <i>Ork</i>: Schlag → Ida. <i>Ork</i> ist schneller.",
        "Schritt 2 von 2. Ida: Parade. Als Antwort auf Schritt 1 (<i>Ork</i>: Schlag → Ida).",
    ):
        onward.press("Enter")
        expect(told).to_have_text(words)
    expect(page.locator("tr[aria-current=step]")).to_contain_text("Parade")


def test_a_timeline_says_who_acts_at_whom_in_answer_to_what_and_why(visit, bundled):
    scene = visit(bundled, "vorschlaege/09-vor-und-nach/").locator(".rw-example-scene").first
    scene.locator("tbody tr").nth(0).click()
    expect(scene.get_by_role("status")).to_contain_text("Söldner: Attacke → Brakk. Söldner ist am Zug: INI")
    scene.locator("tbody tr").nth(1).click()
    expect(scene.get_by_role("status")).to_contain_text(
        "Brakk: Parade. Als Antwort auf Schritt 1 (Söldner: Attacke → Brakk). Brakk darf mit INI"
    )


def test_a_remark_that_only_names_a_bar_is_said_once(visit, bundled):
    scene = visit(bundled, "vorschlaege/06-ueberraschung-hinterhalt/").locator(".rw-example-scene:visible")
    scene = scene.filter(has_text="Erstschlag").first
    scene.locator("tbody tr", has_text="Erstschlag").first.click()
    expect(scene.get_by_role("status")).to_contain_text("Erster: Erstschlag bei 0. INI: Erster 6.")


def test_no_scene_of_the_bundled_book_is_cut_off_on_a_phone(visit, bundled):
    page = visit(bundled, viewport=PHONE)
    urls = [url for url, one in bundled.pages.items() if with_class(one, "rw-step-table") and "vorschau" not in url]
    assert len(urls) > 15
    for url in urls:
        page.goto(url)
        page.evaluate("document.querySelectorAll('details').forEach((box) => (box.open = true))")
        assert page.evaluate(CUT_OFF) == [], url


def test_the_lines_of_a_step_keep_their_headings_without_javascript(visit, bundled):
    page = visit(bundled, "faint/konflikte/", viewport=PHONE, java_script_enabled=False)
    cell = page.locator(".rw-step-table td[data-label=Ergebnis]").first
    assert cell.evaluate("cell => getComputedStyle(cell, '::before').content") == '"Ergebnis: "'
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(page.get_by_role("columnheader", name="Ergebnis").first).to_be_visible()


@pytest.mark.parametrize(
    ("book", "url", "table"),
    [("bundled", "sturm/mindestwurf/", ".rw-example-odds .rw-table"), ("own", "", ".rw-table[tabindex]")],
)
def test_row_labels_stay_in_view_while_a_table_scrolls(visit, request, book, url, table):
    frame = visit(request.getfixturevalue(book), url, viewport=PHONE).locator(table).first
    assert frame.evaluate("frame => (frame.scrollLeft = 999, frame.scrollLeft)") > 20
    label = frame.locator("tbody tr > :first-child").first
    assert label.bounding_box()["x"] == pytest.approx(frame.bounding_box()["x"], abs=1)


def test_a_table_that_nearly_fits_is_set_tighter(visit, bundled):
    frame = visit(bundled, "faint/glossar/").locator(".rw-table")
    least = frame.evaluate("frame => (frame.style.width = 'min-content', frame.offsetWidth)")
    for room, is_tight in ((least - 9, True), (least // 2, False), (least - 9, True), (least + 9, False)):
        frame.evaluate("(frame, room) => (frame.style.width = `${room}px`)", room)
        expect(frame).to_have_class("rw-table" + " rw-tight" * is_tight)
        assert frame.evaluate("frame => frame.scrollWidth > frame.clientWidth") == (room == least // 2)


def test_abbreviations_of_any_shape_explain_themselves_to_the_keyboard(visit, own):
    page = visit(own)
    expect(page.locator("abbr")).to_have_text(["Sp", "W12", "NSC", "Sp", "Stk", "Sp", "Vert"])
    page.locator("h1 .headerlink").focus()
    for meaning in ("Spieler", "zwölfseitiger Würfel", "Nichtspielercharakter", "Stück", None, "Spieler"):
        page.keyboard.press("Tab")
        expect(page.locator(".rw-tip")).to_have_text([meaning] if meaning else [])
    page.keyboard.press("Escape")
    expect(page.locator(".rw-tip")).to_have_count(0)


def test_the_menu_of_a_phone_opens_by_keyboard_at_the_current_page(visit, own):
    page = visit(own, "zauber/z33/", viewport=PHONE)
    menu, button = page.locator(".md-nav--primary"), page.get_by_role("button", name="Navigation")
    expect(menu).to_be_hidden()
    button.press("Enter")
    expect(menu.locator(":focus")).to_have_text("Zauber 33")
    expect(menu.locator(":focus")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(button).to_be_focused()
    expect(menu).to_be_hidden()


@pytest.mark.parametrize(("url", "width", "scheme"), [("", 360, "dark"), ("zauber/z1/", 1280, "light")])
def test_axe_finds_nothing_in_the_text_or_the_menu(visit, own, url, width, scheme):
    page = visit(own, url, viewport={"width": width, "height": 740}, color_scheme=scheme)
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
