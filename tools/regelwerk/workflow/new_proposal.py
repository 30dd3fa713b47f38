"""A new proposal's file, with its patch prefilled from the page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from regelwerk.book.book import Book
from regelwerk.book.outline import Section
from regelwerk.book.page import Page
from regelwerk.book.typed_names import name_in_rules, page_named, section_named
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal
from regelwerk.document.source import Location
from regelwerk.messages import _, translated
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.drift import seen_value
from regelwerk.proposals.file_writer import proposal_path, proposal_text
from regelwerk.proposals.model import Operation, Patch
from regelwerk.proposals.overlay import own_overlay, with_proposals
from regelwerk.proposals.patch_writer import WrittenPatch
from regelwerk.proposals.places import matching_sections, section_paths
from regelwerk.proposals.reader import id_in_name, next_number
from regelwerk.proposals.steps import Step
from regelwerk.workflow.draft import Draft


@dataclass(frozen=True, slots=True)
class Request:
    title: str
    owner: str = ""
    requires: tuple[str, ...] = ()
    page: str = ""
    """It may end in `#anchor`, in place of a section."""
    place: Mapping[str, str] = field(default_factory=dict)
    """The patch's further keys: `section`, `occurrence`, `paragraph`, …"""
    do: Operation = "replace"


def new_proposal(book: Book, request: Request) -> Draft:
    number = next_number(book)
    path = proposal_path(book.settings, number, request.title)
    request = replace(request, requires=tuple(catalog_of(book).get(one).id for one in request.requires))
    keys, body = place_keys(book, request), translated(_("The new rule text."), book.settings.language)
    if keys and request.do != "create":
        step = _placed(_drafted(book, path, request, keys, body), number)
        if step.target.kind != "page" or request.do == "replace":
            keys["seen"] = seen_value(step.before, step.target)
        if request.do == "replace":
            body = _as_patch_text(step) or body
    draft = _drafted(book, path, request, keys, body)
    if "#" in request.page and (request.do == "create" or "section" in request.place):
        draft.said.append(
            _(
                "`#{anchor}` is not used, since the other options say where it goes.",
                anchor=request.page.partition("#")[2],
            )
        )
    draft.said += [
        _("Drafted {path}.", path=path),
        _("Edit it, then see what it does with `regelwerk proposal impact {number}`.", number=number),
    ]
    return draft


def put_proposal(draft: Draft, path: str, request: Request, patches: Iterable[WrittenPatch], reasons: str = "") -> None:
    language = draft.original.settings.language
    if draft.content(path) is not None:
        raise refusal(
            "proposal-duplicate-id", Location(path), _("This file exists already."), _("Choose another title.")
        )
    parts = [reasons or translated(_("What should change, and why?"), language), *(one.text for one in patches)]
    text = proposal_text(language, request.title, parts, owner=request.owner, requires=request.requires)
    draft.put(path, text.encode())


def place_keys(book: Book, request: Request) -> dict[str, str]:
    if not request.page:
        return {}
    name, _, anchor = request.page.partition("#")
    place = dict(request.place)
    if request.do == "create":
        name = name_in_rules(book, name).removesuffix(".md") + ".md"
    else:
        required = with_proposals(book, request.requires)
        page = page_named(required, name)
        name = page.name
        keys = _section_keys(page, section_named(required, page, anchor)) if anchor else {}
        place = place if "section" in place else keys | place
    return {"page": name, **place, "do": request.do}


def _section_keys(page: Page, section: Section) -> dict[str, str]:
    starts = [heading.span.start for _, heading in matching_sections(section_paths(page), section.title)]
    is_repeated = len(starts) > 1 and section.start in starts
    return {"section": section.title} | ({"occurrence": str(starts.index(section.start) + 1)} if is_repeated else {})


def _drafted(book: Book, path: str, request: Request, keys: Mapping[str, str], body: str) -> Draft:
    draft = Draft(book)
    put_proposal(draft, path, request, [WrittenPatch(keys, body)] if keys else [])
    if keys.get("do") == "create":
        _placed(draft, id_in_name(path) or "")
    return draft


def _placed(draft: Draft, number: str) -> Step:
    """Its errors are about what was typed on the command line, so they point at no file."""
    catalog = catalog_of(draft.book)
    problems = catalog.broken.get(number, ())
    if not problems:
        proposal = catalog.get(number)
        overlay, patch = own_overlay(draft.book, proposal), proposal.patches[0]
        if not (problems := tuple(_with_option_hint(one, patch) for one in overlay.unplaced.get(patch, ()))):
            return next(step for step in overlay.steps if step.patch.proposal == number)
    raise BookError(*(replace(one, location=Location("proposal new")) for one in problems))


def _with_option_hint(found: Diagnostic, patch: Patch) -> Diagnostic:
    """`occurrence` counts sections; only without a section does it count blocks."""
    is_counted = not patch.place.section or found.location == patch.location_of("section")
    if found.code == "patch-several-places" and is_counted:
        return replace(found, hint=_("Add `--occurrence 2` for the second, or say more exactly which."))
    return found


def _as_patch_text(step: Step) -> str:
    """What stands at the place, without the marks of a quote or admonition around it."""
    text, span = step.before.source.text, step.target.span
    width = span.start - text.rfind("\n", 0, span.start) - 1
    return re.sub(rf"\n[ \t>]{{0,{width}}}", "\n", text[span.start : span.end])
