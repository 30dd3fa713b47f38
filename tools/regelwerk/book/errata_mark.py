"""How a page that `errata` wrote is known. It quotes old and partial text, so it is neither proofread nor compared."""

from __future__ import annotations

import re

from regelwerk.document.source import holds

MARK = "<!-- regelwerk: errata -->"
_OWN_LINE = re.compile(rf"^{MARK}\s*$", re.MULTILINE)


def is_errata(text: str) -> bool:
    return holds(text, MARK) and bool(_OWN_LINE.search(text))
