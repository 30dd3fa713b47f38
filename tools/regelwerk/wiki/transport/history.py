"""Who edited a page of the wiki, and what it said after each edit."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from regelwerk.wiki.transport.connection import Connection, Fault

MAX_REVISIONS = 20


class Revision(NamedTuple):
    time: int
    """In seconds since 1970. It is also the revision's id."""
    previous: int
    """That of the revision before it, or 0."""
    author: str
    """The login name. Empty for someone who had not signed in."""
    summary: str
    text: str


def revisions_since(connection: Connection, page_id: str, is_known: Callable[[str], bool]) -> list[Revision]:
    """Those after the last text that `is_known`, oldest first.

    A wiki may have lost or hidden its history, so the list can lack the oldest ones, or be empty.
    """
    found: list[Revision] = []
    with suppress(Fault, KeyError, TypeError, ValueError):
        listed = {_time(one): one for one in connection.call("wiki.getPageVersions", page_id, 0)}
        times = sorted(listed, reverse=True)
        for time, previous in zip(times[:MAX_REVISIONS], [*times[1:], 0], strict=False):
            text = connection.call("wiki.getPageVersion", page_id, time)
            if not isinstance(text, str) or is_known(text := unicodedata.normalize("NFC", text)):
                break
            entry = listed[time]
            author, summary = entry.get("user") or "", entry.get("sum") or ""
            found.append(Revision(time, previous, str(author), str(summary), text))
    return found[::-1]


def _time(entry: dict[str, int]) -> int:
    return int(entry["version"])
