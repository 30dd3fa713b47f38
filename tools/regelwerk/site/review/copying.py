"""The buttons that copy a patch's text, or a whole proposal, as DokuWiki markup."""

from __future__ import annotations

from base64 import b64encode
from html import escape

from regelwerk.messages import _, ngettext
from regelwerk.proposals.model import Patch, Proposal
from regelwerk.site.addresses import relative
from regelwerk.site.html.tags import UNSEARCHED, tag
from regelwerk.site.stage import Stage
from regelwerk.wiki.review.copies import Copy, Upload, patch_copies, proposal_copy
from regelwerk.wiki.review.markup_page import replaces_blocks


def patch_buttons(stage: Stage, here: str, patch: Patch) -> str:
    book, buttons = stage.book.standing, []
    copies = patch_copies(book, patch)
    advice = _("Paste it over the whole passage.") if copies and replaces_blocks(book, patch) else ""
    for number, copy in enumerate(copies, 1):
        label = _("Copy passage {number} for DokuWiki", number=number) if copies[1:] else _("Copy for DokuWiki")
        buttons.append(_button(stage, here, copy, label, advice))
    return " ".join(buttons)


def proposal_button(stage: Stage, here: str, proposal: Proposal) -> str:
    advice = _("For your page of proposals: the reasons, and each rule text in a code block.")
    copy = proposal_copy(stage.book.standing, proposal)
    return _button(stage, here, copy, _("Copy the whole proposal for DokuWiki"), advice, "rw-whole")


def _button(stage: Stage, here: str, copy: Copy, label: str, advice: str, style: str = "") -> str:
    say = stage.say
    button = tag(
        "button", say(label), "rw-copy", type="button", hidden=True, data_done=say(_("Copied")), aria_live="polite"
    )
    shown = [tag("summary", say(_("Show wiki markup"))), tag("pre", escape(copy.markup), "rw-markup")]
    notes = [say(advice), _uploads(stage, here, copy.uploads)]
    parts = [button, tag("details", shown, "rw-fold"), tag("p", notes, "rw-quiet") if any(notes) else ""]
    return tag("div", parts, f"rw-wiki {style}".strip(), **UNSEARCHED)


def _uploads(stage: Stage, here: str, uploads: list[Upload]) -> str:
    lead = ngettext(
        "Unless the wiki is synced, upload this file to it too:",
        "Unless the wiki is synced, upload these files to it too:",
        len(uploads),
    )
    return f"{stage.say(lead)} {', '.join(_download(stage, here, one) for one in uploads)}" if uploads else ""


def _download(stage: Stage, here: str, upload: Upload) -> str:
    """Under the name that the markup expects. A drawn picture stands in its link, since the site has no file of it."""
    if upload.drawn is None:
        address = relative(here, stage.addresses.media[upload.name])
    else:
        address = "data:image/svg+xml;base64," + b64encode(upload.drawn).decode()
    return tag("a", escape(upload.wiki_id), "rw-upload", href=address, download=upload.wiki_id.rpartition(":")[2])
