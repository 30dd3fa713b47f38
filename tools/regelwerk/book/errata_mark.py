"""How a page that `errata` wrote is known. It quotes old and partial text, so it is neither proofread nor compared."""

from __future__ import annotations

import re

MARK = "<!-- regelwerk: errata -->"
_OWN_LINE = re.compile(rf"^{MARK}\s*$", re.MULTILINE)


def is_errata(text: str) -> bool:
    return MARK in text and bool(_OWN_LINE.search(text))
