"""What each cell is worth. Where one has two readings, as `NO` or `V` has, the rest of its column decides."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from regelwerk.book.tables.grid import Written
from regelwerk.book.tables.model import Cell
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.language import FLAGS
from regelwerk.document.source import Piece, Source
from regelwerk.document.walk import plain_text
from regelwerk.expression.spelling.notation import parse_number
from regelwerk.expression.syntax import Formula, names_in
from regelwerk.expression.syntax.numerals import DICE_SUFFIX, MINUS_SIGNS, ROMAN
from regelwerk.expression.syntax.parser import parse_formula

_DICE = re.compile(
    rf"(?P<dice>[(\d]*[WwDd](?:\d+|%|(?<=\d.)F\b)(?:[\d\s()!+×*÷/−–-]|[WwDd](?=\d)|{DICE_SUFFIX})*+)(?:(?<=\s)[^\W\d]+\.?)?"
)
_UNIT = re.compile(r"\s*[^\W\d]*\.?")
_CAPITALS = re.compile(r"[A-ZÄÖÜ]{1,3}(?:[,/ ]+[A-ZÄÖÜ]{1,3})*")
_SQUARE = re.compile(r"[A-Z][0-9]+")
_OPPOSITES = ({"ja", "nein"}, {"yes", "no"}, {"wahr", "falsch"}, {"true", "false"})


def read_column(written: Sequence[Written], language: str) -> list[Cell]:
    cells = [read_cell(cell, language) for cell in written]
    if all(cell.is_number and cell.text[-1:].isdigit() for cell in cells):
        return cells
    words = {_bare(cell) for cell in cells if isinstance(cell.value, str)}
    texts = {
        *_flags_as_text([_bare(cell) for cell in cells if isinstance(cell.value, bool)], words, language),
        *_grades_as_text({_bare(cell) for cell in cells if cell.is_number}, words),
        *_dice_as_text({_bare(cell) for cell in cells if cell.formula and not cell.written.claim}, words),
        *_dashes_as_text({cell.text for cell in cells if cell.is_empty}, words),
    }
    return [
        Cell(cell.written, cell.text) if _bare(cell) in texts and not cell.written.claim else cell for cell in cells
    ]


def _bare(cell: Cell) -> str:
    return cell.text.strip("*")


def _flags_as_text(flags: Sequence[str], words: Collection[str], language: str) -> set[str]:
    """`NO` is north-east beside `SW`, and `falsch` a trait among traits. A `manchmal` beside them changes nothing."""
    spellings = {flag.lower() for flag in flags}
    if any(pair <= spellings for pair in _OPPOSITES):
        return set()

    def is_text(flag: str) -> bool:
        if len(flag) == 2:
            is_compass_point = flag == "NO" and language == "de" and spellings == {"no"}
            return is_compass_point or any(_abbreviated_alike(flag, word) for word in words)
        return flag.lower() in ("wahr", "falsch", "true", "false") and len(words) > max(2, len(flags))

    return set(filter(is_text, set(flags)))


def _abbreviated_alike(flag: str, word: str) -> bool:
    if flag.isupper():
        return bool(_CAPITALS.fullmatch(word))
    return len(word) <= 2 and word.isalpha() and (word.islower(), word.istitle()) == (flag.islower(), flag.istitle())


def _grades_as_text(numbers: set[str], words: Collection[str]) -> set[str]:
    """`V` is a letter beside `S` and `M`, and `X` a tick where no other number stands."""
    numerals = {number.partition(" ")[0] for number in numbers}
    if not numerals <= ROMAN.keys():
        return set()
    abbreviations = sum(bool(_CAPITALS.fullmatch(word)) for word in words)
    are_letters = abbreviations and numerals <= {"I", "V", "X"}
    return numbers if numerals == {"X"} or are_letters or abbreviations > len(numerals) else set()


def _dice_as_text(dice: set[str], words: Collection[str]) -> set[str]:
    """`D4` is a square of a map beside `A1` and `C3`."""
    are_squares = all(map(_SQUARE.fullmatch, dice)) and len({word[0] for word in words if _SQUARE.fullmatch(word)}) > 1
    return dice if are_squares else set()


def _dashes_as_text(dashes: set[str], words: Collection[str]) -> set[str]:
    """`−` is a rating beside `+`."""
    return dashes - {""} if "+" in words or "++" in words else set()


def read_cell(cell: Written, language: str) -> Cell:
    if cell.claim and _UNIT.fullmatch(cell.text.removeprefix(plain_text(cell.claim.children))):
        try:
            return Cell(cell, None, parse_formula(claim_formula(cell.claim, cell.source), language))
        except BookError as problem:
            return Cell(cell, None, None, problem.diagnostics)
    text = cell.text.strip("*")
    if not text.strip(MINUS_SIGNS):
        return Cell(cell, cell.text if cell.text.strip(MINUS_SIGNS) else None)
    if (number := _number(text, language)) is not None:
        return Cell(cell, number)
    if (dice := _DICE.fullmatch(text)) and (formula := _dice_formula(dice["dice"], cell, language)):
        return Cell(cell, None, formula)
    return Cell(cell, FLAGS.get(text.lower(), cell.text))


def claim_formula(claim: tree.Claim, source: Source) -> Source:
    """In a cell, a pipe is typed as `\\|`, and the backslash is no part of the formula."""
    typed = source.excerpt(*claim.formula_span)
    if "\\|" not in typed.text:
        return typed
    return Source.joined(source.path, [Piece(claim.formula, source, claim.formula_span.start)])


_number = lru_cache(maxsize=4096)(parse_number)


def _dice_formula(dice: str, cell: Written, language: str) -> Formula | None:
    try:
        formula = parse_formula(Source.joined(cell.source.path, [Piece(dice, cell.source, cell.span.start)]), language)
    except BookError:
        return None
    return None if names_in(formula) else formula
