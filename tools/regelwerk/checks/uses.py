"""What depends on a rule, a page or a section, in the rules and in the pending proposals."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.definitions import RULE, Definition
from regelwerk.book.links import ToPage, resolve
from regelwerk.book.names import definitions, namesakes, page_definitions
from regelwerk.book.page import Page
from regelwerk.book.typed_names import page_named, pages_named, section_named
from regelwerk.checks.proposals.trials import has_own_examples, is_in_patches
from regelwerk.checks.results import results_of
from regelwerk.document.diagnostics import refusal, suggestion
from regelwerk.document.source import Location, Span
from regelwerk.expression.values import name_key
from regelwerk.messages import _, sentences
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.overlay import own_overlay

Role = Literal["definition", "outcome", "link", "patch"]
_Name = tuple[str, str]


@dataclass(frozen=True, order=True, slots=True)
class Dependent:
    location: Location
    kind: str
    subject: str
    role: Role
    proposal: str = ""
    """The pending proposal that it stands in."""


@dataclass(frozen=True, slots=True)
class Uses:
    subject: str
    defined: tuple[Dependent, ...]
    """Where the name is defined; for a section, the names that it defines."""
    dependents: tuple[Dependent, ...]


@dataclass(frozen=True, slots=True)
class _View:
    """The rules, or a pending proposal's own text on its overlay."""

    book: Book
    pages: tuple[Page, ...]
    proposal: Proposal | None = None

    def found(self, location: Location, kind: str, subject: str, role: Role) -> Iterator[Dependent]:
        if self.proposal is None:
            yield Dependent(location, kind, subject, role)
        elif is_in_patches(location, self.proposal) or (
            location.path == self.proposal.page.path and self._is_prose(location)
        ):
            yield Dependent(location, kind, subject, role, self.proposal.id)

    def _is_prose(self, location: Location) -> bool:
        return (
            self.proposal is not None
            and not self.proposal.is_item
            and not any(is_in_patches(location, item) for item in self.proposal.items)
        )


def uses_of(book: Book, asked: str, game: str | None = None) -> Uses:
    """`asked` is a name, a page, or `page#anchor`. Without a game, a name means that of every game."""
    views = [_View(book, tuple(book.pages.values())), *_proposal_views(book)]
    name, has_anchor, anchor = asked.partition("#")
    if not has_anchor and not any(mark in asked for mark in "./"):
        meant = [
            (view, one)
            for view in views
            for one in _definitions(view)
            if one.key == name_key(asked) and (game is None or one.game in (game, ""))
        ]
        if defined := {
            found for view, one in meant for found in view.found(one.location, one.sort.word, _shown(one), "definition")
        }:
            names = {(one.game, one.key) for _, one in meant}
            patches = _patches_changing(book, names)
            return Uses(meant[0][1].name, tuple(sorted(defined)), _sorted({*_users(views, names), *patches}))
        if not pages_named(book, asked):
            valid = [one.name for view in views for one in _definitions(view)]
            hint = suggestion(asked, valid, _("For a page or section, write `kampf.md#parade`."))
            raise refusal(
                "uses-unknown",
                Location(book.settings.rules),
                _("There is no rule, table, action or page `{name}`.", name=asked),
                hint,
            )
    return _uses_of_section(book, views, name, anchor)


def _uses_of_section(book: Book, views: list[_View], name: str, anchor: str) -> Uses:
    page = page_named(book, name)
    span = _span_of(book, page, anchor)
    own = [one for one in page_definitions(book, page) if span.start <= one.span.start < span.end]
    places = page.source.origins(span)
    inside = {page.source.locate(one.start) for one in page.outline.sections if span.start <= one.start < span.end}
    found = {*_users(views, {(one.game, one.key) for one in own})} if own else set()
    found.update(link for view in views for link in _links(view, page, inside if anchor else None))
    for proposal in (view.proposal for view in views if view.proposal):
        for step in own_overlay(book, proposal).steps:
            origins = step.before.source.origins(step.target.span) if step.patch in proposal.patches else []
            touches = any(a == b and x.start < y.end and y.start < x.end for a, x in origins for b, y in places)
            if step.patch in proposal.patches and step.before.name == page.name and (touches or not anchor):
                found.add(
                    Dependent(step.patch.location, "patch", f"{proposal.title} ({step.patch.do})", "patch", proposal.id)
                )
    defined = tuple(Dependent(one.location, one.sort.word, _shown(one), "definition") for one in own)
    return Uses(f"{page.name}#{anchor}" if anchor else page.name, defined, _sorted(found - {*defined}))


