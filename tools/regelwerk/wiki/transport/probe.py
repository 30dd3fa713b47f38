"""The settings of a wiki that decide how it reads ids and markup.

The API tells none of them, so they are read off the preview of a page that is never saved.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress

from regelwerk.wiki.transport.connection import Connection

_NAME = "regelwerk Größe/x"
_CLEANED = re.compile(r"regelwerk(.)(größe|groesse|grosse)(.)x\Z")
_DEACCENT = {"größe": "0", "groesse": "1", "grosse": "2"}
_TEXT = "[[:regelwerkprobe:|regelwerk-link]] `regelwerk-code` __regelwerk-bold__"


def probed_settings(connection: Connection, namespace: str) -> dict[str, str]:
    """By DokuWiki's names. It lacks what could not be seen: `syntax` and `start` need the right to create a page."""
    page = {"id": f"{namespace}:{_NAME}"}
    html = connection.submit(page | {"do": "preview", "wikitext": _TEXT})
    found = _of_ids(html)
    if _TEXT in html:  # the editor is open: it holds a lock and a draft
        token = re.search(r'name="sectok" value="(\w*)"', html)
        connection.submit(page | {"do": "cancel", "sectok": token[1] if token else ""})
        found |= _of_markup(html.replace(_TEXT, ""))
    return found


def _of_ids(html: str) -> dict[str, str]:
    with suppress(ValueError, LookupError, TypeError):
        wiki_id = json.JSONDecoder().raw_decode(html.partition("JSINFO = ")[2])[0]["id"]
        if cleaned := _CLEANED.search(wiki_id):
            useslash = str(cleaned[3] == ":").lower()
            return {"sepchar": cleaned[1], "deaccent": _DEACCENT[cleaned[2]], "useslash": useslash}
    return {}


def _of_markup(html: str) -> dict[str, str]:
    start = re.search(r'data-wiki-id="regelwerkprobe:([^"\s]{1,100})"', html)
    found = {"start": start[1]} if start else {}
    if "<strong>regelwerk-bold<" in html:
        return found | {"syntax": "md+dw" if ">regelwerk-link<" in html else "md"}
    return found | {"syntax": "dw+md" if ">regelwerk-code<" in html else "dw"}
