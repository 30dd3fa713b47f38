"""`check --fix` and `check --baseline`, as drafts."""

from __future__ import annotations

from collections.abc import Iterator

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit
from regelwerk.checks import baseline
from regelwerk.checks.excuses import can_be_excused, without_excused
from regelwerk.checks.link_mends import link_mends
from regelwerk.checks.proofreading.survey import proofread
from regelwerk.checks.report import all_findings
from regelwerk.document.source import Location
from regelwerk.messages import _, ngettext
from regelwerk.workflow.draft import Draft


def fixed(book: Book) -> Draft:
    """What is excused stays as it is. Of two mends that overlap, the second waits for the next run."""
    draft, chosen = Draft(book), list[Edit]()
    wanted = {one.location for one in without_excused(book, all_findings(book).diagnostics)}
    for place, edit in sorted(_mends(book), key=lambda mend: (mend[1].file.path, mend[1].span)):
        last = chosen[-1] if chosen and chosen[-1].file.path == edit.file.path else None
        if place in wanted and not (last and last.span.end > edit.span.start):
            chosen.append(edit)
            old = edit.file.text[slice(*edit.span)]
            draft.said.append(_("{place}: mended {old} → {new}", place=place, old=old, new=edit.text))
    draft.edit(chosen)
    count = ngettext("Mended {count:,} place.", "Mended {count:,} places.", len(chosen))
    draft.said.append(count if chosen else _("No finding has a sure mend."))
    return draft


def with_baseline(book: Book) -> Draft:
    draft, findings = Draft(book), without_excused(book, all_findings(book).diagnostics)
    count = sum(map(can_be_excused, findings))
    if count:
        draft.put(baseline.FILE, baseline.baseline_text(findings).encode())
        said = ngettext(
            "Recorded {count:,} finding in `{file}`. Keep that file with the book.",
            "Recorded {count:,} findings in `{file}`. Keep that file with the book.",
            count,
            file=baseline.FILE,
        )
    else:
        draft.put(baseline.FILE, None)
        said = _("There is nothing to record, so the book needs no `{file}`.", file=baseline.FILE)
    draft.said.append(said)
    return draft


def _mends(book: Book) -> Iterator[tuple[Location, Edit]]:
    yield from ((one.diagnostic.location, one.mend) for one in proofread(book) if one.mend)
    for page in book.pages.values():
        yield from link_mends(book, page)
