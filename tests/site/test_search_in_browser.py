"""The search and the page for a wrong address in real Chromium, under both engines."""

from textwrap import indent

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from built_site import AWKWARD, BuiltSite, serving

PHONE, DESKTOP = {"width": 360, "height": 700}, {"width": 1280, "height": 800}
FILLER = "Hier steht viel anderes.\n\n" * 40
LONG = f"""\
# Lange Seite

{FILLER}
## Fallen

Die Grube liegt oben, und ein Stolperdraht daneben.

{FILLER}
Ganz unten wartet das Fallbeil.

??? note "Zugeklappt"
    Im Kasten liegt die Giftnadel.

    ??? note "Noch tiefer"
        Darunter liegt der Stolperdraht aus Silber.

=== "Eins"
    Erster Reiter

=== "Zwei"
    Im zweiten Reiter steckt die Speerschleuder.

| a | b | c | d | e |
|---|---|---|---|---|
| Breitbreitbreit | Breitbreitbreit | Breitbreitbreit | Breitbreitbreit | Randnotiz |

{FILLER}
"""
GERMAN = {
    "mkdocs.yml": "site_name: Spiele\nplugins:\n  - regelwerk:\n      games: [nord, süd]\n",
    "rules/index.md": "# Spiele\n",
    "rules/lang.md": LONG,
    "rules/nord/index.md": "# Nordwind\n",
    "rules/nord/schild.md": "# Schild\n\nEr schützt.\n",
    "rules/süd/index.md": f"# {AWKWARD.replace('<', '&lt;')}\n",
    "rules/süd/waffen/schutz.md": "# Schutz\n\n## Schild\n\nEr hält.\n\n## Schild heben\n\nSchild, Schild, Schild.\n",
    "rules/verzoegerung.md": "# Verzögerung\n\nSie kostet Zeit.\n",
    "rules/attacke.md": "# Attacke\n\nEin Langschwert macht (2W6+1) Schaden. Dann wird gewürfelt.\n",
    "rules/attacken-liste.md": "# Liste der Attacken\n\nAttacken, Attacken und Attacken.\n",
    "rules/wurf.md": "# Wurf\n\nEr ist schwer.\n",
    "rules/masse.md": f"# Maße\n\n{FILLER}Die Größe einer Figur zählt, wenn `a < b` gilt.\n",
    "rules/riesen.md": "# Riesen\n\nSie sind stark.\n\n## Stärkeprobe\n\nSie hat Stufen.\n",
    "rules/geheim.md": "---\nsearch:\n  exclude: true\n---\n# Unauffindbar\n",
    "proposals/01-schutz.md": "---\ntitle: Mehr Schutz\nstatus: offen\n---\n\nSchild, Schild.\n\n"
    "```patch\npage: nord/schild.md\ndo: substitute\nold: schützt\nnew: deckt\n```\n",
}
ENGLISH = {
    "mkdocs.yml": "site_name: Tome\nuse_directory_urls: false\ntheme: {name: material, language: en}\n"
    "plugins: [regelwerk]\n",
    "rules/index.md": "# Tome\n\nGoblins, wolves and harpies flee from fireballs.\n",
    "rules/delayed.md": "# Delayed Blast Fireball\n\n## Fireball\n\nA fireball, a fireball.\n",
    **{
        f"rules/entries/{title.lower()}.md": f"# {title}\n\nAn entry.\n"
        for title in ("Fireball", "Goblin", "Wolf", "Harpy", "Grappling", "Dodge", "Jötunn")
    },
}


def built(run, root, files, engine="mkdocs"):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, "utf-8")
    result = run(root, "build", "--engine", engine)
    assert result.exit_code == 0, result.output
    return BuiltSite(root, root / "build/site")


@pytest.fixture(scope="module", params=["mkdocs", "zensical"])
def german(request, run, tmp_path_factory):
    pytest.importorskip(request.param)
    return built(run, tmp_path_factory.mktemp("suche"), GERMAN, request.param)


@pytest.fixture(scope="module")
def english(run, tmp_path_factory):
    return built(run, tmp_path_factory.mktemp("search"), ENGLISH)


def search(page, query):
    if not page.locator(".rw-search").is_visible():
        page.locator(".rw-search-button").click()
        page.wait_for_function("(one => one.textContent != one.dataset.loading)(document.querySelector('dialog > p'))")
    page.locator(".rw-search input").fill(query)
    return page.locator(".rw-search a")


def titles(page, query):
    return search(page, query).locator(".rw-hit-title").all_inner_texts()


def firsts(page, queries):
    return {query: next(iter(titles(page, query)), None) for query in queries}


