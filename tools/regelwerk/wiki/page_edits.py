"""One saved edit of a wiki page."""

from __future__ import annotations

import datetime
from typing import NamedTuple


class PageEdit(NamedTuple):
    old: str
    new: str
    """The whole page before and after. It is empty where there was none."""
    author: str = ""
    """A login. It is empty for a visitor, and for a file that was changed on the server."""
    summary: str = ""
    day: datetime.date | None = None
