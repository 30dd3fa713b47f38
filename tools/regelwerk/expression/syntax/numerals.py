"""Roman grades, one-character fractions and separators, as formulas, cells and prose all write them."""

from __future__ import annotations

import unicodedata
from fractions import Fraction

VULGAR = {glyph: Fraction(unicodedata.normalize("NFKC", glyph).replace("⁄", "/")) for glyph in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"}
_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
ROMAN = {"X" * (number // 10) + _ONES[number % 10]: number for number in range(1, 40)}
"""Up to XXXIX, which leaves L, C, D and M to abbreviations."""
ROMAN_OF = {number: numeral for numeral, number in ROMAN.items()}
DICE_SUFFIX = r"(?<=[0-9%!])(?i:[kd][hl]?[0-9]+|[kd][hl]|x[0-9]+)"
"""What keeps, drops or multiplies dice: `4W6kh3`, `1W10x10`."""
MINUS_SIGNS = "-−–‒‑—"


def separators(language: str) -> tuple[str, str]:
    """That of thousands, and the decimal point."""
    return (",", ".") if language == "en" else (".", ",")
