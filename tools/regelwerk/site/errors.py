"""A book's errors inside the pages of the live preview. They are English, like the command line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape

from regelwerk.document.diagnostics import Diagnostic
from regelwerk.site.html.tags import UNSEARCHED, tag

_SHOWN_ERRORS = 10
_PAGE_STYLE = ":root{color-scheme:light dark}body{font:16px/1.5 sans-serif;max-width:50rem;margin:2rem auto}"


def error_notice(errors: Sequence[Diagnostic], path: str) -> str:
    """The errors of the file at `path` come first, and unfolded."""
    if not errors:
        return ""
    own = [found for found in errors if found.location.path == path]
    summary = f"The book has {len(errors)} error{'s' * (len(errors) > 1)}" + (
        f", {len(own)} on this page" if own else ""
    )
    listed = _listed(own + [found for found in errors if found.location.path != path])
    box = tag("details", [tag("summary", summary), listed], "failure", open=bool(own) or len(errors) == 1)
    return tag("div", box, "rw-errors", role="alert", lang="en", **UNSEARCHED)


def error_page(errors: Sequence[Diagnostic]) -> str:
    """Stands in for every page while no site can be built at all."""
    head = [
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">',
        tag("title", "The site cannot be built"),
        tag("style", _PAGE_STYLE),
    ]
    body = [tag("h1", "The site cannot be built"), _listed(errors), tag("p", "Mend it and save: this page reloads.")]
    return "<!doctype html>" + tag("html", [tag("head", head), tag("body", body)], lang="en")


def _listed(errors: Sequence[Diagnostic]) -> str:
    more = tag("p", _with_code("`regelwerk check` lists the others.")) if len(errors) > _SHOWN_ERRORS else ""
    return tag("ul", map(_described, errors[:_SHOWN_ERRORS])) + more


def _described(found: Diagnostic) -> str:
    place = found.location
    parts = [
        tag("p", [tag("strong", escape(str(place))), tag("code", found.code)]),
        tag("pre", tag("code", escape(place.line_text.strip()[:300]))) if place.line_text.strip() else "",
        tag("p", _with_code(f"{found.message}\n{found.hint}")),
    ]
    return tag("li", parts)


def _with_code(message: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(message)).replace("\n", "<br>")
