"""Files as people save them, to the one form of text that everything else reads, and edits back into those bytes."""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Location, Source, Span
from regelwerk.messages import N_, _

MAX_ACCENTS = 100

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_END = re.compile(r"(\r\n|\r|\n)")
_SAVE_AS_UTF8 = N_("Open it in your editor and save it with the encoding UTF-8.")
# In Windows-1252 these are rare signs; in the Mac and DOS code pages they are the umlauts.
_OTHER_CODE_PAGE = re.compile(r"[ŠšŸ]|[A-Za-z][„”†§™€][a-zá]|[a-z]Ž|Ž[a-z]")


@dataclass(frozen=True, slots=True)
class _Decoded:
    mark: bytes
    encoding: str
    text: str


def decode(path: str, content: bytes) -> Source:
    text = _decode(path, content).text
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Source(path, text if unicodedata.is_normalized("NFC", text) else _composed(Source(path, text)))


def _composed(source: Source) -> str:
    """Sorting the accents of one letter takes quadratic time."""
    for signs in re.finditer(rf"[^\w\s\x00-\u02ff]{{{MAX_ACCENTS + 1},}}", source.text):
        if "a" * (MAX_ACCENTS + 1) in "".join("a" if unicodedata.category(one)[0] == "M" else " " for one in signs[0]):
            message = _("A letter here carries more than {limit} accents.", limit=MAX_ACCENTS)
            raise refusal("limit-accents", source.locate(signs.start()), message, _("Retype the word."))
    return unicodedata.normalize("NFC", source.text)


def edit(path: str, content: bytes, edits: Iterable[tuple[Span, str]], *, verbatim: bool = False) -> bytes:
    """Replace ranges of the decoded text. Every other byte stays.

    New text gets the file's encoding and, unless it is `verbatim`, its line ends.
    """
    decoded = _decode(path, content)
    line_end, in_file = "\n" if verbatim else _line_end(decoded.text), _offsets(decoded.text, decode(path, content))
    result, done = [], 0
    for span, text in sorted(edits, key=lambda one: one[0]):
        start = in_file(span.start)
        if start < done:
            raise ValueError(f"overlapping edits in {path}")
        result += [decoded.text[done:start], text.replace("\n", line_end)]
        done = in_file(span.end)
    try:
        return decoded.mark + "".join([*result, decoded.text[done:]]).encode(decoded.encoding)
    except UnicodeEncodeError as problem:
        message = _("This file is saved as Windows-1252, which has no `{sign}`.", sign=problem.object[problem.start])
        raise refusal("file-encoding", Location(path), message, _(_SAVE_AS_UTF8)) from None


def as_saved(path: str, content: bytes, span: Span) -> str:
    """A range of the decoded text, with the line ends and the form of umlauts that it has in the file."""
    text = _decode(path, content).text
    in_file = _offsets(text, decode(path, content))
    return text[in_file(span.start) : in_file(span.end)]


def _line_end(saved: str) -> str:
    return max(("\n", "\r\n", "\r"), key=_LINE_END.findall(saved).count)


def _offsets(saved: str, source: Source) -> Callable[[int], int]:
    """From an offset in the decoded text to that in the text as it was saved."""
    parts = _LINE_END.split(saved)
    lines, ends = parts[::2], [*parts[1::2], ""]
    starts = [0]
    for line, end in zip(lines, ends, strict=True):
        starts.append(starts[-1] + len(line) + len(end))

    def in_file(offset: int) -> int:
        place = source.locate(offset)
        return starts[place.line - 1] + _before_composing(lines[place.line - 1], place.column - 1)

    return in_file


def _before_composing(line: str, column: int) -> int:
    """The index in a line, perhaps with decomposed umlauts, of a column of its composed form."""
    if unicodedata.is_normalized("NFC", line):
        return column
    low, high = 0, len(line)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if len(unicodedata.normalize("NFC", line[:middle])) <= column else (low, middle - 1)
    return low


def _decode(path: str, content: bytes) -> _Decoded:
    mark, encoding = next(((mark, name) for mark, name in _MARKS if content.startswith(mark)), (b"", "utf-8"))
    try:
        decoded = _Decoded(mark, encoding, content[len(mark) :].decode(encoding))
    except UnicodeDecodeError as problem:
        line = content.count(b"\n", 0, problem.start) + 1
        if mark or (text := _as_windows_text(content)) is None:
            message = _("This file is not valid {encoding}, nor plainly Windows-1252.", encoding=encoding.upper())
            raise _unreadable(path, line, message) from None
        decoded = _Decoded(b"", "cp1252", text)
    if "\0" in decoded.text:
        message = _("This file holds zero bytes: it is UTF-16 without a byte order mark, or no text at all.")
        raise _unreadable(path, 0, message)
    return decoded


def _as_windows_text(content: bytes) -> str | None:
    if not content.decode("utf-8", "ignore").isascii() and re.search(
        rb"\xc3[\x84\x96\x9c\x9f\xa4\xb6\xbc]|\xe2\x80", content
    ):
        return None  # partly UTF-8: either reading would garble the other part
    try:
        text = content.decode("cp1252")
    except UnicodeDecodeError:
        return None
    return None if _OTHER_CODE_PAGE.search(text) else text


def _unreadable(path: str, line: int, message: str) -> BookError:
    return refusal("file-encoding", Location(path, line, min(line, 1)), message, _(_SAVE_AS_UTF8))
