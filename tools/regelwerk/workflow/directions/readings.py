"""The places that the direction of a rule text may mean, and whether it means just one."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, permutations

from regelwerk.book.book import Book
from regelwerk.book.links import MissingAnchor, ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch, Proposal, Unplaced
from regelwerk.proposals.operations import occurrences
from regelwerk.proposals.parts import body_blocks, body_words, find_part, words_of
from regelwerk.proposals.patch_reader import parse_id
from regelwerk.proposals.patch_writer import Keys, block_keys, headings_above, keys_around
from regelwerk.proposals.presence import with_unwritten
from regelwerk.proposals.steps import apply
from regelwerk.workflow.directions.clauses import Clause, clause_for
from regelwerk.workflow.directions.phrases import Direction, Phrase, direction_of
from regelwerk.workflow.directions.referents import Referent, referents, whole_page
from regelwerk.workflow.directions.spots import Spot, Spots
from regelwerk.workflow.directions.tokens import Token, key_of, tokens_of, with_names

MAX_DIRECTION_LENGTH = 2000
_MOST_SCOPES = 4


@dataclass
class Readings:
    places: list[Keys] = field(default_factory=list)
    """The likeliest first."""
    is_sure: bool = False
    pages: Sequence[str] = ()
    names: Sequence[str] = ()
    has_tasks: bool = False


def readings_of(book: Book, text: Unplaced) -> Readings:
    own = catalog_of(book).by_id[text.proposal]
    is_list = all(isinstance(one, tree.List) for one in body_blocks(text.body))
    clause, direction = _read(book, text.where, text.name, is_list)
    is_shared = not clause.is_labelled and any(one is not text and one.where == text.where for one in own.unplaced)
    is_doubtful = clause.is_doubtful or direction.is_doubtful or is_shared or len(text.where) > MAX_DIRECTION_LENGTH
    relations = {one.relation for one in direction.phrases}
    if relations & {"replace", "delete"}:  # what is overwritten by mistake is lost, so each word must be understood
        is_doubtful |= direction.has_unknown_words or (clause.keeps_something and "until" not in relations)
    names = [one.name for one in direction.phrases if one.name]
    if created := _new_page(book, direction):
        return Readings([created], not is_doubtful, (), names, clause.has_tasks)
    is_vague = not direction.pages or any(not one.name for one in direction.phrases if one.relation != "new")
    is_doubtful |= is_vague and direction.has_unknown_words  # they may be the name that is missing
    pages = direction.pages or _pages_with(book, own, direction)
    found = [_OnPage(book, own, text, direction, name).places() for name in pages]
    is_sure = len(found) == 1 and found[0][1] and not is_doubtful
    return Readings([keys for places, _ in found for keys in places], is_sure, pages, names, clause.has_tasks)


def page_meant(book: Book, where: str, name: str) -> str | None:
    """For the text of this name, if the direction names one page."""
    direction = _read(book, where, name, is_list=True)[1]
    pages = [created["page"]] if (created := _new_page(book, direction)) else direction.pages
    return pages[0] if len(pages) == 1 else None


def _read(book: Book, where: str, name: str, is_list: bool) -> tuple[Clause, Direction]:
    tokens = with_names(tokens_of(where[:MAX_DIRECTION_LENGTH]), book.derived(_known_names))
    clause = clause_for(tokens, name, is_list)
    return clause, direction_of(clause.tokens, partial(_pages_of, book))


@dataclass
class _OnPage:
    book: Book
    own: Proposal
    text: Unplaced
    direction: Direction
    name: str

    def __post_init__(self) -> None:
        self.phrases = [one for one in self.direction.phrases if one.relation != "new"]
        self.brought = {id(one): self._brought(one) for one in self.phrases}
        catalog = catalog_of(self.book)
        needed = {catalog.by_id[patch.proposal]: None for patches in self.brought.values() for patch in patches}
        self.page = apply(self.book, with_unwritten(self.book, needed)).book.pages[self.name]
        self.spots = Spots(self.page.document.children, body_blocks(self.text.body))

    def places(self) -> tuple[list[Keys], bool]:
        """And whether all phrases agree on the first."""
        if any(one.relation == "becomes" for one in self.phrases):
            return self._substitution()
        around = [one for one in self.phrases if self._is_scope(one)]
        placing = [one for one in self.phrases if one.relation not in ("until", "with") and one not in around]
        placing[:0] = [one for one in around if one.is_direct and one.relation == "under"]
        scopes = self._scopes(around)
        if self.text.old and all(one.relation == "replace" and not one.name for one in placing):
            return self._as_keys([spot for scope in scopes for spot in self._instead_of_old(scope)], True)
        if not placing:
            kind = "end" if self.direction.adds and any(one.kind in ("list", "table") for one in around) else "in"
            spots = [spot for scope in scopes for spot in self.spots.of(Phrase(kind), scope)]
            is_added = self.direction.adds or len(self.phrases) < len(self.direction.phrases)  # or else it may replace
            return self._as_keys(spots, bool(around) and is_added and not self.direction.has_unknown_words)
        each = [[spot for scope in scopes for spot in self._spots(one, scope)] for one in placing]
        agreed = set.intersection(*({spot.position for spot in spots} for spots in each))
        every = sorted((spot for spots in each for spot in spots), key=lambda one: "part" not in one.keys)
        relations = {one.relation for one in self.phrases}
        is_whole = bool(relations & {"replace", "delete"}) or relations.isdisjoint({"until", "with"})
        if ("delete" in relations) == bool(self.text.body.text) or not is_whole:
            agreed.clear()
        return self._as_keys([one for one in every if one.position in agreed] or every, bool(agreed))

    def _is_scope(self, phrase: Phrase) -> bool:
        if phrase.relation != "under" or self.brought[id(phrase)]:
            return phrase.relation == "in"
        found = referents(self.page, phrase, whole_page(self.page).blocks)
        return bool(found) and all(one.kind == "section" for one in found)

    def _scopes(self, phrases: Sequence[Phrase]) -> list[Referent]:
        """They may be named from the outside in, or from the inside out."""
        found: dict[Referent, None] = {}
        for order in permutations(phrases) if len(phrases) <= _MOST_SCOPES else ():
            scopes = [whole_page(self.page)]
            for phrase in order:
                scopes = [one for scope in scopes for one in self._meant(phrase, scope)]
            found |= dict.fromkeys(scopes)
        return list(found)

    def _meant(self, phrase: Phrase, scope: Referent) -> list[Referent]:
        if patches := self.brought[id(phrase)]:
            parts = [self._part(patch) for patch in patches]
            if all(one.blocks.stop == other.blocks.start for one, other in pairwise(parts)):
                edges = {"after": parts[-1:], "under": parts[-1:], "before": parts[:1]}
                parts = edges.get(phrase.relation, parts)
            return [one for one in parts if one.blocks and one.blocks.start in scope.blocks]
        if phrase.proposal or phrase.part:
            return []
        is_scope_itself = phrase.kind == "section" and not phrase.name and not phrase.ordinal
        if (phrase.is_empty and phrase.relation in ("start", "end")) or (is_scope_itself and scope.kind == "section"):
            return [scope]
        return referents(self.page, phrase, scope.blocks)

    def _spots(self, phrase: Phrase, scope: Referent) -> Iterator[Spot]:
        untils = [one for one in self.phrases if one.relation == "until"]
        withs = [one for one in self.phrases if one.relation == "with"]
        for meant in self._meant(phrase, scope):
            if withs and (meant.kind != "section" or any(one.name or one.kind == "section" for one in withs)):
                continue
            if not untils:
                yield from self.spots.of(phrase, meant)
            elif len(untils) == 1 and phrase.relation in ("replace", "delete"):
                below = range(meant.blocks.start + 1, (meant if meant.kind == "section" else scope).blocks.stop)
                for stop in referents(self.page, untils[0], below):
                    yield from self.spots.replacing(meant, stop.blocks.start)

    def _brought(self, phrase: Phrase) -> list[Patch]:
        """The patches on this page of the proposal that the phrase names, by its number or its title."""
        catalog, page = catalog_of(self.book), self.book.pages[self.name]
        if phrase.proposal or not phrase.name:
            named = [
                catalog.by_id.get(parse_id(phrase.proposal) or "")
                or (self.own if phrase.part and not phrase.proposal else None)
            ]
        elif referents(page, phrase, whole_page(page).blocks) and not phrase.part:
            named = []
        else:
            named = [
                one
                for one in catalog.by_id.values()
                if key_of(one.title) == key_of(phrase.name) and one is not self.own
            ]
        if len(named) != 1 or not (other := named[0]) or phrase.kind in ("table", "list", "example", "heading"):
            return []
        if not phrase.part and other.unplaced:
            return []
        patches = (one for one in other.patches if one.place.page == self.name and one.do != "substitute")
        return [one for one in patches if not phrase.part or key_of(one.name) == key_of(phrase.part)]

    def _part(self, patch: Patch) -> Referent:
        run = find_part(self.page, patch)
        first = next((at for at, block in enumerate(self.spots.blocks) if run and block is run[0]), 0)
        return Referent(
            "part", range(first, first + len(run)), (first + len(run),), f"{patch.proposal} {patch.name}".strip()
        )

    def _instead_of_old(self, scope: Referent) -> Iterator[Spot]:
        blocks, old = self.spots.blocks, body_words(Source("", self.text.old))
        for at in scope.blocks:
            if old and tuple(map(words_of, blocks[at : at + len(old)])) == old and block_keys(blocks, at):
                yield from self.spots.replacing(Referent("block", range(at, at + 1), ()), at + len(old))
            elif len(body_blocks(self.text.body)) == 1:
                for found in occurrences(self.page.source, self.text.old, blocks[at].span):
                    keys = {"do": "substitute", "old": self.text.old, "new": self.text.body.text}
                    yield Spot((*found, "words"), (block_keys(blocks, at) or keys_around(blocks, at)) | keys)

    def _substitution(self) -> tuple[list[Keys], bool]:
        """„in X, „a“ wird zu „b““. Whether it stands there so often is left to the patch."""
        *around, old, new = [Phrase()] * 2 + self.phrases
        given = [word for words in body_words(self.text.body) for word in words[1:]]
        if not old.name or new.relation != "becomes" or any(one.relation != "in" for one in around[2:]):
            return [], False
        keys = {"do": "substitute", "old": old.name, "new": new.name}
        keys |= {"count": str(self.direction.count)} if self.direction.count > 1 else {}
        spots = [spot for scope in self._scopes(around[2:]) for spot in self.spots.replacing(scope, scope.blocks.stop)]
        is_same = not given or key_of(new.name) in key_of(" ".join(given))
        return self._as_keys([Spot(one.position, one.keys | keys) for one in spots if one.keys], is_same)

    def _with_level(self, spot: Spot) -> Keys:
        """A heading keeps the level in which it was typed, if it can stand there and is not called a subsection."""
        first, blocks, at = next(iter(self.spots.text), None), self.spots.blocks, spot.position[0]
        is_beside = spot.keys.get("do") in ("before", "after") and not re.search(
            r"(?i)unterabs|subsec", self.text.where
        )
        if not is_beside or not isinstance(first, tree.Heading) or not (above := headings_above(blocks, at - 1)):
            return spot.keys
        level, below = getattr(blocks[above[0]], "level", 0), getattr(blocks[at], "level", 7) if blocks[at:] else 0
        fits = max(2, below) <= first.level <= level + 1
        return spot.keys | {"level": str(first.level)} if fits else spot.keys

    def _as_keys(self, spots: Sequence[Spot], is_agreed: bool) -> tuple[list[Keys], bool]:
        by_position: dict[object, Keys] = {}
        for spot in spots:
            by_position[spot.position] = by_position.get(spot.position) or self._with_level(spot)
        places = [keys if "part" in keys else {"page": self.name, **keys} for keys in by_position.values() if keys]
        return places, is_agreed and len(by_position) == len(places) == 1


def _new_page(book: Book, direction: Direction) -> Keys | None:
    match [one for one in direction.phrases if not one.is_empty]:
        case [Phrase("new", "page"), Phrase("in", "", name)] if name.endswith(".md") and name not in book.pages:
            return {"page": name, "do": "create"}
    return None


def _pages_of(book: Book, token: Token, before: Sequence[str], is_called_page: bool) -> Sequence[str]:
    if token.meaning == "link":
        found = resolve(
            book, Page("", Source(f"{book.settings.proposals}/x.md", ""), book.settings.wiki.naming), token.target
        )
        return [found.page.name] if isinstance(found, ToPage | MissingAnchor) and not found.is_proposal else []
    key = key_of(token.text)
    if not is_called_page and any(key in book.pages[name].derived(_titles)[1:] for name in before):
        return []
    return book.derived(_pages_by_name).get(key, [])


def _pages_with(book: Book, own: Proposal, direction: Direction) -> list[str]:
    """Where no page is named: those of the proposals that are, or else those with all the headings."""
    catalog, phrases = catalog_of(book), [one for one in direction.phrases if one.relation != "new"]
    keys = {key_of(one.name) for one in phrases if one.name and one.kind in ("", "section", "heading")}
    pages = [name for name, page in book.pages.items() if keys and keys <= {*page.derived(_titles)}]
    numbers = {
        parse_id(one.proposal) if one.proposal else own.id
        for one in phrases
        if one.proposal or (one.part and not one.name)
    }
    named = (one for one in catalog.by_id.values() if one.id in numbers or (not pages and key_of(one.title) in keys))
    brought = dict.fromkeys(
        patch.place.page for one in named for patch in one.patches if patch.place.page in book.pages
    )
    return list(brought) or pages


def _titles(page: Page) -> list[str]:
    return [key_of(section.title) for section in page.outline.sections]


def _pages_by_name(book: Book) -> dict[str, list[str]]:
    """By title, and else by id or file name."""
    titles, others = defaultdict(list), defaultdict(list)
    for name, page in book.pages.items():
        titles[key_of(page.title)].append(name)
        steps = [*book.settings.wiki.namespace.split(":"), *page.id.split(":")]
        for key in {key_of(name), *(key_of(" ".join(steps[at:])) for at in range(len(steps)))}:
            others[key].append(name)
    return {**others, **titles}


def _known_names(book: Book) -> set[str]:
    titles = (key for page in book.pages.values() for key in page.derived(_titles))
    return {*book.derived(_pages_by_name), *titles, *(key_of(one.title) for one in catalog_of(book).by_id.values())}
