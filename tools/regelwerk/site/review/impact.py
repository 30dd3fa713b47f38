"""What a proposal would change beyond its words."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from itertools import groupby

from regelwerk.checks.proposals.impact import impact_of
from regelwerk.presentation.effects import Effect
from regelwerk.presentation.impact import Group, as_published, groups, summary, verdict
from regelwerk.proposals.model import Proposal
from regelwerk.site.html.tags import UNSEARCHED, tag
from regelwerk.site.review.changes import marked_words
from regelwerk.site.review.status_marks import page_link
from regelwerk.site.stage import Stage

_UNFOLDED_ROWS = 6


def impact_html(stage: Stage, here: str, proposal: Proposal) -> str:
    everything = impact_of(stage.book.standing, [proposal])
    impact = as_published(everything, stage.addresses.whole)
    judged = tag("p", tag("strong", escape(stage.say(verdict(everything)))))
    sentences = tag("p", (escape(stage.say(one)) for one in summary(impact, [proposal])))
    lists = (_group(stage, here, one) for one in groups(impact))
    return tag("div", [judged, sentences, *lists], "rw-impact", **UNSEARCHED)


def _group(stage: Stage, here: str, group: Group) -> str:
    label = tag("summary", [stage.say(group.title), tag("span", str(len(group.effects)), "rw-number")])
    parts = [label]
    for page, effects in groupby(group.effects, lambda one: one.page):
        parts += [tag("p", page_link(stage, here, page), "rw-effects-page")] if page else []
        parts.append(tag("ul", (tag("li", _parts(stage, here, one)) for one in effects), "rw-effects"))
    return tag("details", parts, "rw-fold", open=len(group.effects) <= _UNFOLDED_ROWS)


def _parts(stage: Stage, here: str, effect: Effect) -> Iterator[str]:
    """What it concerns, and what becomes of that."""
    names = [*dict.fromkeys(filter(None, map(stage.say, effect.names)))]
    path = [*map(escape, names)]
    if effect.anchor and names:
        path[0] = page_link(stage, here, effect.page, effect.anchor, names[0])
    formulas = marked_words(*map(escape, effect.formulas)) if effect.formulas else ()
    yield tag("span", "<br>".join(formulas) or " › ".join(path))
    sides = zip(("del", "ins"), effect.values or (), strict=False)
    shift = " → ".join(tag(name, escape(stage.say(text))) for name, text in sides if text)
    name, style = ("strong", "rw-failed") if effect.is_fault else ("span", "rw-quiet")
    remark = tag(name, escape(stage.say(effect.remark)), style) if effect.remark else ""
    if outcome := [*filter(None, (stage.say(effect.change), shift, remark))]:
        yield tag("span", ", ".join(outcome))
