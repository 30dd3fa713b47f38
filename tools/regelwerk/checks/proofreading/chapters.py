"""A chapter or appendix that the text names is there, and has the number that the text gives it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.proofreading.chapter_index import (
    KIND,
    NUMBER,
    Chapter,
    ChapterIndex,
    kind_of,
    number_of,
    words_of,
)
from regelwerk.checks.proofreading.check import Check, Fact, FactsByPage, Finding, replacing
from regelwerk.checks.proofreading.shown import Shown
from regelwerk.document.diagnostics import warning
from regelwerk.document.source import Span
from regelwerk.messages import _

_TRACES = ("hapter", "HAPTER", "Kap", "kapitel", "KAP", "ppendix", "PPENDIX", "Anhang", "ANHANG")
_QUOTED = r"[\"„“»«‚‘'](?P<title>[^\"„“”»«\n]{2,60}?)[,.]?[\"“”«»‘’'](?!\w)"
_CAPITALISED = r"(?P<title>[A-ZÄÖÜ][\w'’-]+(?: (?:(?:and|und|&|of|the|der|des) )*[A-ZÄÖÜ][\w'’-]+){0,5})"
_CUE = (
    r"(?i)(?:\b(?:see|in|from|under|to|per|consult|read|cf\.|siehe|s\.|vgl\.|im|ins|unter|aus|laut|gemäß|zum|nach)"
    r"(?: (?:also|auch|dazu|hierzu|das|dem|den|the))*:?|[(→])\s?$"
)
_WORK = (
    r"(?i:\w*(?:book|buch|bücher|regelwerk|guide|manual|compendium|kompendium|almanach|supplement|sourcebook)\w{0,2}"
    r"|core rules|grundregeln|band|volume|original\w*|module?s?|roman|novel)\b|\b[A-Z][a-z]?[A-Z]{1,4}[0-9]?\b"
)
_OURS = r"(?i)\b(?:this|these|dies\w*|vorliegend\w*|unser\w*|our)\b"
_BELONGING = r"[\"“”«»‘’]?,?\s(?:of|in|from|des|der|im|aus|von|vom)\s"


def _gather(shown: Shown) -> Iterator[Fact]:
    if span := shown.document.front_matter:
        front_matter = shown.source.text[span.start : span.end]
        for title in re.findall(r"(?m)^title: *[\"']?(.*?)[\"']? *$", front_matter) if "title" in front_matter else ():
            yield 0, 0, "label", title[:200], True
    if not any(trace in shown.text for trace in _TRACES):
        return
    for word in re.finditer(rf"{KIND}(?![^\W_])", shown.text):
        if not shown.before(word.start(), 1).replace("-", "x").isalnum() and not shown.is_heading(word.start()):
            facts = _numbered(shown, word)
            yield from _named(shown, word) if facts is None else facts


def _numbered(shown: Shown, word: re.Match[str]) -> list[Fact] | None:
    """None where no number follows."""
    kind, after = kind_of(word[0]), shown.after(word.end(), 120)
    found = re.match(rf"\s{NUMBER}", after)
    number = found and number_of(found["number"], kind)
    if not found or not number or (word[0].islower() and re.match(r" I [a-z]", after)):
        return None
    start, end = word.start(), word.end() + found.end()
    rest, before = after[found.end() :], shown.before(start, 80)
    titled = re.match(rf"\s?(?:[-–—:,(]\s?)?{_QUOTED}", rest) or re.match(
        rf"(?:\s?[:(]|\s[-–—])\s?{_CAPITALISED}", rest
    )
    marks = {mark.kind: mark for mark in shown.marks_around(start, end)}
    facts: list[Fact] = []
    if "link" in marks or (not before.strip() and ("strong" in marks or len(rest) < 60)):
        is_heading = "link" not in marks and "strong" in marks and not shown.after(marks["strong"].end, 2)
        facts += [(0, 0, "label", shown.after(start, 80), is_heading)] * ("link" in marks or is_heading)
        before = ""
    is_external = (
        "link" in marks and "://" in shown.source.text[(typed := shown.span(start, marks["link"].end).end) : typed + 12]
    )
    if "code" in marks or is_external or _is_elsewhere(shown, start, end + (titled.end() if titled else 0)):
        return facts
    said = kind, number, shown.text[start:end], titled["title"] if titled else "", bool(re.search(_CUE, before))
    return [*facts, (*shown.span(start, end), "number", *said)]


def _named(shown: Shown, word: re.Match[str]) -> list[Fact]:
    """„im Kapitel Kampf“, 'the chapter "Combat"', "see the Combat chapter"."""
    before, after = shown.before(word.start(), 80), shown.after(word.end(), 80)
    start, end, is_whole = word.start(), word.end(), True
    styled = [mark for mark in shown.marks_around(end + 1, end + 2) if mark.start == end + 1]
    if found := re.match(rf":?\s{_QUOTED}", after):
        title, end = found["title"], end + found.end()
    elif styled and after[1:2].isupper() and re.search(_CUE, before):
        title, end = shown.text[end + 1 : styled[0].end], styled[0].end
    elif word[0][0] in "KU" or word[0] == "Anhang":
        if not (found := re.match(rf"\s{_CAPITALISED}", after)) or not re.search(
            rf"{_CUE}|(?:[„»]|\b(?:das|die) )$", before
        ):
            return []
        title, end, is_whole = found["title"], end + found.end(), False
    elif found := re.search(
        rf"(?i:\b(?:see|in|from|consult) the )(?:{_QUOTED}|{_CAPITALISED.replace('title', 'bare')}) $", before
    ):
        title, start = found["title"] or found["bare"], start - len(before) + found.start(found.lastgroup or 0)
    else:
        return []
    inside = shown.text.find(title, start)
    is_linked = any(mark.kind in ("link", "code") for mark in shown.marks_around(inside, inside + 1))
    if is_linked or not words_of(title) or _is_elsewhere(shown, start, end):
        return []
    return [(*shown.span(start, end), "title", title, is_whole)]


def _is_elsewhere(shown: Shown, start: int, end: int) -> bool:
    """The sentence names another work: "chapter 5 of the Player's Handbook", „GRW, Kapitel 3“."""
    before = re.split(r"[.!?;]\s(?=[A-ZÄÖÜ])", shown.before(start, 60))[-1]
    after = shown.after(end, 60)
    if owner := re.match(rf"{_BELONGING}((?:\S+\s?){{1,5}})", after):
        is_name = re.match(r"(?:the |dem |der )?[\"„“»]?[A-ZÄÖÜ]", owner[1]) and not re.match(
            r"\W*(?:in|im|der)\b", after
        )
        is_styled = shown.marks_around(end + owner.start(1) + 4, end + owner.start(1) + 5)
        if (is_name or is_styled or re.search(_WORK, owner[1])) and not re.match(_OURS, owner[1]):
            return True
    if re.match(rf",? ?\(?(?:{_WORK})", after):
        return True
    near = " ".join(before.split()[-4:])
    is_title = before.endswith((", ", "(")) and any(
        mark.kind in ("emphasis", "link") for mark in shown.marks_around(start - 3, start - 2) if mark.end < start
    )
    return is_title or bool(re.search(_WORK, near) and not re.search(_OURS, near))


def _index(book: Book, facts: FactsByPage) -> ChapterIndex:
    labels = ((page, fact[3], fact[4]) for page, its_facts in facts.items() for fact in its_facts if fact[2] == "label")
    return ChapterIndex(book, labels)


def _judge(index: ChapterIndex, page: Page, facts: Sequence[Fact]) -> Iterator[Finding]:
    for start, end, sort, *said in facts:
        if sort == "number":
            yield from _by_number(index, page, Span(start, end), *said)
        elif not index.has_title(words_of(said[0]), is_whole=said[1]):
            message = _("No heading is called `{title}`.", title=said[0])
            hint = _nearest(index.nearest(said[0])) or _("Mend the name, or say which book is meant.")
            yield Finding(warning("proof-missing-chapter", page.source.locate(Span(start, end)), message, hint))


def _by_number(
    index: ChapterIndex, page: Page, span: Span, kind: str, number: str, typed: str, title: str, is_cited: bool
) -> Iterator[Finding]:
    numbered, words = index.numbered_as(kind), words_of(title)
    namesakes = numbered.by_title.get(words, []) if words else []
    namesakes = [one for one in namesakes if one.page.name == page.name] or namesakes
    fits = any(set(words) <= set(one.title) for one in numbered.by_number.get(number.partition(".")[0], ()))
    if namesakes and not fits and all(one.number != number for one in namesakes):
        right, old = namesakes[0], typed.split()[-1]
        message = _(
            "`{title}` is not `{typed}`: its heading is `{heading}`.", title=title, typed=typed, heading=right.heading
        )
        meant = typed.removesuffix(old) + (right.number if old.isdigit() else right.typed_number)
        found = warning("proof-chapter-number", page.source.locate(span), message, _("Write `{meant}`.", meant=meant))
        is_sure = len({one.number for one in namesakes}) == 1 and bool(right.kind)
        yield Finding(found, replacing(page, span, typed, meant) if is_sure else None)
    elif not index.has_number(kind, number, page) and (is_cited or numbered.are_named):
        close = index.nearest(title) if title else None
        hint = _nearest(close or numbered.nearest(number, page))
        hint = hint or _("No heading has such a number. Link to the heading that is meant, or say which book it is in.")
        message = _("The book has no `{typed}`.", typed=typed)
        yield Finding(warning("proof-missing-chapter", page.source.locate(span), message, hint))


def _nearest(chapter: Chapter | None) -> str:
    if not chapter:
        return ""
    return _("The nearest heading is `{heading}` in `{page}`.", heading=chapter.heading, page=chapter.page.name)


CHAPTERS = Check("chapters", _gather, _judge, _index, reads_headings=True)
