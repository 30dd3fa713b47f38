"""The files that a patch's text shows or links to, and that lie beside its proposal."""

from __future__ import annotations

from regelwerk.blocks.texts import references_of
from regelwerk.book.links import ToMedia, resolve
from regelwerk.document.diagnostics import refusal
from regelwerk.messages import _
from regelwerk.presentation.proposals import rule_text
from regelwerk.proposals.steps import Overlay
from regelwerk.workflow.draft import Draft


def copy_attachments(draft: Draft, overlay: Overlay) -> None:
    """To where the page's text will look for them. The proposal keeps its own, which its prose may show too."""
    for step in overlay.steps:
        book, text = rule_text(overlay.book, step.patch)
        for source, reference in references_of(book, text):
            if not isinstance(found := resolve(book, text, reference.target), ToMedia) or not found.wanted_at:
                continue
            path = book.settings.path_of(found.name)
            if draft.copies.setdefault(found.wanted_at, path) != path or book.folder.path(found.wanted_at).exists():
                message = _(
                    "This file would be copied to `{path}`, but another one has that name.", path=found.wanted_at
                )
                raise refusal("patch-invalid", source.locate(reference.span), message, _("Rename one of them."))
    draft.said += (_("Copied {path} to {copy}.", path=path, copy=copy) for copy, path in draft.copies.items())
