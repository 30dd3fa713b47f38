"""A book's errors inside the pages of the live preview."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape

from regelwerk.document.diagnostics import Diagnostic
from regelwerk.messages import _, ngettext, translated
from regelwerk.site.html.tags import UNSEARCHED, tag

_SHOWN_ERRORS = 10
_PAGE_STYLE = ":root{color-scheme:light dark}body{font:16px/1.5 sans-serif;max-width:50rem;margin:2rem auto}"


def error_notice(errors: Sequence[Diagnostic], path: str, language: str) -> str:
    """The errors of the file at `path` come first, and unfolded."""
    if not errors:
        return ""
    own = [found for found in errors if found.location.path == path]
    summary = ngettext("The book has {count} error", "The book has {count} errors", len(errors))
    if own:
        summary = ngettext(
            "The book has {count} error, {own} on this page",
            "The book has {count} errors, {own} on this page",
            len(errors),
            own=len(own),
        )
    listed = _listed(own + [found for found in errors if found.location.path != path], language)
    parts = [tag("summary", translated(summary, language)), listed]
    box = tag("details", parts, "failure", open=bool(own) or len(errors) == 1)
    return tag("div", box, "rw-errors", role="alert", **UNSEARCHED)


def error_page(errors: Sequence[Diagnostic], language: str) -> str:
    """Stands in for every page while no site can be built at all."""
    title, advice = _("The site cannot be built"), _("Mend it and save: this page reloads.")
    head = [
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">',
        tag("title", translated(title, language)),
        tag("style", _PAGE_STYLE),
    ]
    body = [tag("h1", translated(title, language)), _listed(errors, language), tag("p", translated(advice, language))]
    return "<!doctype html>" + tag("html", [tag("head", head), tag("body", body)], lang=language)


def _listed(errors: Sequence[Diagnostic], language: str) -> str:
    listed = tag("ul", (_described(found, language) for found in errors[:_SHOWN_ERRORS]))
    more = tag("p", message_html(_("`regelwerk check` lists the others."), language))
    return listed + more * (len(errors) > _SHOWN_ERRORS)


def _described(found: Diagnostic, language: str) -> str:
    place = found.location
    parts = [
        tag("p", [tag("strong", escape(str(place))), tag("code", found.code)]),
        tag("pre", tag("code", escape(place.line_text.strip()[:300]))) if place.line_text.strip() else "",
        tag("p", message_html(found.message + "\n" + found.hint, language)),
    ]
    return tag("li", parts)


def message_html(message: str, language: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(translated(message, language))).replace("\n", "<br>")
