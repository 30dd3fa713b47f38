"""Pictures as HTML for the site: one line each, or the empty text if there is nothing to draw.

Scaling one drawing to a phone would make its text too small. So each is laid out twice, and figures.css shows the one
that fits.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial

from regelwerk.blocks.shown import Picture
from regelwerk.figures import svg
from regelwerk.messages import _, pgettext, translated
from regelwerk.presentation.dependencies import draw_dependencies, needs_in
from regelwerk.proposals.catalog import Catalog
from regelwerk.proposals.model import Proposal

WIDE, NARROW = 640, 320


def picture_html(picture: Picture, language: str) -> str:
    """For one with steps, figures.js adds the control, and takes the next table in the page for the step table."""
    if picture.steps is None:
        return _figure(f"rw-{picture.style}", picture.draw)
    labels = {
        "control": _("Step by step"),
        "back": _("Back"),
        "next": _("Next"),
        "all": pgettext("steps of a scene", "All"),
        "slider": _("Step"),
        "whole": _("“Next” plays the scene step by step."),
    }
    words = {key: translated(label, language) for key, label in labels.items()}
    control = json.dumps({**words, "steps": picture.steps()}, ensure_ascii=False)
    return _figure(f"rw-{picture.style}", picture.draw, data_control=control)


def dependencies_html(catalog: Catalog, href: Callable[[Proposal], str], language: str) -> str:
    """`href` gives the final address of a proposal or an item."""
    if not any(needs_in(catalog).values()):
        return ""
    return _figure("rw-dependencies", partial(draw_dependencies, catalog, href, language))


def _figure(kind: str, draw: Callable[[float], svg.Drawing] | None, **attributes: str) -> str:
    drawings = (
        (draw(WIDE).inline(class_="rw-wide"), draw(NARROW).inline(class_="rw-narrow", display="none")) if draw else ()
    )
    return str(svg.element("div", drawings, class_=f"rw-figure {kind}", data_search_exclude="", **attributes))
