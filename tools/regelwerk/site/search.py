"""What the search in the reader's browser must know of a book, beside the index that the engine writes."""

from __future__ import annotations

import json

from regelwerk.site.staged_site import Site

BOOK_SCRIPT = "assets/regelwerk/search/book.js"


def book_script(site: Site, index: str) -> str:
    """`index` is where the engine writes its index. A script, since a site that is opened from disk cannot fetch."""
    book = {
        "index": index,
        "language": site.book.settings.language,
        "folders": site.folders,
        "proposals": site.proposals_folder,
    }
    return f"window.rwSearch.book = {json.dumps(book)};\n"
