"""All proposals of a book, and how they depend on each other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, error, refusal, suggestion
from regelwerk.document.source import Location
from regelwerk.messages import _, ngettext
from regelwerk.proposals.model import Patch, Proposal, Status, in_order
from regelwerk.proposals.patch_reader import parse_id
from regelwerk.proposals.reader import id_in_name, read_proposal

MAX_PENDING_PATCHES_ON_A_PAGE = 300
MAX_PENDING_REQUIREMENTS = 50


@dataclass(frozen=True, eq=False)
class Catalog:
    proposals: tuple[Proposal, ...]
    """In the order of their numbers, each holding its items."""
    problems: tuple[Diagnostic, ...]
    broken: Mapping[str, tuple[Diagnostic, ...]]
    """The errors of each file that cannot be applied as it stands, by its proposal's id."""

    @cached_property
    def by_id(self) -> dict[str, Proposal]:
        """Proposals and items."""
        return {one.id: one for proposal in self.proposals for one in proposal.with_items}

    @cached_property
    def patches_by_page(self) -> dict[str, list[Patch]]:
        pages: dict[str, list[Patch]] = {}
        for patch in (patch for proposal in self.by_id.values() for patch in proposal.patches):
            pages.setdefault(patch.place.page, []).append(patch)
        return pages

    @cached_property
    def pending(self) -> list[Proposal]:
        """Proposals and items."""
        return [proposal for proposal in self.by_id.values() if proposal.status.is_pending]

    @cached_property
    def triable(self) -> list[Proposal]:
        """The pending ones that no rejected one blocks."""
        return [proposal for proposal in self.pending if not self.blockers(proposal)]

    def get(self, typed: str, asked_at: Location | None = None) -> Proposal:
        number = parse_id(typed) or typed
        if number in self.by_id:
            return self.by_id[number]
        if problems := self.broken.get(number.partition(".")[0]):
            raise BookError(*problems)
        hint = (
            _("The proposals are: {ids}.", ids=", ".join(self.by_id))
            if self.by_id
            else _("`regelwerk proposal new` drafts one.")
        )
        raise refusal(
            "proposal-unknown", asked_at or Location("proposals"), _("There is no proposal `{id}`.", id=typed), hint
        )

    def on_page(self, page: Page) -> Proposal | None:
        proposal = self.by_id.get(id_in_name(page.name) or "")
        return proposal if proposal and proposal.page is page else None

    def part(self, patch: Patch) -> Patch | None:
        """The patch that this one's `part` names."""
        if patch.place.part is None:
            return None
        number, name = patch.place.part
        patches = [one for one in self.get(number, patch.location_of("part")).patches if one is not patch]
        found = [one for one in patches if not name or one.name.casefold() == name.casefold()]
        if len(found) != 1:
            message = _no_single_patch(number, name, len(found))
            names = [f"{number} {one.name}" for one in patches if one.name]
            hint = suggestion(f"{number} {name}", names, _("A patch gets its name with `name: B`."))
            raise refusal("patch-no-place", patch.location_of("part"), message, hint)
        return found[0]

    def needs(self, proposal: Proposal) -> list[Proposal]:
        """What it requires directly. Requiring a proposal includes its items, unless they were rejected."""
        required = [self.by_id[number] for number in proposal.requires if number in self.by_id]
        return [one for whole in required for one in (whole, *_live_items(whole)) if one is not proposal]

    def closure(self, proposals: Iterable[Proposal]) -> list[Proposal]:
        """These, with their items and all that they require and that is not yet adopted; required ones first."""
        ordered: list[Proposal] = []
        seen: set[Proposal] = set()
        wanted = in_order(one for whole in proposals for one in (whole, *_live_items(whole)))
        path: list[tuple[Proposal | None, Iterator[Proposal]]] = [(None, iter(wanted))]
        while path:
            unseen = (one for one in path[-1][1] if one not in seen)
            following = next((one for one in unseen if one.status is not Status.ADOPTED), None)
            if following is not None:
                seen.add(following)
                path.append((following, iter(self.needs(following))))
            elif (finished := path.pop()[0]) is not None:
                ordered.append(finished)
        return ordered

    def brings(self, proposal: Proposal) -> tuple[Proposal, ...]:
        """The closure of one proposal."""
        if proposal not in self._closures:
            self._closures[proposal] = tuple(self.closure([proposal]))
        return self._closures[proposal]

    def are_related(self, one: Proposal, other: Proposal) -> bool:
        """Whether one is built on the other, and so may change its text."""
        return one in self.brings(other) or other in self.brings(one)

    def is_readable(self, proposal: Proposal) -> bool:
        """Whether its file, and those of all that it requires, are free of errors."""
        return not any(one.number in self.broken for one in (proposal, *self.brings(proposal)))

    @cached_property
    def _closures(self) -> dict[Proposal, tuple[Proposal, ...]]:
        return {}

    def blockers(self, proposal: Proposal) -> list[Proposal]:
        """The rejected proposals that it requires, directly or through others."""
        return [one for one in self.brings(proposal) if one.status is Status.REJECTED and one is not proposal]


