"""What the search in the reader's browser must know of a book, beside the index that the engine writes."""

from __future__ import annotations

import json
import re
from pathlib import Path

from regelwerk.site.staged_site import Site

BOOK_SCRIPT = "assets/regelwerk/search/book.js"
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_EXCERPT_CHARACTERS = 200
"""How much of a section's text MkDocs' own search shows, from its start."""


def book_script(site: Site, index: str) -> str:
    """`index` is where the engine writes its index. A script, since a site that is opened from disk cannot fetch."""
    book = {
        "index": index,
        "language": site.book.settings.language,
        "folders": site.folders,
        "proposals": site.proposals_folder,
    }
    return f"window.rwSearch.book = {json.dumps(book)};\n"


def spell_out_umlauts(index: Path) -> None:
    """For a theme that searches by itself, so that `groesse` finds „Größe“. The spellings stand past the excerpt."""
    written = json.loads(index.read_text("utf-8"))
    for entry in written["docs"]:
        words = dict.fromkeys(re.findall(r"\w+", f"{entry['title']} {entry['text']}".lower()))
        if spellings := [spelt for word in words if (spelt := word.translate(_SPELT_OUT)) != word]:
            entry["text"] = " ".join([entry["text"].ljust(_EXCERPT_CHARACTERS), *spellings])
    index.write_text(json.dumps(written, separators=(",", ":")), "utf-8")
