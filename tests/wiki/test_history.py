"""The history of a page, from a real DokuWiki."""

from contextlib import closing

from real_wiki import PASSWORD
from regelwerk.wiki.transport.connection import Address, Connection, Credentials
from regelwerk.wiki.transport.history import revisions_since


def test_the_edits_since_a_known_text(live):
    for user, text in (("autorin", "Eins"), ("mitautor", "Zwei"), ("gast", "Größe drei")):
        live.coauthor(user).save("kampf", text, f"Für {text}")
    with closing(Connection(Address.parse(live.url), Credentials("autorin", PASSWORD), 30)) as connection:
        connection.log_in()
        second, third = revisions_since(connection, "kampf", "Eins".__eq__)
        assert revisions_since(connection, "kampf", "Größe drei".__eq__) == []
        assert revisions_since(connection, "fehlt", "".__eq__) == []
    assert second[2:] == ("mitautor", "Für Zwei", "Zwei") and third[2:] == ("gast", "Für Größe drei", "Größe drei")
    assert 0 < second.previous < second.time == third.previous
