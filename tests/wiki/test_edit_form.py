def test_an_edit_through_the_form_has_its_author_and_summary_and_is_pulled(live, write_book):
    write_book({"rules/kampf.md": "# Kampf\n\nDer Hieb trifft <b>Öl</b> & Holz.\n"})
    live("push")
    live.coauthor().edit("kampf", "trifft", "spaltet", "Schärfer")
    assert "\tmitautor\tSchärfer\t" in (live.wiki.data / "meta/kampf.changes").read_text("utf-8")
    live("pull")
    assert live.file("rules/kampf.md") == "# Kampf\n\nDer Hieb spaltet <b>Öl</b> & Holz.\n"
