"""A PDF as poppler reads it."""

import re
import struct
import subprocess
import unicodedata
import zlib
from collections import Counter
from contextlib import suppress
from functools import cached_property
from html import unescape

_MARGIN = 46
"""Points, above and below. Running heads and page numbers lie within them, and no text does."""


def words_in(text):
    return Counter(re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", text).casefold()))


def png(width, height):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    head, rows = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0), (b"\0" + b"\x80" * width) * height
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


class Printed:
    def __init__(self, path, warnings=()):
        self.path, self.warnings = path, warnings

    def read(self, program, *options, after=()):
        command = [program, *map(str, options), self.path, *after]
        return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout

    def _text(self, top, height):
        crop = ("-x", 0, "-y", top, "-W", 2000, "-H", height)
        return self.read("pdftotext", "-raw", *crop, after="-").replace("\u200b", "").split("\f")[:-1]

    @cached_property
    def size(self):
        return tuple(round(float(one)) for one in re.search(r"size: +(\S+) x (\S+)", self.read("pdfinfo")).groups())

    @cached_property
    def raw_pages(self):
        return self._text(_MARGIN + 14 * (self.size[1] > 600), self.size[1] - 2 * _MARGIN - 24 * (self.size[1] > 600))

    @cached_property
    def pages(self):
        """Each on one line, without hyphenation."""
        return [_flowed(page) for page in self.raw_pages]

    @cached_property
    def text(self):
        return _flowed("".join(self.raw_pages))

    @cached_property
    def heads(self):
        return [_flowed(one) for one in self._text(0, _MARGIN + 4)]

    @cached_property
    def feet(self):
        return [_flowed(one) for one in self._text(self.size[1] - _MARGIN, _MARGIN)]

    def page_of(self, words):
        [number] = [number for number, page in enumerate(self.pages, 1) if words in page]
        return number

    @cached_property
    def boxes(self):
        """Each word with its page and its left, top, right and bottom."""
        word = r'<word xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">([^<]*)'
        pages = self.read("pdftotext", "-bbox", after="-").split("<page ")
        return [(one[4], at, *map(float, one[:4])) for at, page in enumerate(pages) for one in re.findall(word, page)]

    @cached_property
    def xml(self):
        return self.read("pdftohtml", "-xml", "-stdout", "-i", "-q")

    @cached_property
    def bookmarks(self):
        """Each with its depth and page."""
        found, depth = [], 0
        for mark, page, title in re.findall(r'<(/?outline)>|<item page="(\d+)">([^<]*)', self.xml):
            depth += {"outline": 1, "/outline": -1}.get(mark, 0)
            found += [] if mark else [(depth, unescape(title), int(page))]
        return found

    @cached_property
    def images(self):
        """The size of each that is no vector."""
        rows = [line.split() for line in self.read("pdfimages", "-list").splitlines()[2:]]
        return [(int(row[3]), int(row[4])) for row in rows]

    @cached_property
    def everything(self):
        """Its text, and its bytes as they are and unpacked. Strings may be in UTF-16 or in hexadecimal."""
        parts = [content := self.path.read_bytes()]
        for stream in re.findall(rb"(?s)stream\r?\n(.*?)endstream", content):
            with suppress(zlib.error):
                parts.append(zlib.decompress(stream))
        parts += [bytes.fromhex(one.decode()) for one in re.findall(rb"<((?:[0-9A-Fa-f]{2})+)>", b"".join(parts))]
        bare = b" ".join(parts).replace(b"\0", b"").decode("latin-1")
        return " ".join([bare, self.text, *self.heads, *self.feet, self.xml]).casefold()


def _flowed(text):
    return " ".join(re.sub(r"\xad\s*", "", text).split())