def expect_in_view(page, word):
    """The word is marked, and is what a finger on its place would touch once the page has come to rest."""
    is_touched = """word => [...CSS.highlights.get("rw-found") ?? []].some(range => {
        const { left, right, top, bottom } = range.getBoundingClientRect();
        const touched = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        return `${range}` == word && touched == range.startContainer.parentElement;
    })"""
    page.wait_for_function(is_touched, arg=word)
    page.evaluate("async () => { for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame) }")
    assert page.evaluate(is_touched, word)


def test_german_words_are_found_in_any_form_and_spelling(visit, german):
    wanted = {
        **dict.fromkeys(
            ("Verzögerungen", "verzoegerungen", "VERZOGERUNG", "Verzo\u0308gerung", "verzö"), "Verzögerung"
        ),
        **dict.fromkeys(("Attacken", "würfeln", "Schwerter", "2W6", "W6", "Schaden Langschwert"), "Attacke"),
        **dict.fromkeys(("Würfe", "Wuerfen", "Wurfs"), "Wurf"),
        **dict.fromkeys(("groesse", "grösse", "Größen", "masse"), "Maße"),
        **dict.fromkeys(("Unauffindbar", "2W8", "*", "(["), None),
    }
    page = visit(german)
    assert firsts(page, wanted) == wanted
    assert titles(page, "staerke") == ["Stärkeprobe", "Riesen"]
    assert titles(page, "Schwert") == ["Attacke"]  # not „schwer“


def test_english_words_are_found_in_any_form(visit, english):
    wanted = {"goblins": "Goblin", "wolves": "Wolf", "harpies": "Harpy", "grappled": "Grappling", "dodging": "Dodge"}
    wanted |= {"jotunn": "Jötunn", "joetunns": "Jötunn"}
    assert firsts(visit(english), wanted) == wanted


def test_the_page_of_that_title_comes_first_and_then_the_heading(visit, english):
    page = visit(english)
    assert titles(page, "fireball") == ["Fireball", "Fireball", "Delayed Blast Fireball", "Tome"]
    expect(page.locator(".rw-hit-trail")).to_have_text(["Entries", "Delayed Blast Fireball"])
    page.keyboard.press("Enter")
    page.wait_for_url("**/entries/fireball.html?*")


def test_hits_name_their_game_and_proposals_follow_the_rules(visit, german):
    hits = search(visit(german), "Schild")
    expect(hits.locator(".rw-hit-title")).to_contain_text(["Schild", "Schild", "Schild heben", "Mehr Schutz"])
    south = f"{AWKWARD} › Waffen › Schutz"
    assert hits.locator(".rw-hit-trail").all_inner_texts()[:4] == ["Nordwind", south, south, "Vorschläge"]
    assert not [hit for hit in hits.all() if "vorschau/" in hit.get_attribute("href")]
    expect(search(hits.page, "nordwind schild").locator(".rw-hit-text")).to_have_text(["Er schützt."])


def test_an_excerpt_is_the_text_around_the_word(visit, german):
    page = visit(german)
    excerpt = search(page, "groesse").locator(".rw-hit-text")
    assert excerpt.inner_text().startswith("… ")
    assert excerpt.inner_text().endswith("anderes. Die Größe einer Figur zählt, wenn a < b gilt.")
    expect(excerpt.locator("mark")).to_have_text(["Größe"])
    expect(search(page, "Größe Drache").locator(".rw-hit-missing")).to_have_text(["Es fehlt: Drache"])


@pytest.mark.parametrize(("viewport", "start"), [(PHONE, "lang/"), (PHONE, ""), (DESKTOP, "lang/#fallen")])
def test_a_hit_is_brought_into_view(visit, german, viewport, start):
    page = visit(german, start, viewport=viewport)
    for query in ("Fallbeil", "Giftnadel", "Speerschleuder", "Randnotiz", "Silber Stolperdraht", "Grube", "Fallen"):
        search(page, query).first.click()
        expect_in_view(page, query.split()[0])
        if not start:
            page.go_back()


def test_a_hit_stays_in_view_while_the_tables_are_fitted_to_a_phone(visit, run, tmp_path):
    nearly_fits = "| a | b |\n|---|---|\n" + "| 1 | 2 |\n" * 40 + "\n"
    wide = "| a | b | c | d | e |\n|---|---|---|---|---|\n| Breitbreitbreit | Vorn | " + "Breitbreitbreit | " * 2
    folded = indent(f"{nearly_fits * 9}{wide}Versteckt |\n", "    ")
    text = f'# Tabellen\n\n{nearly_fits * 9}{wide}Hinten |\n\n=== "Eins"\n    Leer\n\n=== "Zwei"\n{folded}\n{FILLER}'
    files = {"mkdocs.yml": "site_name: A\nextra_css: [a.css]\n", "rules/index.md": "# Start\n", "rules/a.md": text}
    # Not every browser keeps the reader's place when something above it shrinks.
    files["rules/a.css"] = "* { overflow-anchor: none } .rw-cells { min-width: 25em }"
    page = visit(built(run, tmp_path, files), viewport=PHONE)
    for word in ("Hinten", "Vorn", "Versteckt"):
        search(page, word).first.click()
        expect_in_view(page, word)
    expect(page.locator(".rw-tight")).to_have_count(18)


