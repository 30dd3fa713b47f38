"""A played scene in words, for screen readers and for the control that steps through it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from regelwerk.expression.spelling.notation import format_value
from regelwerk.figures.scales import Number
from regelwerk.messages import _, joined, pgettext, sentences, translated
from regelwerk.play.record import Account, Bar, Play, PlayedStep, Turn

KIND_WORDS: dict[str, Callable[[], str]] = {
    "action": lambda: pgettext("bar", "Action"),
    "reaction": lambda: pgettext("bar", "Reaction"),
    "section": lambda: pgettext("bar", "Section"),
    "move": lambda: pgettext("bar", "Move"),
    "wait": lambda: pgettext("bar", "Waiting"),
}


def narrate(play: Play, language: str) -> list[str]:
    """The start, then each step in up to three lines: what is done, why, and what comes of it."""
    present = _("Figures: {names}.", names=", ".join(play.figures)) if play.figures else ""
    told = [sentences(_("Start."), _standing(play.axis, play.start, language) or present)]
    before = play.start
    for number, step in enumerate(play.steps, 1):
        account = step.account() if step.account else Account(_deed(step, language))
        moved = {lane: at for lane, at in step.markers.items() if before.get(lane) != at}
        lines = [sentences(_("Step {number} of {total}.", number=number, total=len(play.steps)), _closed(account.deed))]
        if step.turn:
            lines.append(sentences(*_reasons(account, before, language)))
            lines.append(sentences(*_results(step.turn, account.deed, language), _standing(play.axis, moved, language)))
        else:
            lines.append(_("Not allowed: {reason}", reason=account.reasons[0] if account.reasons else step.refusal))
        told.append(joined("\n", filter(None, lines)))
        before = step.markers
    return [translated(one, language) for one in told]


def position(value: Number, language: str) -> str:
    return format_value(Fraction(value), language)


def lead_headings(language: str) -> tuple[str, str]:
    """Those of the columns that say who does what."""
    return translated(_("Figure"), language), translated(_("Action"), language)


def _deed(step: PlayedStep, language: str) -> str:
    cells = step.turn.cells if step.turn else {}
    return ": ".join(filter(None, map(cells.get, lead_headings(language))))


def _reasons(account: Account, before: Mapping[str, Number], language: str) -> Iterator[str]:
    """Where the game does not say why it is a figure's turn, the places on the axis are the best reason there is."""
    yield from account.causes
    yield from map(_closed, account.reasons)
    if account.deed and before and not account.reasons:
        yield _("Standing before it: {places}.", places=_places(before, language))
    if account.met:
        yield _("Conditions met: {names}.", names=", ".join(account.met))


def _results(turn: Turn, deed: str, language: str) -> Iterator[str]:
    """The bars of the figure that acts come first. Beside bars, the row's columns would say the same again."""
    for at, bar in enumerate(sorted(turn.bars, key=lambda bar: not deed.startswith(f"{bar.lane}:"))):
        is_the_deed = at == 0 and f"{deed} →".startswith(f"{bar.lane}: {bar.label} →")
        yield _times(bar, language) if is_the_deed else _stretch(bar, language)
    for heading, cell in turn.cells.items():
        if any(cell == bar.label for bar in turn.bars):
            continue
        if cell and heading in (translated(_("Remark"), language), translated(_("Outcome"), language)):
            yield _closed(cell[0].upper() + cell[1:])
        elif cell and not turn.bars and heading not in lead_headings(language):
            yield _closed(f"{heading}: {cell}")


def _times(bar: Bar, language: str) -> str:
    start, end = position(bar.start, language), position(bar.end, language)
    return _("At {start}.", start=start) if start == end else _("From {start} to {end}.", start=start, end=end)


def _closed(text: str) -> str:
    return text if not text or text.rstrip('“”"').endswith((".", "!", "?")) else f"{text}."


def _stretch(bar: Bar, language: str) -> str:
    what, start, end = bar.label or KIND_WORDS[bar.kind](), position(bar.start, language), position(bar.end, language)
    if bar.start == bar.end:
        return _("{who}: {what} at {start}.", who=bar.lane, what=what, start=start)
    return _("{who}: {what} from {start} to {end}.", who=bar.lane, what=what, start=start, end=end)


def _standing(axis: str, markers: Mapping[str, Number], language: str) -> str:
    return f"{axis}: {_places(markers, language)}." if markers else ""


def _places(markers: Mapping[str, Number], language: str) -> str:
    return ", ".join(f"{lane} {position(markers[lane], language)}" for lane in sorted(markers, key=markers.__getitem__))
