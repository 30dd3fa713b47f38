"""What stands between `[[` and `]]`, and between `{{` and `}}`."""

from __future__ import annotations

import re
from typing import Literal

from regelwerk.document import tree
from regelwerk.document.ids import Naming, clean_id
from regelwerk.document.source import Span
from regelwerk.dokuwiki.versions import UNKNOWN, hides_tilde

LinkKind = Literal["interwiki", "share", "url", "mail", "section", "page"]

SCHEME = r"(?i:https?|ftp|telnet|gopher|wais|ed2k|irc|ldap)://"
_URL_LETTER, _URL_PUNCTUATION = r"\w/#~+=&%@!\[\]", r".:?;,\-"
_URL_REST = rf"[{_URL_LETTER}{_URL_PUNCTUATION}](?:[{_URL_PUNCTUATION}]*+[{_URL_LETTER}])*+"
URL = SCHEME + _URL_REST
HOST = rf"(?i:www?|ftp?)\.[\w{_URL_PUNCTUATION}][\w:?;,\-]*+\.[\w{_URL_PUNCTUATION}]{_URL_REST}"
"""An address that the wiki links although it has no scheme."""
SHARE = r"\\\\\w++(?:\\[\w$-]++)++"
_MAIL_LETTER = r"[\w!#$%&'*+/=?^`{|}~-]"
_MAIL_HOST = r"@(?:[0-9a-zA-Z][0-9a-zA-Z-]*+\.)+[a-zA-Z]{2,63}"
MAIL = rf"{_MAIL_LETTER}++(?:\.{_MAIL_LETTER}++)*+{_MAIL_HOST}"

_KINDS: tuple[tuple[LinkKind, re.Pattern[str]], ...] = (
    ("interwiki", re.compile(r"\A[a-zA-Z0-9.]+>")),
    ("share", re.compile(r"\A\\\\[^\\]+\\")),
    ("url", re.compile(r"\A[a-zA-Z0-9.+-]+://")),
    ("mail", re.compile(_MAIL_LETTER + _MAIL_HOST, re.ASCII)),
    ("section", re.compile(r"\A#.")),
)
_EMBEDDED = re.compile(r"\.(?:jpe?g|gif|png|ico|svg|webp|mp[34]|og[gv]|wav|webm|swf)(?:#.*)?\Z", re.IGNORECASE)
_LINKINGS = ("nolink", "direct", "linkonly")
_SIZE = re.compile(r"(0|[1-9][0-9]{0,8})(?:[xX](0|[1-9][0-9]{0,8}))?(?:px)?")
_ALIGNMENTS: dict[tuple[bool, bool], tree.Alignment] = {
    (False, False): "",
    (False, True): "left",
    (True, False): "right",
    (True, True): "center",
}
PADDING = {alignment: sides for sides, alignment in _ALIGNMENTS.items()}
"""On which sides blanks stand, before and after, to align an image or a cell."""


def alignment(before: bool, after: bool) -> tree.Alignment:
    return _ALIGNMENTS[before, after]


def link_kind(target: str) -> LinkKind:
    return next((kind for kind, pattern in _KINDS if pattern.search(target)), "page")


def default_label(target: str, here: str, naming: Naming, version: int = UNKNOWN) -> str:
    """What the wiki shows for a link without a label, on the page `here`."""
    match link_kind(target):
        case "interwiki":
            return target.partition(">")[2]
        case "section":
            return target[1:]
        case "page":
            name, _, section = (target.partition("?")[0] or here).partition("#")
            name = name.lstrip("~") if hides_tilde(version) else name
            *namespaces, last = (name.replace("/", ":") if naming.useslash else name.replace(";", ":")).split(":")
            if last in ("", naming.start):
                last = (namespaces[-1] if namespaces else "") or naming.start
            return section or last
    return target


def is_embedded(source: str) -> bool:
    """Whether the wiki shows or plays such a file. To all others it only links."""
    return bool(_EMBEDDED.search(source[-300:]))


def is_external_media(source: str) -> bool:
    return source.lower().startswith(("http://", "https://", "ftp://"))


def read_media(inside: str, span: Span) -> tree.Image:
    written, has_caption, caption = inside.partition("|")
    align = alignment(written.startswith(" "), written.endswith(" "))
    source, _, query = written.strip().rpartition("?") if "?" in written else (written.strip(), "", "")
    options = [one for one in query.split("&") if one and one.lower() not in _LINKINGS]
    size = _SIZE.fullmatch(next((one for one in options if _SIZE.search(one)), ""))  # the first number counts
    width, height = (int(number) or None for number in (size.groups("0") if size else ("0", "0")))
    linking = next((word for word in _LINKINGS if word in query.lower()), "")
    others = [one for one in options if not (size and _SIZE.fullmatch(one))]
    if not linking and not is_embedded(source):
        linking = "linkonly"
    caption = caption if has_caption else _default_caption(source)
    attributes = (("wiki", "&".join(others)),) if others else ()
    return tree.Image(source, caption, "", "wiki", width, height, align, linking, span, span, attributes)


def write_media(image: tree.Image) -> str:
    size = f"{image.width or 0}x{image.height}" if image.height else str(image.width or "")
    linking = image.linking if image.linking != "linkonly" or is_embedded(image.target) else ""
    query = "&".join(filter(None, (size, linking, dict(image.attributes).get("wiki"))))
    written = image.target + (f"?{query}" if query or "?" in image.target else "")
    before, after = PADDING[image.align]
    caption = re.sub(r"\}(?=\}|\Z)", "} ", " ".join((image.alt or image.title).split("\n")))
    shown = caption != _default_caption(image.target)
    written = written.replace("|", "%7C").replace("}", "%7D").replace("\n", "")
    return "{{" + " " * before + written + " " * after + (f"|{caption}" if shown else "") + "}}"


def _default_caption(source: str) -> str:
    """A photo without a caption gets the one that is stored in its file, or else the file's name."""
    name = source.partition("#")[0]
    return clean_id(name).rpartition(":")[2] if name.lower().endswith((".jpg", ".jpeg")) else ""