def catalog_of(book: Book) -> Catalog:
    return book.standing.derived(_read_catalog)


def _no_single_patch(number: str, name: str, count: int) -> str:
    if count and name:
        return ngettext(
            "Proposal {id} has {count} patch named `{name}`.",
            "Proposal {id} has {count} patches named `{name}`.",
            count,
            id=number,
            name=name,
        )
    if count:
        return ngettext("Proposal {id} has {count} patch.", "Proposal {id} has {count} patches.", count, id=number)
    return (
        _("Proposal {id} has no patches named `{name}`.", id=number, name=name)
        if name
        else _("Proposal {id} has no patches.", id=number)
    )


def _live_items(proposal: Proposal) -> list[Proposal]:
    return [item for item in proposal.items if item.status is not Status.REJECTED]


def _read_catalog(book: Book) -> Catalog:
    proposals: dict[str, Proposal] = {}
    first_pages: dict[str, Page] = {}
    problems: dict[str, list[Diagnostic]] = {}
    for page in book.proposal_pages.values():
        if page.name.lower() in ("readme.md", "index.md"):
            continue
        number, reading = id_in_name(page.name) or page.name, page.derived(read_proposal)
        problems.setdefault(number, []).extend(reading.problems)
        if (first := first_pages.setdefault(number, page)) is not page:
            message = _(
                "`{first}` and `{second}` are both proposal {id}.", first=first.path, second=page.path, id=number
            )
            problems[number].append(
                error("proposal-duplicate-id", Location(page.path), message, _("Give one of them a free number."))
            )
        elif reading.proposal:
            proposals[number] = _with_house_rules(reading.proposal, book.whole) if book.whole else reading.proposal
    broken = {number: tuple(found) for number, found in problems.items() if found}
    draft = Catalog(tuple(in_order(proposals.values())), (), broken)
    placed = tuple(_with_pages(book, draft, proposal, problems[proposal.id]) for proposal in draft.proposals)
    broken = {number: tuple(dict.fromkeys(found)) for number, found in problems.items() if found}
    catalog = Catalog(placed, tuple(dict.fromkeys(one for found in broken.values() for one in found)), broken)
    _refuse_beyond_limits(catalog)
    return catalog


def _with_house_rules(proposal: Proposal, whole: Book) -> Proposal:
    """Their text stands in the edition's pages."""
    status = Status.ADOPTED if proposal.id in whole.applied else proposal.status
    return replace(proposal, status=status, items=tuple(_with_house_rules(one, whole) for one in proposal.items))


def _refuse_beyond_limits(catalog: Catalog) -> None:
    """Patches on one page are compared in pairs, and each proposal is tried with all that it requires."""
    hint = _("Merge some of them, or move those that can wait out of the proposals folder.")
    on_page: Counter[str] = Counter()
    for proposal in catalog.pending:
        for patch in proposal.patches:
            on_page[patch.place.page] += 1
            if on_page[patch.place.page] > MAX_PENDING_PATCHES_ON_A_PAGE:
                message = _(
                    "More than {limit} patches are pending for `{page}`.",
                    limit=MAX_PENDING_PATCHES_ON_A_PAGE,
                    page=patch.place.page,
                )
                raise refusal("limit-patches", patch.location, message, hint)
        if len({one.number for one in catalog.brings(proposal)} - {proposal.number}) > MAX_PENDING_REQUIREMENTS:
            message = _(
                "This requires more than {limit} pending proposals, directly or through others.",
                limit=MAX_PENDING_REQUIREMENTS,
            )
            raise refusal("limit-requirements", proposal.location_of("requires"), message, hint)


def _with_pages(book: Book, catalog: Catalog, proposal: Proposal, problems: list[Diagnostic]) -> Proposal:
    """Fill in the page of each patch that is placed at another's part, and check the numbers in `requires`."""
    for number in proposal.requires:
        with collecting(problems):
            catalog.get(number, proposal.location_of("requires"))
    patches = []
    for patch in proposal.patches:
        with collecting(problems):
            patches.append(replace(patch, place=replace(patch.place, page=_page_of(book, catalog, patch))))
    items = tuple(_with_pages(book, catalog, item, problems) for item in proposal.items)
    return replace(proposal, patches=tuple(patches), items=items)


def _page_of(book: Book, catalog: Catalog, patch: Patch) -> str:
    chain = [patch]
    while (part := catalog.part(chain[-1])) is not None:
        if part in chain:
            message = _("These patches are each placed at the other.")
            raise refusal(
                "patch-no-place", patch.location_of("part"), message, _("Give one of them a `page` and a `section`.")
            )
        chain.append(part)
    names = [one.place.page for one in chain if one.place.page]
    names = [name if name in book.pages or f"{name}.md" not in book.pages else f"{name}.md" for name in names]
    if names[0] != names[-1]:
        raise refusal(
            "patch-no-place",
            patch.location_of("page"),
            _("That part is on `{page}`.", page=names[-1]),
            _("Remove `page`."),
        )
    return names[0]
