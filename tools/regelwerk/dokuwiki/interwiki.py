"""Where DokuWiki's usual interwiki shortcuts lead, for outputs that are not the wiki."""

from __future__ import annotations

from urllib.parse import quote

_WIKIPEDIAS = {"wp": "en", "wpde": "de", "wpfr": "fr", "wpes": "es", "wppl": "pl", "wpjp": "ja", "wpru": "ru"}
_SHORTCUTS = {
    **{shortcut: f"https://{language}.wikipedia.org/wiki/" for shortcut, language in _WIKIPEDIAS.items()},
    "doku": "https://www.dokuwiki.org/",
    "rfc": "https://www.rfc-editor.org/rfc/rfc",
    "google": "https://www.google.com/search?q=",
    "google.de": "https://www.google.de/search?q=",
    "tel": "tel:",
}


def url_of(target: str) -> str | None:
    """`wp>Würfel` gives Wikipedia's page. None for a shortcut that only the wiki knows."""
    shortcut, mark, name = target.partition(">")
    start = _SHORTCUTS.get(shortcut.lower())
    return start + quote(name.strip(), safe="/:#()+") if start and mark else None