def _span_of(book: Book, page: Page, anchor: str) -> Span:
    """With its subsections."""
    if not anchor:
        return Span(0, len(page.source.text))
    section = section_named(book, page, anchor)
    ends = (one.start for one in page.outline.sections if one.start > section.start and one.level <= section.level)
    return Span(section.start, next(ends, len(page.source.text)))


def _proposal_views(book: Book) -> Iterator[_View]:
    base = book.standing
    for proposal in (one for one in catalog_of(base).triable if one.id not in book.applied):
        overlay = own_overlay(base, proposal).book
        names = dict.fromkeys(patch.place.page for patch in proposal.patches if patch.place.page in overlay.pages)
        yield _View(overlay, (*(overlay.pages[name] for name in names), proposal.page), proposal)


def _definitions(view: _View) -> Iterator[Definition]:
    pages = (page for page in view.pages if not view.proposal or page is not view.proposal.page)
    return (one for page in pages for one in page_definitions(view.book, page))


def _users(views: list[_View], names: Collection[_Name]) -> Iterator[Dependent]:
    for view in views:
        through = _built_on(view.book, names)
        for one in _definitions(view):
            if via := through.get((one.game, one.key)):
                direct = (via.game, via.key) in names
                yield from view.found(
                    one.location,
                    one.sort.word,
                    _shown(one) + ("" if direct else "  " + _("(through {name})", name=via.name)),
                    "definition",
                )
        for page in view.pages:
            is_prose = view.proposal and page is view.proposal.page
            for outcome in results_of(view.book, page).outcomes if not is_prose or has_own_examples(page) else ():
                if any((use.definition.game, use.definition.key) in names for use in outcome.uses):
                    value = f" = {outcome.value}" if outcome.value else ""
                    yield from view.found(outcome.location, outcome.kind, outcome.subject + value, "outcome")


def _built_on(book: Book, names: Collection[_Name]) -> dict[_Name, Definition]:
    """Each definition that mentions one of these names, directly or not, with the one that it mentions."""
    users: dict[_Name, list[tuple[Definition, Definition]]] = {}
    for one in definitions(book):
        for mentioned in (each for key in one.mentions for each in namesakes(book, one.game, key)):
            users.setdefault((mentioned.game, mentioned.key), []).append((one, mentioned))
    found: dict[_Name, Definition] = {}
    waiting = [*names]
    for name in waiting:
        for one, mentioned in users.get(name, ()):
            if (one.game, one.key) not in found and (one.game, one.key) not in names:
                found[one.game, one.key] = mentioned
                waiting.append((one.game, one.key))
    return found


def _patches_changing(book: Book, names: Collection[_Name]) -> Iterator[Dependent]:
    base = book.standing
    for proposal in (one for one in catalog_of(book).pending if one.id not in book.applied):
        for step in (one for one in own_overlay(base, proposal).steps if one.patch in proposal.patches):
            old, new = (
                {one.text for one in page_definitions(base, page) if (one.game, one.key) in names}
                for page in (step.before, step.after)
            )
            if old and old != new:
                what = _("(changes it)") if new else _("(removes it)")
                yield Dependent(step.patch.location, "patch", sentences(proposal.title, what), "patch", proposal.id)


def _links(view: _View, to: Page, headings: Collection[Location] | None) -> Iterator[Dependent]:
    """To these headings, or to anywhere on the page."""
    there = view.book.pages.get(to.name, to)
    titles = {to.source.locate(one.start): one.title for one in to.outline.sections}
    kept = {there.source.locate(one.start) for one in there.outline.sections}
    retyped = {titles[place] for place in headings or () if place not in kept}
    anchors = {
        one.anchor
        for one in there.outline.sections
        if there.source.locate(one.start) in (headings or ()) or one.title in retyped
    }
    for page in view.pages:
        for source, reference in references_of(view.book, page):
            destination = resolve(view.book, page, reference.target)
            if (
                isinstance(destination, ToPage)
                and destination.page is there
                and (headings is None or destination.section in anchors)
            ):
                yield from view.found(source.locate(reference.span), "link", reference.target, "link")


def _shown(definition: Definition) -> str:
    return definition.text if definition.sort is RULE else definition.name


def _sorted(found: Collection[Dependent]) -> tuple[Dependent, ...]:
    return tuple(sorted(found, key=lambda one: (bool(one.proposal), one)))
