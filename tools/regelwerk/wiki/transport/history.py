"""Who edited a page of the wiki, and what it said after each edit."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from regelwerk.wiki.transport.connection import Connection, Fault

MAX_REVISIONS = 100


class Revision(NamedTuple):
    time: int
    """In seconds since 1970. It is also the revision's id."""
    previous: int
    """That of the revision before it, or 0."""
    author: str
    """The login name. Empty for someone who had not signed in."""
    summary: str
    text: str
    """Empty after a deletion."""


def revisions_since(connection: Connection, page_id: str, is_known: Callable[[str], bool]) -> list[Revision]:
    """Those after the last text that `is_known`, oldest first.

    A wiki may have lost or hidden its history, so the list can lack the oldest ones, or be empty.
    """
    found: list[Revision] = []
    with suppress(Fault, KeyError, TypeError, ValueError):
        for entry, earlier in islice(pairwise(chain(_listed(connection, page_id), [{"version": 0}])), MAX_REVISIONS):
            time, previous = _time(entry), _time(earlier)
            # For a deletion, the wiki hands out the text that was deleted.
            text = "" if entry.get("type") == "D" else connection.call("wiki.getPageVersion", page_id, time)
            if not isinstance(text, str) or is_known(text := unicodedata.normalize("NFC", text)):
                break
            author, summary = entry.get("user") or "", entry.get("sum") or ""
            found.append(Revision(time, previous, str(author), str(summary), text))
    return found[::-1]


def _listed(connection: Connection, page_id: str) -> Iterator[dict[str, Any]]:
    """Newest first. The wiki lists a few at a time, and its versions count them differently, so the calls overlap."""
    seen: set[int] = set()
    while True:
        listed = {_time(one): one for one in connection.call("wiki.getPageVersions", page_id, max(0, len(seen) - 1))}
        if not (new := sorted(listed.keys() - seen, reverse=True)):
            return
        seen.update(new)
        yield from (listed[time] for time in new)


def _time(entry: dict[str, Any]) -> int:
    return int(entry["version"])
