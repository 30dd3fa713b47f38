"""What regelwerk's templates say, in the book's language. They find it in `config.extra.regelwerk`."""

from __future__ import annotations

from regelwerk.messages import _, translated
from regelwerk.site.staged_page import inert


def template_words(language: str) -> dict[str, str]:
    words = {
        "close": _("Close the search"),
        "loading": _("Loading the search …"),
        "failed": _("The search could not be loaded. Check your connection, and open it again."),
        "not_found": _("There is no such page"),
        "perhaps_moved": _("Perhaps it was renamed or moved, or the address has a typo."),
        "to_start": _("Go to the start page"),
        "search_for_it": _("Search for it"),
    }
    return {key: inert(translated(message, language)) for key, message in words.items()}
