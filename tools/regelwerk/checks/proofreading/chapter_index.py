"""The chapters and appendices that a book has, by number and by title."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document.vocabulary import Vocabulary

KIND = r"(?P<kind>[Cc]hapter|CHAPTER|Kapitel[sn]?|Unterkapitel|KAPITEL|Kap\.|[Aa]ppendix|APPENDIX|Anhang|ANHANG)"
NUMBER = r"(?P<number>[0-9]{1,3}(?:\.[0-9]{1,2}){0,3}|[IVX]{1,6}|[A-Z][0-9]?|[^\W\d_]{3,12})(?![\w'’])"
_NAMED = rf"\W*{KIND}\s+{NUMBER}\W*(?P<title>.*)"
_BARE = (
    r"(?P<number>[0-9]{1,3}(?:\.[0-9]{1,2}){0,3}(?=\W)|(?:[IVX]{1,6}|[A-Z])(?=[.:)]))\W+"
    r"(?:(?P<kind>Kapitel)\W*)?(?P<title>.*)"
)
_FILE = (
    r"(?i)(?:(?P<kind>ch(?:ap(?:ter)?)?|kap(?:itel)?|app(?:endix)?|anhang)[-_ .]*)?"
    r"(?P<number>[0-9]{1,4}|[a-z](?![^\W\d_]))"
)
_FILLERS = frozenset(("the", "a", "an", "der", "die", "das", "and", "und"))
_SPELLINGS = str.maketrans({"ä": "a", "ö": "o", "ü": "u", "\u00ad": ""})

Words = tuple[str, ...]


class Chapter(NamedTuple):
    heading: str
    page: Page
    kind: str = ""
    """`chapter` or `appendix`; empty where its number stands alone."""
    number: str = ""
    typed_number: str = ""
    title: Words = ()


def kind_of(word: str) -> str:
    return "appendix" if word[0] in "Aa" else "chapter"


def number_of(typed: str, kind: str) -> str | None:
    """In digits, or the letter of an appendix."""
    if typed[0].isdigit():
        return typed.lstrip("0") or "0"
    if re.fullmatch("[A-Z][0-9]?", typed) and (kind != "chapter" or typed not in "IVX"):
        return typed
    from regelwerk.expression.spelling.number_words import word_for
    from regelwerk.expression.syntax.numerals import ROMAN

    words = {word_for(number, language): number for number in range(1, 21) for language in ("de", "en")}
    number = ROMAN.get(typed) or words.get(typed.lower())
    return str(number) if number else None


def words_of(title: str) -> Words:
    """So that neither inflection nor the spelling of file names makes a difference."""
    title = re.sub(r"(?<=[a-z])- (?=[a-z])", "", title).casefold().translate(_SPELLINGS)
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[aou])e", "", title))
    return tuple(re.sub("(?<=...)(?:e[nrsm]?|[ns])$", "", word) for word in words if word not in _FILLERS)


class Numbered:
    """The headings that give the numbers of chapters, or those of appendices."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self.are_named = any(one.kind for one in chapters)
        self.by_title: dict[Words, list[Chapter]] = defaultdict(list)
        self.by_number: dict[str, list[Chapter]] = defaultdict(list)
        for one in chapters:
            self.by_title[one.title].append(one)
            self.by_number[one.number].append(one)
        self._in_order = sorted(self.by_number, key=_rank)

    def nearest(self, number: str, page: Page) -> Chapter | None:
        """The one before it, or else the first; on this page if there are several."""
        if not self._in_order:
            return None
        chapters = self.by_number[self._in_order[max(0, bisect_left(self._in_order, _rank(number), key=_rank) - 1)]]
        return next((one for one in chapters if one.page.name == page.name), chapters[0])


def _rank(number: str) -> list[int]:
    return [*map(int, number.split("."))] if number[0].isdigit() else [*map(ord, number)]


