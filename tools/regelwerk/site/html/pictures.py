"""Pictures as HTML for the site: one line each, or the empty text if there is nothing to draw.

Scaling one drawing to a phone would make its text too small. So each is laid out twice, and figures.css shows the one
that fits.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial

from regelwerk.book.odds import Odds
from regelwerk.document.language import in_language
from regelwerk.figures import svg
from regelwerk.figures.chart import draw_chart
from regelwerk.figures.narration import narrate
from regelwerk.figures.timeline import draw_timeline, has_timeline
from regelwerk.play.record import Play
from regelwerk.presentation.dependencies import draw_dependencies, needs_in
from regelwerk.proposals.catalog import Catalog
from regelwerk.proposals.model import Proposal

WIDE, NARROW = 640, 320

_CONTROL_WORDS = {
    "control": ("Schritt für Schritt", "Step by step"),
    "back": ("Zurück", "Back"),
    "next": ("Weiter", "Next"),
    "all": ("Alles", "All"),
    "slider": ("Schritt", "Step"),
    "whole": ("„Weiter“ spielt den Ablauf Schritt für Schritt.", "“Next” plays the scene step by step."),
}


def timeline_html(play: Play, title: str, language: str) -> str:
    """figures.js adds the control, and takes the next table in the page for the step table."""
    if not has_timeline(play):
        return ""
    words = {key: in_language(language, *both) for key, both in _CONTROL_WORDS.items()}
    control = json.dumps({**words, "steps": narrate(play, language)}, ensure_ascii=False)
    return _figure("rw-timeline", partial(draw_timeline, play, title, language), data_control=control)


def odds_html(odds: Odds, language: str) -> str:
    return _figure("rw-chart", partial(draw_chart, odds, language))


def dependencies_html(catalog: Catalog, href: Callable[[Proposal], str], language: str) -> str:
    """`href` gives the final address of a proposal or an item."""
    if not any(needs_in(catalog).values()):
        return ""
    return _figure("rw-dependencies", partial(draw_dependencies, catalog, href, language))


def _figure(kind: str, draw: Callable[[float], svg.Drawing], **attributes: str) -> str:
    drawings = draw(WIDE).inline(class_="rw-wide"), draw(NARROW).inline(class_="rw-narrow", display="none")
    return str(svg.element("div", drawings, class_=f"rw-figure {kind}", data_search_exclude="", **attributes))
