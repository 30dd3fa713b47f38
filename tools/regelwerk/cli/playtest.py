"""`playtest`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

import click

from regelwerk.blocks.bringers import naming_proposals
from regelwerk.blocks.playtest import LABEL
from regelwerk.blocks.playtest.report import histogram
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.scope import scope_for
from regelwerk.checks.results import scope_page
from regelwerk.cli import terminal
from regelwerk.cli.columns import heading, one_line
from regelwerk.cli.options import no_cache_option, open_book, with_option
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal, suggestion
from regelwerk.document.source import Location
from regelwerk.document.walk import find
from regelwerk.expression.meanings import UnknownName
from regelwerk.expression.spelling.notation import format_percent, format_value
from regelwerk.expression.values import Value, text_key
from regelwerk.messages import _, ngettext
from regelwerk.play.playtest.intervals import interval
from regelwerk.play.playtest.measures import Case, Playtest, spelt_measure
from regelwerk.play.playtest.plan import FEWEST_RUNS, names_of
from regelwerk.play.playtest.tally import Tally
from regelwerk.play.playtest.trials import DEFAULT_SEED, play_playtest
from regelwerk.play.sweep import case_text
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.overlay import with_proposals

_BAR = 30


@click.command()
@click.argument("name", required=False)
@click.option(
    "--runs", type=click.IntRange(FEWEST_RUNS), metavar="N", help="Play so many runs, whatever the block says."
)
@click.option(
    "--seed", type=click.IntRange(0), default=DEFAULT_SEED, metavar="N", help="The same number gives the same throws."
)
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="`json` is for programs.")
@no_cache_option
@with_option
def playtest(
    name: str | None, runs: int | None, seed: int, style: str, no_cache: bool, with_ids: tuple[str, ...]
) -> None:
    """Play the book's playtests, or the one with this name, and show what they measure."""
    played: list[dict[str, object]] = []
    problems: list[Diagnostic] = []
    try:
        book = open_book(with_ids, use_cache=not no_cache)
        blocks = _wanted(book, name)
    except BookError as problem:
        blocks, problems = [], [*problem.diagnostics]
    for seen, page, node in blocks:
        try:
            result = play_playtest(node.body(page.source), scope_for(seen, scope_page(seen, page)), runs, seed)
        except BookError as problem:
            problems += (
                naming_proposals(seen, problem.diagnostics, problem.name)
                if isinstance(problem, UnknownName)
                else problem.diagnostics
            )
            continue
        problems += result.warnings
        played.append(_as_json(result, page))
        if style == "text":
            terminal.echo("\n".join(_lines(result, page.source.locate(node.span), book.settings.language)))
    problems = [*dict.fromkeys(problems)]
    if style == "json":
        terminal.echo_json({"playtests": played, "diagnostics": [one.as_json() for one in problems]})
    elif not blocks and not problems:
        terminal.echo(_("This book has no `playtest` block."))
    else:
        terminal.show_diagnostics(problems)
    if any(one.severity == "error" for one in problems):
        raise click.exceptions.Exit(1)


def _wanted(book: Book, name: str | None) -> list[tuple[Book, Page, tree.Executable]]:
    """One in a proposal's own text is played with that proposal applied."""
    blocks = [(book, page, node) for page in book.pages.values() for node in _playtests_on(page)]
    for proposal in catalog_of(book).triable:
        for node in _playtests_on(proposal.page):
            blocks.append((with_proposals(book.standing, [*book.applied, proposal.id]), proposal.page, node))
    if name is None:
        return blocks
    names = [names_of(node.body(page.source)) for _book, page, node in blocks]
    if found := [block for block, its in zip(blocks, names, strict=True) if text_key(name) in map(text_key, its)]:
        return found
    hint = suggestion(name, [its[0] for its in names if its], _("For one that a proposal brings, add `--with`."))
    raise refusal(
        "playtest-unknown", Location(book.settings.rules), _("There is no playtest `{name}`.", name=name), hint
    )


def _playtests_on(page: Page) -> list[tree.Executable]:
    return (
        [node for node in find(page.document, tree.Executable) if node.kind == LABEL] if page.outline.executable else []
    )