class ChapterIndex:
    def __init__(self, book: Book, labels: Iterable[tuple[Page, str, bool]]) -> None:
        """`labels` are titles that are no headings, and whether each is as good as one."""
        self.book, self.labels = book, list(labels)
        self._by_kind: dict[str, Numbered] = {}

    def numbered_as(self, kind: str) -> Numbered:
        """Numbers that stand alone count only in a book without headings such as "Chapter 3"."""
        if kind not in self._by_kind:
            bare = [one for one in self._numbered if not one.kind and one.number[0].isdigit() == (kind == "chapter")]
            self._by_kind[kind] = Numbered([one for one in self._numbered if one.kind == kind] or bare)
        return self._by_kind[kind]

    @cached_property
    def _numbered(self) -> list[Chapter]:
        """Those whose heading gives their number."""
        found = []
        for page, heading, is_high in self._headings():
            parts = re.match(_NAMED, heading) if re.search("(?i)chapter|kap|appendix|anhang", heading) else None
            if parts := parts or (re.match(_BARE, heading) if is_high or re.match(r"\d+\.\d", heading) else None):
                kind = kind_of(parts["kind"]) if parts["kind"] else ""
                if number := number_of(parts["number"], kind or "chapter"):
                    found.append(Chapter(heading, page, kind, number, parts["number"], words_of(parts["title"])))
        return found

    @cached_property
    def _numbers(self) -> set[tuple[str, str]]:
        """Also those in the names of files. Those in links count as if they stood alone."""
        found = {(one.kind, one.number) for one in self._numbered}
        found |= {(kind, number.partition(".")[0]) for kind, number in found}
        for name in self._file_names():
            if (parts := re.match(_FILE, name)) and (parts["kind"] or parts["number"].isdigit()):
                found.add((kind_of(parts["kind"]) if parts["kind"] else "", parts["number"].upper().lstrip("0")))
        for _, label, _ in self.labels:
            if parts := re.match(_NAMED, label):
                found.add(("", number_of(parts["number"], kind_of(parts["kind"])) or ""))
        return found

    @cached_property
    def _naming_folders(self) -> set[tuple[str, str]]:
        return {(one.kind, one.page.name.rpartition("/")[0]) for one in self._numbered if one.kind}

    @cached_property
    def _numbered_files(self) -> set[tuple[str, str]]:
        parts = (name.rpartition("/") for name in self.book.pages)
        return {(folder, number[1]) for folder, _, file in parts if (number := re.match("0*([0-9]+)", file))}

    def has_number(self, kind: str, number: str, asking: Page) -> bool:
        """Beside headings such as "Chapter 3", only a file `07-…` in the same folder counts as chapter 7."""
        folder = asking.name.rpartition("/")[0]
        if (kind, number) in self._numbers or (folder, number) in self._numbered_files:
            return True
        return ("", number) in self._numbers and ("." in number or (kind, folder) not in self._naming_folders)

    @cached_property
    def _by_word(self) -> dict[str, list[Chapter]]:
        found = defaultdict(list)
        titles = [(page, heading) for page, heading, _ in self._headings()]
        titles += [(page, name) for name, page in self._file_names().items()]
        for page, heading in titles:
            chapter = Chapter(heading, page, title=words_of(heading))
            for word in set(chapter.title):
                found[word].append(chapter)
        return found

    def has_title(self, title: Words, *, is_whole: bool) -> bool:
        """A heading holds the title. Of a title without quote marks, only the first word is sure."""
        holders = self._by_word.get(title[0], ())
        if not is_whole:
            return bool(holders)
        return any(set(title) <= set(one.title) or title[: len(one.title)] == one.title for one in holders)

    @cached_property
    def _by_heading(self) -> tuple[dict[str, Page], Vocabulary]:
        pages = {heading: page for page, heading, _ in sorted(self._headings(), key=lambda one: one[2])}
        return pages, Vocabulary(pages)

    def nearest(self, title: str) -> Chapter | None:
        pages, vocabulary = self._by_heading
        heading = vocabulary.nearest(title)
        return Chapter(heading, pages[heading]) if heading else None

    def _headings(self) -> Iterator[tuple[Page, str, bool]]:
        """And whether each stands high enough to be a chapter's."""
        for page in self.book.pages.values():
            for at, section in enumerate(page.outline.sections):
                yield page, section.title, not at or section.level <= 2
        yield from ((page, label, True) for page, label, is_heading in self.labels if is_heading)

    def _file_names(self) -> dict[str, Page]:
        return {part: page for name, page in self.book.pages.items() for part in name.rpartition(".")[0].split("/")}
