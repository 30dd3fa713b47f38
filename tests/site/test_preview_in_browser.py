"""The preview in real Chromium: its marks, what it leaves out, and the links into it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from built_site import BuiltSite
from proposal_books import patch, proposal, substitution

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
FILLER = "\n\n".join(f"Absatz {number} bleibt, wie er ist." for number in range(30))
KAMPF = f"""\
# Kampf

{FILLER}

## Parade

Die Parade dauert sechs Takte und gelingt nur mit einer scharfen Waffe in der Hand.

Niemand pariert im Schlaf.

| Rüstung | Abzug | Preis |
|---|---|---|
| Leder | 1 | 10 |
| Kette | 2 | 30 |
| Platte | 4 | 90 |

## Fliehen

Wer flieht, verliert [3]{{= flucht}} Takte.

```rules
flucht = 3
```

??? note "Selten"
    Zwerge fliehen langsam.

```rules
ziel = 5
bonus = 0
```

{FILLER}
"""
WERTE = """\
# Werte

Das Ziel ist []{= ziel}, der Bonus []{= bonus}.

```odds
title: Treffer
parameter: n
values: 1..2
series:
  Ziel: chance(1W6 + n >= ziel)
  Bonus: chance(1W6 + n + bonus >= 7)
```
"""


def in_table(old, new):
    return substitution(old, new).replace("¦", "|")


CHANGES = {
    "Schneller": substitution("sechs", "vier"),
    "Stumpf": substitution("einer scharfen", "einer"),
    "Tuch": in_table("¦ Leder ¦ 1 ¦ 10 ¦", "¦ Tuch ¦ 0 ¦ 2 ¦\\n¦ Leder ¦ 1 ¦ 12 ¦"),
    "Keine Platte": in_table("\\n¦ Platte ¦ 4 ¦ 90 ¦", ""),
    "Rückzug": substitution("## Fliehen", "## Rückzug"),
    "Schlaf": patch('section: Parade | paragraph: "Niemand" | do: replace', ""),
    "Ziel": substitution("ziel = 5", "ziel = 6"),
    "Bonus": substitution("bonus = 0", "bonus = 3"),
    "Finte": patch("section: Kampf | do: end", "## Finte\n\nSie täuscht."),
    "Zwerge": substitution("langsam", "nie"),
    "Rivale": substitution("sechs", "neun"),
    "Kaputt": substitution("flucht = 3", "flucht = 7"),
}
BOOK = {
    "rules/index.md": "# Start\n\n[Kampf](kampf.md) und [Werte](werte.md)\n",
    "rules/kampf.md": KAMPF + "\nZum [Start](index.md).\n",
    "rules/werte.md": WERTE,
    **{f"proposals/{at:02}-p.md": proposal(CHANGES[title], title=title) for at, title in enumerate(CHANGES, 1)},
    "proposals/13-p.md": proposal("## Notizen\n\n- 24.12.2026: Nein.", title="Verworfen", status="verworfen"),
    "proposals/14-p.md": proposal(substitution("Hand", "Faust"), title="Blockiert", header="requires: [13]"),
    "proposals/15-p.md": proposal(substitution("neun", "zehn"), title="Nachzügler", header="requires: [11]"),
}
AS_TYPED = """element => {
  const copy = element.cloneNode(true);
  for (const [selector, [start, end]] of Object.entries({del: "[]", ins: "{}", ".rw-by": "()"}))
    for (const mark of copy.querySelectorAll(selector)) { mark.prepend(start); mark.append(end); }
  copy.querySelector(".headerlink")?.remove();
  return copy.textContent.trim().replace(/\\s+/g, " ");
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, run):
    root = tmp_path_factory.mktemp("vorschau")
    for name, content in BOOK.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(content, "utf-8")
    result = run(root, "build")
    assert result.exit_code == 0, result.output
    return BuiltSite(root, root / "build/site")


def marked(locator):
    """With `[removed]`, `{added}` and `(proposal)`."""
    return [one.evaluate(AS_TYPED) for one in locator.all()]


def test_words_rows_headings_and_deletions_are_marked_each_with_its_proposal(visit, site):
    page = visit(site, "vorschau/kampf/")
    assert marked(page.locator("p", has_text="Die Parade")) == [
        "Die Parade dauert [sechs] {vier}(V1) Takte und gelingt nur mit einer [scharfen](V2) Waffe in der Hand."
    ]
    assert marked(page.locator("tbody tr")) == [
        "{Tuch}(V3) {0} {2}",
        "Leder 1 [10] {12}(V3)",
        "Kette 2 30",
        "[Platte](V4) [4] [90]",
    ]
    assert marked(page.locator("div.rw-removed")) == ["Entfällt (V6) [Niemand pariert im Schlaf.]"]
    assert marked(page.locator("h2, .rw-renamed, div.rw-added")) == [
        *("Parade", "{Rückzug}", "Bisher: [Fliehen] (V5)"),
        *("{Finte}", "Neu (V9) Sie täuscht."),
    ]
    assert page.locator(".md-sidebar--secondary .md-nav__link").all_inner_texts() == ["Parade", "Rückzug", "Finte"]
    expect(page.locator("details ins")).to_be_visible()
    page.locator("tr.rw-removed").get_by_role("link", name="Vorschlag 4: Keine Platte").click()
    expect(page.locator("h1")).to_contain_text("4. Keine Platte")


