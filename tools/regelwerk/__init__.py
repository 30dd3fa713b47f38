"""Keep a game's rulebook like code.

The public Python API is what `__all__` names here, and what `regelwerk.resolvers` exports. All else may change.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regelwerk.api import Book, BookError, Diagnostic, Report, load

__all__ = ["Book", "BookError", "Diagnostic", "Report", "load"]


def __getattr__(name: str) -> object:
    """Imported on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'regelwerk' has no attribute {name!r}")
    from regelwerk import api

    return getattr(api, name)