def test_the_same_hit_can_be_chosen_twice(visit, german):
    page = visit(german, "lang/", viewport=PHONE)
    for _ in range(2):
        page.evaluate("scrollTo(0, 0)")
        search(page, "Fallbeil").first.click()
        expect_in_view(page, "Fallbeil")


def test_the_search_works_by_keyboard(visit, german):
    page = visit(german, "?q=Schild")
    expect(page.locator(".rw-search a").first).to_be_visible()
    assert [one["id"] for one in Axe().run(page, ".rw-search").response["violations"]] == []
    page.keyboard.press("Escape")
    expect(page.locator(".rw-search")).to_be_hidden()
    page.keyboard.press("/")
    page.keyboard.type("schild")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**/schutz/?h=schild#schild")
    expect(page.locator("#schild")).to_be_focused()


def test_a_hit_is_shown_where_the_theme_swaps_pages_without_loading_them(browser, run, tmp_path):
    with serving(tmp_path / "build/site") as root, browser.new_context(viewport=PHONE) as context:
        settings = f"site_name: A\nsite_url: {root}\ntheme: {{name: material, features: [navigation.instant]}}\n"
        built(run, tmp_path, {"mkdocs.yml": settings, "rules/index.md": "# Start\n", "rules/a/lang.md": LONG})
        page = context.new_page()
        page.goto(root, wait_until="networkidle")
        page.evaluate("window.stayed = true")
        for word in ("Giftnadel", "Speerschleuder", "Start"):
            search(page, word).first.click()
            expect_in_view(page, word)
        assert page.evaluate("window.stayed")


def test_the_index_is_fetched_only_for_a_search_and_again_after_a_failure(visit, english):
    page = visit(english)
    assert page.evaluate("performance.getEntries().filter(one => /search_index/.test(one.name)).length") == 0
    page.route("**/search_index.json", lambda asked: asked.fulfill(body="cut off"), times=1)
    search(page, "wolf")
    expect(page.locator(".rw-search [role=status]")).to_contain_text("could not be loaded")
    page.keyboard.press("Escape")
    assert titles(page, "wolf")[0] == "Wolf"


def test_a_site_that_is_opened_from_disk_is_searched_with_the_offline_plugin(browser, run, tmp_path):
    settings = ENGLISH["mkdocs.yml"].replace("[regelwerk", "[offline, regelwerk")
    settings += "extra: {polyfills: [iframe-worker.js]}\n"  # else the plugin names another host for it
    site = built(run, tmp_path, ENGLISH | {"mkdocs.yml": settings, "rules/iframe-worker.js": ""})
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((site.folder / "index.html").as_uri())
        search(page, "wolves flee").first.click()
        expect_in_view(page, "flee")


def test_the_search_of_another_theme_finds_words_without_their_umlauts(visit, run, tmp_path):
    settings = "site_name: Spiele\ntheme: readthedocs\nplugins: [search, regelwerk]\n"
    site = built(run, tmp_path, {"mkdocs.yml": settings, "rules/index.md": "# Maße\n\nDie Größe zählt.\n"})
    hit = visit(site, "search.html?q=groesse").locator("#mkdocs-search-results article").last
    assert hit.locator("p").inner_text().strip().endswith("Die Größe zählt.")


def test_an_excerpt_leaves_out_where_a_patch_goes(visit, german):
    texts = search(visit(german), "deckt").locator(".rw-hit-text").all_inner_texts()
    assert len(texts) == 1 and "Er deckt" in texts[0] and "Wo." not in texts[0]


def test_the_page_for_a_wrong_address_speaks_the_books_language(visit, german):
    page = visit(german)
    root = page.url
    html = (
        (german.folder / "404.html")
        .read_text("utf-8")
        .replace('="/', f'="{root}')
        .replace('"base":"/', f'"base":"{root}')
    )
    page.route("**/alt/verzoegerungen/", lambda asked: asked.fulfill(body=html, content_type="text/html"))
    page.goto("alt/verzoegerungen/")
    expect(page.locator("article h1")).to_have_text("Diese Seite gibt es nicht")
    expect(page).to_have_title("Diese Seite gibt es nicht - Spiele")
    assert page.get_by_role("link", name="Zur Startseite").evaluate("link => link.href") == root
    page.get_by_role("button", name="Danach suchen").click()
    expect(page.locator(".rw-hit-title").first).to_have_text("Verzögerung")


def test_the_page_for_a_wrong_address_of_an_english_book(english):
    assert english.article("404.html").find("h1").text == "There is no such page"