def _as_json(result: Playtest, page: Page) -> dict[str, object]:
    def measures(case: Case) -> dict[str, object]:
        return {name: _measure_json(tally) for name, tally in case.tallies.items()}

    cases = [
        {"parameters": {name: _plain(one) for name, one in case.parameters.items()}, "measures": measures(case)}
        for case in result.cases
    ]
    found = {"name": result.name, "title": result.title, "page": page.path, "runs": result.runs, "seed": result.seed}
    return found | ({"measures": {}, "cases": cases} if result.parameters else {"measures": cases[0]["measures"]})


def _measure_json(tally: Tally) -> dict[str, object]:
    if not tally.count:
        return {"value": None, "low": None, "high": None, "count": 0}
    reach = interval(tally)
    return {"value": reach.value, "low": round(reach.low, 9), "high": round(reach.high, 9), "count": tally.count}


def _plain(value: Value) -> object:
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else float(value)
    return value if isinstance(value, bool | str) else format_value(value, "en")


def _lines(result: Playtest, place: Location, language: str) -> Iterator[str]:
    about = ", ".join(filter(None, (result.title and result.name, place.file_and_line)))
    yield heading(result.title or result.name or _("Playtest")) + click.style(f" ({one_line(about)})", dim=True)
    if result.parameters:
        runs = ngettext("{count:,} run for each case", "{count:,} runs for each case", result.runs)
    else:
        runs = ngettext("{count:,} run", "{count:,} runs", result.runs)
    yield click.style(_("{runs}, seed {seed}. In brackets: the 95% interval.", runs=runs, seed=result.seed), dim=True)
    if result.parameters:
        for name in result.measures:
            yield from ("", f"  {heading(name)}")
            yield from _rows(
                [(case_text(one.parameters, language), one.tallies[name]) for one in result.cases], language, 4
            )
    else:
        tallies = result.cases[0].tallies
        yield from ("", *_rows([*tallies.items()], language, 2, are_comparable=False))
        for name, tally in tallies.items():
            if not tally.is_share and len(tally.values) > 1:
                yield from ("", f"  {heading(name)}", *_distribution(tally, language))
    yield ""


def _rows(rows: Sequence[tuple[str, Tally]], language: str, indent: int, are_comparable: bool = True) -> list[str]:
    """A share's bar is of 100%, and a mean's of the largest among them."""
    longest = max((abs(tally.mean) for _label, tally in rows if tally.count), default=0) or 1
    cells = []
    for label, tally in rows:
        value, reach = spelt_measure(tally, language)
        length = abs(tally.mean) / (1 if tally.is_share else longest) if tally.count else Fraction(0)
        bar = _bar(length, "·" if tally.is_share else "") if tally.is_share or are_comparable else ""
        cells.append((label, value, f"({reach})" if reach != "–" else "", bar))
    return _aligned(cells, indent)


def _distribution(tally: Tally, language: str) -> list[str]:
    columns = histogram(tally)
    longest = max(share for _place, share in columns)
    rows = [
        (format_value(one, language), format_percent(share, language), _bar(share / longest)) for one, share in columns
    ]
    return _aligned(rows, 4)


def _bar(share: Fraction, rest: str = "") -> str:
    return "█" * round(_BAR * share) + rest * (_BAR - round(_BAR * share))


def _aligned(rows: Sequence[Sequence[str]], indent: int) -> list[str]:
    """A label, numbers that end in one column, and a bar."""
    texts = [[terminal.printable(cell) for cell in row[:-1]] for row in rows]
    widths = [max(map(terminal.width, column)) for column in zip(*texts, strict=True)]
    lines = []
    for (label, *numbers), row in zip(texts, rows, strict=True):
        gap, *gaps = (" " * (width - terminal.width(one)) for one, width in zip((label, *numbers), widths, strict=True))
        line = " " * indent + "  ".join([label + gap, *map(str.__add__, gaps, numbers)])
        lines.append(f"{line}  {click.style(row[-1], fg='cyan')}" if row[-1] else line.rstrip())
    return lines