def test_values_and_odds_name_the_proposal_that_changed_their_rule(visit, site):
    page = visit(site, "vorschau/werte/")
    assert marked(page.locator("p", has_text="Das Ziel")) == ["Das Ziel ist [5] {6}(V7), der Bonus [0] {3}(V8)."]
    assert marked(page.locator("tbody tr")) == [
        "1 [50,0 %] {33,3 %}(V7) [16,7 %] {66,7 %}(V8)",
        "2 [66,7 %] {50,0 %}(V7) [33,3 %] {83,3 %}(V8)",
    ]


def test_the_legend_explains_the_marks_which_need_no_colour_and_leads_to_them(visit, site):
    page = visit(site, "vorschau/kampf/", forced_colors="active")
    legend = page.get_by_role("complementary", name="Legende")
    assert marked(legend.locator(".rw-jumps li")) == [f"(V{at}) {title}" for at, title in enumerate(CHANGES, 1)][:10]
    for selector, line in (("ins", "underline"), ("del", "line-through")):
        expect(legend.locator(selector)).to_be_visible()
        styles = page.locator(selector).evaluate_all("all => all.map(one => getComputedStyle(one).textDecorationLine)")
        assert {*styles} == {line}
    legend.get_by_role("link", name="Finte", exact=True).press("Enter")
    expect(page.get_by_text("Sie täuscht.")).to_be_in_viewport()


def test_it_says_what_it_left_out_and_why(visit, site):
    reasons = [
        "11 Rivale: Er ändert denselben Text wie 1 Schneller.",
        "12 Kaputt: Mit ihm geht ein Beispiel nicht auf.",
        "14 Blockiert: Er setzt voraus, was verworfen wurde: 13 Verworfen.",
        "15 Nachzügler: Er setzt voraus, was ausgelassen ist: 11 Rivale.",
    ]
    page = visit(site, "vorschau/kampf/")
    assert marked(page.locator(".rw-omissions li")) == reasons
    expect(page.locator("article")).not_to_contain_text("neun")
    expect(page.locator("article")).to_contain_text("Flucht = 3")
    page.get_by_role("link", name="mit 10 von 14 offenen Vorschlägen").click()
    expect(page.locator("h2")).to_contain_text("Ausgelassen")
    assert marked(page.locator(".rw-omissions li")) == reasons
    page.goto("vorschlaege/11-p/")
    assert marked(page.locator(".rw-facts dd").last) == ["Ausgelassen. Er ändert denselben Text wie 1 Schneller."]


@pytest.mark.parametrize(
    ("number", "title", "mark"),
    [("01", "Kampf", "ins:text('vier')"), ("04", "Kampf", "tr.rw-removed"), ("08", "Werte", "p ins:text-is('3')")],
)
def test_a_proposals_link_opens_at_its_change(visit, site, number, title, mark):
    page = visit(site, f"vorschlaege/{number}-p/", viewport=PHONE)
    page.locator(".rw-facts").get_by_role("link", name=title).click()
    expect(page.locator(mark)).to_be_in_viewport(ratio=1)
    banner = page.locator(".rw-banner").bounding_box()
    assert page.locator(mark).bounding_box()["y"] > banner["y"] + banner["height"]


def test_a_scene_that_loses_a_row_is_still_stepped_through(visit, bundled):
    page = visit(bundled, "vorschau/spielregeln/kampf_bewegung/aktionen_reaktionen/")
    scene = page.locator(".rw-example-scene:has(tr.rw-removed)").first
    scene.get_by_role("slider").press("End")
    expect(scene.locator("tbody tr").last).to_have_attribute("aria-current", "step")


def test_the_previews_own_address_is_its_list(visit, site):
    page = visit(site, "vorschau/")
    assert marked(page.locator(".rw-tiles li")) == [
        "KampfVorschläge 1, 2, 3, 4, 5, 6, 7, 8, 9, 10",
        "WerteVorschläge 7, 8",
    ]
    page.locator(".rw-tiles").get_by_role("link", name="Kampf").click()
    page.locator("article").get_by_role("link", name="Start").click()
    expect(page.locator(".rw-legend")).to_have_text("Diese Seite liest sich wie bisher.")


@pytest.mark.parametrize(("scheme", "viewport"), [("light", DESKTOP), ("dark", PHONE)])
def test_it_fits_the_screen_and_axe_finds_nothing(visit, site, scheme, viewport):
    page = visit(site, "vorschau/", viewport=viewport, color_scheme=scheme)
    for url in ("vorschau/kampf/", "vorschau/werte/"):
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], url
        found = Axe().run(page, context="article", options={"resultTypes": ["violations"]}).response["violations"]
        assert [(one["id"], one["nodes"][0]["html"], one["nodes"][0]["failureSummary"]) for one in found] == [], url


def test_code_with_marks_has_no_button_that_would_copy_them(visit, bundled):
    page = visit(bundled, "vorschau/spielregeln/kampf_bewegung/aktionen_reaktionen/")
    page.evaluate("document.querySelectorAll('details').forEach((box) => (box.open = true))")
    expect(page.locator("pre:not(:has(.rw-by, del)) button").first).to_be_visible()
    expect(page.locator("pre:has(del)").first).to_be_visible()
    expect(page.locator("pre:has(del) button:visible")).to_have_count(0)
