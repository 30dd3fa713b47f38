"""Game mechanisms in Python, for what procedures cannot say. A resolver holds no number: it asks the book.

The names exported here are all that a resolver in another package needs (docs/resolvers.md). They load on first use,
so that commands which play no scene never import the evaluator.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regelwerk.play.record import Bar, Turn
    from regelwerk.resolvers.base import Entry, Resolver, RuleBroken, figure_named, impossible

__all__ = ["Bar", "Entry", "Resolver", "RuleBroken", "Turn", "figure_named", "impossible"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(
        import_module("regelwerk.play.record" if name in ("Bar", "Turn") else "regelwerk.resolvers.base"), name
    )
