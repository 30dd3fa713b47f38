"""Links and images, from their targets as typed to the files of the staged tree."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from html import escape

from regelwerk.book.book import Book
from regelwerk.book.left_out import hidden_boxes
from regelwerk.book.links import External, Missing, MissingAnchor, ToMedia, ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.checks.publication import is_kept_back, is_published
from regelwerk.document.dialect import BY_NAME
from regelwerk.dokuwiki.interwiki import url_of
from regelwerk.messages import _
from regelwerk.site.addresses import relative
from regelwerk.site.html.tags import attributes_in, opening, tag
from regelwerk.site.stage import Stage

_REFERENCE = re.compile(r'<(a|img)((?: [\w:-]+="[^"]*")+)>')
_INTERWIKI = re.compile(r"[a-zA-Z0-9.]+>")
_PLAYERS = dict.fromkeys((".mp4", ".ogv", ".webm"), "video") | dict.fromkeys((".mp3", ".ogg", ".wav"), "audio")


def is_on_other_host(target: str) -> bool:
    return bool(re.match(r"https?:|ftp:|//", target, re.IGNORECASE))


@dataclass(frozen=True)
class Linker:
    stage: Stage
    book: Book
    page: Page
    here: str

    def follow_all(self, html: str) -> str:
        return _REFERENCE.sub(self._followed, html)

    def href(self, target: str) -> str | None:
        addresses = self.stage.addresses
        match resolve(self.book, self.page, target):
            case ToPage(page, anchor, is_proposal=True):
                return relative(self.here, addresses.proposals[page.name], anchor)
            case MissingAnchor(page, is_proposal=True):
                return relative(self.here, addresses.proposals[page.name])
            case ToPage(page, anchor):
                return addresses.to_page(self.here, page.name, anchor)
            case MissingAnchor(page) if not hidden_boxes(page):
                return addresses.to_page(self.here, page.name)
            case ToMedia(name, fragment) if not addresses.is_hidden(name):
                return relative(self.here, addresses.media[name], fragment)
            case External(url) if not url.startswith("\\"):
                return url_of(url) if _INTERWIKI.match(url) else url
        return None

    def _is_kept_back(self, target: str) -> bool:
        whole, destination = self.stage.addresses.whole, resolve(self.book, self.page, target)
        if isinstance(destination, Missing):  # the site's book lacks the proposals that are kept back
            return not is_published(whole, destination.path)
        if isinstance(destination, ToPage) and destination.page.name not in whole.pages:  # the preview lacks it
            return True
        return is_kept_back(whole, destination)

    def _followed(self, found: re.Match[str]) -> str:
        attributes = attributes_in(found[2])
        if found[1] == "img":
            return self._image(attributes)
        if "href" not in attributes:
            return found[0]
        target = attributes.pop("href")
        if (href := self.href(target)) is not None:
            return opening("a", {"href": href, **attributes})
        if self._is_kept_back(target):
            return opening("a", {"class": "rw-unlinked", "id": attributes.get("id")})
        if _INTERWIKI.match(target) or target.startswith("\\"):
            return opening("a", attributes | {"class": "rw-unlinked", "title": target})
        title = self.stage.say(_("This target does not exist."))
        return opening("a", attributes | {"class": "rw-missing", "title": title})

    def _image(self, attributes: dict[str, str]) -> str:
        target = attributes.pop("src", "")
        label = attributes.setdefault("alt", "") or posixpath.basename(target.removeprefix(BY_NAME))
        source = self.href(target) if target else None
        if not source and self._is_kept_back(target):
            return escape(attributes["alt"])
        if source and is_on_other_host(source):
            return tag("a", escape(label), "rw-elsewhere", href=source)
        if not source or not (source.startswith("data:") or isinstance(resolve(self.book, self.page, target), ToMedia)):
            title = self.stage.say(_("This image does not exist."))
            return tag("span", escape(label), "rw-missing", title=title)
        if player := _PLAYERS.get(posixpath.splitext(source)[1].lower()):
            return tag(player, escape(label), src=source, controls=True, preload="none", width=attributes.get("width"))
        return opening("img", {"src": source, **attributes, "loading": "lazy"})
