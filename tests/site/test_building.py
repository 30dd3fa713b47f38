"""`regelwerk build`, a site's own mkdocs.yml, and plain MkDocs through the plugin."""

import subprocess
import sys

import pytest

from built_site import BuiltSite, text, with_class
from regelwerk.book.files.loader import load_book
from regelwerk.document.diagnostics import BookError
from regelwerk.site.engines.config import read_config

OWN_SITE = {
    "mkdocs.yml": """
        INHERIT: basis.yml
        site_name: Mein Spiel
        docs_dir: inhalt
        use_directory_urls: false
        nav: [{Zuerst: kampf.md}, index.md, themen.md]
        theme: {custom_dir: eigenes, palette: {primary: teal}}
        extra_css: [eigen.css]
        validation: {anchors: warn, omitted_files: warn}
        plugins: [tags, {regelwerk: {wiki: {namespace: spiel}}}]
        markdown_extensions:
          - toc:
              slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
          - pymdownx.emoji:
              emoji_index: !!python/name:material.extensions.emoji.twemoji
              emoji_generator: !!python/name:material.extensions.emoji.to_svg
        """,
    "basis.yml": "theme: {name: material, language: fr}",
    "eigenes/main.html": '{% extends "base.html" %}{% block announce %}Neu bei {{ config.site_name }}{% endblock %}',
    "inhalt/eigen.css": "h1 { color: red }",
    "inhalt/index.md": "# Willkommen\n\n[Größe](kampf.md#groe) :material-sword:",
    "inhalt/kampf.md": "---\ntags: [Nahkampf]\n---\n# Kampf\n\n## Größe\n\n## A B\n\nDas sind []{= 2 + 2}.",
    "inhalt/themen.md": "# Themen\n\n<!-- material/tags -->\n",
}


def mkdocs(root, *arguments):
    command = [sys.executable, "-m", "mkdocs", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_summary_says_what_was_checked_and_where_to_look(bundled):
    checked, site, wiki = bundled.output.splitlines()[-3:]
    assert checked.startswith("Checked ")
    assert "No errors" in checked
    assert str(bundled.folder) in site
    assert str(bundled.book / "build/dokuwiki") in wiki
    assert (bundled.book / "build/dokuwiki/pages/start.txt").is_file()


def test_a_folder_of_pages_is_a_book_and_a_failed_build_keeps_its_output(write_book, run):
    root = write_book({"rules/Große Waffen.md": "# Äxte"})
    assert run(root, "build").exit_code == 0
    site = BuiltSite(root, root / "build/site")
    assert [text(one) for one in site.article("").iter("li")] == ["Äxte"]
    assert site.pages["Große Waffen/"].find("html").get("lang") == "de"
    before = snapshot(root / "build")

    write_book({"rules/neu.md": "[weg](fehlt.md)"})
    stopped = run(root, "build")
    assert (stopped.exit_code, "--keep-going" in stopped.output) == (1, True)
    write_book({"mkdocs.yml": "site_name: A\ntheme: {custom_dir: o}", "o/main.html": "{% kaputt %}"})
    failed = run(root, "build", "--keep-going")
    assert (failed.exit_code, "error[site-engine]" in failed.output) == (1, True)
    assert snapshot(root / "build") == before


def test_the_output_may_not_lie_among_the_rules(write_book, run):
    root = write_book({"rules/a.md": "A"})
    assert "output-inside-book" in run(root, "build", "--out", root / "rules/aus").output


@pytest.mark.parametrize("command", ["regelwerk", "mkdocs"])
def test_a_sites_own_settings_are_respected(write_book, run, command):
    root = write_book(OWN_SITE)
    if command == "mkdocs":
        result = mkdocs(root, "build", "--strict", "--site-dir", "build/site")
        assert result.returncode == 0, result.stderr
    else:
        assert "No errors." in (output := run(root, "build").output), output
    site = BuiltSite(root, root / "build/site")
    start = site.pages[""]
    assert (start.find("html").get("lang"), start.find(".//body").get("data-md-color-primary")) == ("fr", "teal")
    assert text(with_class(start, "md-banner")[0]) == "Neu bei Mein Spiel"
    assert text(with_class(start, "md-nav__link")[0]) == "Zuerst"
    styles = [one.get("href") for one in start.iter("link") if one.get("rel") == "stylesheet"]
    assert styles[-1] == "eigen.css"
    assert all((site.folder / name).is_file() for name in styles)
    assert "kampf.html#groesse" in [one.get("href") for one in site.article("").iter("a")]
    assert with_class(site.article(""), "twemoji")[0].find("svg/path") is not None
    assert "Das sind 4." in text(site.article("kampf.html"))
    assert "Nahkampf" in text(site.article("themen.html"))
    assert "kampf.html" in (site.folder / "search/search_index.json").read_text()
    assert with_class(start, "rw-search-button")[0].get("aria-label") == "Recherche"


def test_errors_of_the_book_fail_a_strict_mkdocs_build(write_book):
    config = "site_name: A\ndocs_dir: rules\nplugins: [regelwerk]"
    root = write_book({"mkdocs.yml": config, "rules/index.md": "# A\n\n[5]{= 2 + 2}"})
    result = mkdocs(root, "build", "--strict")
    assert result.returncode == 1
    assert "rules/index.md:3:2: error[claim-failed]" in result.stderr
    assert (root / "site/assets/regelwerk/site.css").is_file()


def test_hooks_are_not_run_and_the_build_says_so(write_book, run):
    hook = "import pathlib; pathlib.Path(__file__).with_name('gelaufen').touch()"
    root = write_book({"mkdocs.yml": "site_name: A\nhooks: [h.py]\nplugins: [macros]", "h.py": hook, "rules/a.md": "A"})
    result = run(root, "build")
    assert result.exit_code == 0
    assert "mkdocs.yml:2:8: warning[site-config-runs-code]" in result.output
    assert "mkdocs.yml:3:11: warning[site-config-runs-code]" in result.output
    assert not (root / "gelaufen").exists()


@pytest.mark.parametrize(
    "call", ["cycler.__init__.__globals__.keys()", "config.load_dict({})", "config.extra_templates.append('a')"]
)
def test_a_books_own_template_can_only_lay_out_pages(write_book, run, call):
    files = {"mkdocs.yml": "site_name: A\ntheme: {custom_dir: o}", "o/404.html": f"{{{{ {call} }}}}", "rules/a.md": "A"}
    result = run(write_book(files), "build")
    assert (result.exit_code, "SecurityError" in result.output) == (1, True)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("copyright: !!python/object/apply:builtins.str [a]", "site-config-runs-code"),
        ("extra: {a: [!!python/name:builtins.print '']}", "site-config-runs-code"),
        ("markdown_extensions: ['builtins:dict']", "site-config"),
        ("copyright: !ENV REGELWERK_WIKI_PASSWORD", "site-config"),
        ("INHERIT: ../draußen.yml", "file-outside-book"),
        ("INHERIT: mkdocs.yml", "limit-inherit"),
        ("theme: {custom_dir: ..}", "file-outside-book"),
        ("theme: {custom_dir: fehlt}", "site-config"),
        ("theme: {icon: würfel}", "yaml-wrong-value"),
        ("markdown_extensions: [{pymdownx.keys: {taste: 1}}]", "site-config"),
        ("plugins: [{search: {jieba_dict: ../draußen.yml}}]", "file-outside-book"),
    ],
)
def test_settings_that_are_wrong_would_run_code_or_read_outside_are_refused(write_book, line, code):
    root = write_book({"mkdocs.yml": f"site_name: A\n{line}", "rules/a.md": "A", "../draußen.yml": "a: b"})
    with pytest.raises(BookError) as refused:
        read_config(load_book(root))
    assert [(one.code, one.location.line) for one in refused.value.diagnostics] == [(code, 2)]


