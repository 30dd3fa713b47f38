"""The pages and media of a live wiki.

DokuWiki cannot compare and save in one step, and its version of 2022 answers a refused call with an empty struct and
HTTP 200. So every change here locks, compares, saves and reads back.
"""

from __future__ import annotations

import hashlib
import unicodedata
import xmlrpc.client
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.wiki.transport.connection import MAX_REPLY_BYTES, TOO_LARGE, Connection, Fault, WikiDown

MAX_MEDIA_BYTES = MAX_REPLY_BYTES * 5 // 8  # base64 adds a third
MAX_PAGE_BYTES = 5_000_000

_MISSING_PAGE, _LOCKED, _WORD_BLOCK, _MISSING_MEDIA, _FORBIDDEN = 121, 133, 134, 221, -32604
_REFUSED_MEDIA = range(231, 237)
_MAY_EDIT = 2
_ANY_DEPTH = 1000
"""For depth 0, which means all, newer wikis ask their search index. That lacks new and hidden pages."""


class Listed(NamedTuple):
    digest: str
    size: int


def page_digest(text: str) -> str:
    """As the wiki lists it: of the text trimmed as PHP trims."""
    return media_digest(text.strip(" \t\n\r\0\v").encode())


def media_digest(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


class Remote:
    """A refusal that concerns one page or file is a BookError at `place`; one that concerns all is a WikiDown."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def pages(self, namespace: str) -> dict[str, Listed]:
        return self._listing("dokuwiki.getPagelist", namespace)

    def media(self, namespace: str) -> dict[str, Listed]:
        return self._listing("wiki.getAttachments", namespace)

    def read_page(self, page_id: str, place: Location, likely: str | None = None) -> str | None:
        """None for a missing page. Umlauts are composed.

        A missing page reads as its namespace's template, so it takes a second call to tell the two apart. That call
        is spared if the text is empty, or has the `likely` digest.
        """
        with _refusals(page_id, place):
            text = self._unless([_MISSING_PAGE], "wiki.getPage", page_id)
            is_sure = isinstance(text, str) and (not text or page_digest(text) == likely)
            if not (is_sure or self._unless([_MISSING_PAGE], "wiki.getPageInfo", page_id)):
                return None
            if not isinstance(text, str):
                raise Fault(0)
        return unicodedata.normalize("NFC", text.removeprefix("\ufeff")) if text.strip() else None

    def save_page(self, page_id: str, text: str | None, expected: str | None, summary: str, place: Location) -> str:
        """Replace `expected` by the text, or delete the page. Returns what the wiki then holds."""
        with _refusals(page_id, place), self._locked(page_id):
            if self.read_page(page_id, place, expected and page_digest(expected)) != expected:
                raise _edited_meanwhile(page_id, place)
            if self.connection.call("wiki.putPage", page_id, text or "", {"sum": summary, "minor": False}) is not True:
                raise Fault(_WORD_BLOCK)  # with the lock and the right to edit, no other reason is left
            saved = self.read_page(page_id, place, text and page_digest(text)) or ""
        if page_digest(saved) != page_digest(unicodedata.normalize("NFC", text or "")):
            message = _("After saving, the wiki's `{page_id}` is not what was sent.", page_id=page_id)
            hint = _("The server may be full, or a plugin or an editor changed it. `regelwerk wiki diff` shows how.")
            raise refusal("wiki-not-saved", place, message, hint)
        return saved

    def read_media(self, media_id: str, place: Location) -> bytes | None:
        with _refusals(media_id, place):
            content = self._unless([_MISSING_MEDIA], "wiki.getAttachment", media_id)
        return content.data if isinstance(content, xmlrpc.client.Binary) else None

    def save_media(self, media_id: str, content: bytes | None, expected: str | None, place: Location) -> None:
        """Replace the file whose digest is `expected`, or delete it. Media have no locks."""
        found = self.read_media(media_id, place)
        if (None if found is None else media_digest(found)) != expected:
            raise _edited_meanwhile(media_id, place)
        with _refusals(media_id, place):
            if content is None:
                self._unless((_MISSING_MEDIA, *_REFUSED_MEDIA), "wiki.deleteAttachment", media_id)
            else:
                self._unless(_REFUSED_MEDIA, "wiki.putAttachment", media_id, content, {"ow": expected is not None})
        if self.read_media(media_id, place) == content:
            return
        if content is None:
            message, hint = (
                _("The wiki did not delete `{media_id}`.", media_id=media_id),
                _("A page there may still use it, or you may not."),
            )
        else:
            message = _("The wiki did not take `{media_id}`.", media_id=media_id)
            hint = _("It may forbid this type of file, find that name and content disagree, or not let you upload.")
        raise refusal("wiki-media-refused", place, message, hint)

    @contextmanager
    def _locked(self, page_id: str) -> Iterator[None]:
        locks = self.connection.call("dokuwiki.setLocks", {"lock": [page_id], "unlock": []})
        if not (isinstance(locks, dict) and locks.get("locked")):
            rights = self.connection.call("wiki.aclCheck", page_id)
            raise Fault(_FORBIDDEN if isinstance(rights, int) and rights < _MAY_EDIT else _LOCKED)
        try:
            yield
        except WikiDown:
            raise  # the lock runs out by itself, and does not stop its owner
        except BaseException:
            with suppress(Fault, WikiDown):  # saving has released it otherwise
                self.connection.call("dokuwiki.setLocks", {"lock": [], "unlock": [page_id]})
            raise

    def _unless(self, codes: Container[int], method: str, *arguments: object) -> Any:
        """None after a fault with one of these codes."""
        try:
            return self.connection.call(method, *arguments)
        except Fault as fault:
            if fault.code not in codes:
                raise
            return None

    def _listing(self, method: str, namespace: str) -> dict[str, Listed]:
        try:
            entries = self.connection.call(method, namespace, {"depth": _ANY_DEPTH, "hash": True})
            if isinstance(entries, list):
                return {str(entry["id"]): Listed(str(entry["hash"]), int(entry["size"])) for entry in entries}
        except Fault as fault:
            if fault.code == _FORBIDDEN:
                message = _("You may not read all of this wiki.")
                if namespace:
                    message = _("You may not read the namespace `{namespace}`.", namespace=namespace)
                hint = _("Ask an administrator for the right, or set the book's `namespace` to one that you may read.")
                raise self.connection.down("wiki-forbidden", message, hint) from None
        except (KeyError, TypeError, ValueError):
            pass
        message = _("The wiki did not answer with a list of its pages and files.")
        raise self.connection.down("wiki-bad-reply", message, _("Check that the address is that of a DokuWiki."))


def _edited_meanwhile(name: str, place: Location) -> BookError:
    message = _("`{name}` was changed in the wiki just now, so it was left alone.", name=name)
    return refusal("wiki-edited", place, message, _("Run `regelwerk wiki pull`, then push again."))


@contextmanager
def _refusals(name: str, place: Location) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        if fault.code == _LOCKED:
            message = _("`{name}` is locked: someone is editing it in the wiki.", name=name)
            hint = _("Push again when they have saved. A forgotten lock ends after 15 minutes.")
            raise refusal("wiki-locked", place, message, hint) from None
        if fault.code == _WORD_BLOCK:
            message = _(
                "The wiki refused to save `{name}`: its spam filter found a blocked word or address in it.", name=name
            )
            hint = _("Reword the new text, or ask an administrator to change `wordblock.conf` or `usewordblock`.")
            raise refusal("wiki-word-block", place, message, hint) from None
        if fault.code == _FORBIDDEN:
            message = _("The wiki does not give you the right to do this with `{name}`.", name=name)
            raise refusal("wiki-forbidden", place, message, _("Ask an administrator for access.")) from None
        if reason := fault.text.rstrip("."):
            message = _("The wiki refused `{name}`: {reason}.", name=name, reason=reason)
        elif fault.code == TOO_LARGE:
            message = _("The wiki refused `{name}`: it is larger than the server takes.", name=name)
        else:
            message = _("The wiki refused `{name}`: it gave no reason.", name=name)
        raise refusal("wiki-refused", place, message, _("Try the same in the wiki's own editor to see why.")) from None
