"""What a proposal would change beyond its words."""

from __future__ import annotations

from html import escape

from regelwerk.checks.proposals.impact import impact_of
from regelwerk.presentation.impact import Effect, Group, as_published, groups, summary
from regelwerk.proposals.model import Proposal
from regelwerk.site.errors import message_html
from regelwerk.site.html.tags import UNSEARCHED, tag
from regelwerk.site.review.changes import marked_words
from regelwerk.site.review.status_marks import page_link, page_title
from regelwerk.site.stage import Stage

_UNFOLDED_ROWS = 6


def impact_html(stage: Stage, here: str, proposal: Proposal) -> str:
    impact = as_published(impact_of(stage.book.standing, [proposal]), stage.addresses.whole)
    sentences = tag("p", (escape(stage.say(one)) for one in summary(impact, [proposal])))
    return tag("div", [sentences, *(_group(stage, here, one) for one in groups(impact))], "rw-impact", **UNSEARCHED)


def _group(stage: Stage, here: str, group: Group) -> str:
    rows = [tag("tr", (tag("td", cell) for cell in _cells(stage, here, one))) for one in group.effects]
    label = tag("summary", [stage.say(group.title), tag("span", str(len(rows)), "rw-number")])
    table = tag("table", tag("tbody", rows), "rw-effects")
    return tag("details", [label, table], "rw-fold", open=len(rows) <= _UNFOLDED_ROWS)


def _cells(stage: Stage, here: str, effect: Effect) -> tuple[str, str]:
    if not effect.page:
        return tag("code", escape(str(effect.place))), message_html(effect.names[0], stage.language)
    title = page_title(stage, effect.page)
    path = " › ".join(dict.fromkeys(filter(None, (title, *map(stage.say, effect.names)))))
    linked = path if effect.anchor else title
    what = page_link(stage, here, effect.page, effect.anchor, linked) + escape(path.removeprefix(linked))
    formulas = marked_words(*map(escape, effect.formulas)) if effect.formulas else ()
    sides = zip(("del", "ins"), effect.values or (), strict=False)
    shift = " → ".join(tag(name, escape(stage.say(text))) for name, text in sides if text)
    remark = tag("strong", stage.say(effect.remark), "rw-failed") if effect.remark else ""
    return "<br>".join([what, *formulas]), " ".join(filter(None, (stage.say(effect.change), shift, remark)))