def test_a_link_among_the_overrides_may_not_lead_outside(write_book, run):
    root = write_book({"mkdocs.yml": "theme: {custom_dir: o}", "o/a.css": "", "rules/a.md": "A", "../draußen.txt": "x"})
    (root / "o/b.txt").symlink_to(root.parent / "draußen.txt")
    assert "file-outside-book" in run(root, "build").output


def test_braces_after_a_link_style_it_and_run_no_code(write_book, run):
    text = (
        '# A\n\n[Los](a.md){ .md-button .breit onclick="alert(1)" href="javascript:x" } und [so](a.md)\\{ .wörtlich }\n'
    )
    root = write_book({"rules/a.md": text})
    assert run(root, "build").exit_code == 0
    page = (root / "build/site/a/index.html").read_text("utf-8")
    assert 'class="md-button breit"' in page and ".wörtlich }" in page
    assert "alert(1)" not in page and "javascript:x" not in page
    assert "md-button" not in (root / "build/dokuwiki/pages/a.txt").read_text("utf-8")


def test_a_page_may_be_named_like_a_file_of_the_engine(write_book, run):
    root = write_book({"rules/sitemap.xml.md": "# Übersichtskarte"})
    assert run(root, "build").exit_code == 0
    assert any("Übersichtskarte" in page.read_text("utf-8") for page in root.glob("build/site/sitemap*/index.html"))


@pytest.mark.parametrize("engine", ["mkdocs", "zensical"])
def test_names_and_titles_show_as_typed(write_book, run, engine):
    pytest.importorskip(engine)
    config = """
        site_name: On
        site_description: Das "beste" Spiel & mehr
        nav: [index.md, {Hieb & Stich: a.md}, b.md]
        """
    pages = {"rules/index.md": "# A", "rules/a.md": "# B", "rules/b.md": "---\ntitle: 007\n---\n# C"}
    root = write_book({"mkdocs.yml": config, **pages})
    assert run(root, "build", "--engine", engine).exit_code == 0
    site = BuiltSite(root, root / "build/site")
    assert text(site.pages["b/"].find(".//title")) == "007 - On"
    assert site.pages[""].find(".//meta[@name='description']").get("content") == 'Das "beste" Spiel & mehr'
    assert with_class(site.pages[""], "md-footer__link")[0].get("aria-label") == "Weiter: Hieb & Stich"


def test_a_file_that_the_site_cannot_hold_is_named(write_book, run):
    root = write_book({"rules/a.md": "# A", "rules/a/index.html": "Meins", "rules/b.mkd": "# B"})
    output = run(root, "build").output
    assert "`a/index.html` is not on the site" in output
    assert "rules/b.mkd: warning[page-file-name]" in output
