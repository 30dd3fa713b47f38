"""FAINT: action points, the pot, and conflicts with their manoeuvres."""

from regelwerk.resolvers.classic.faint.evening import Faint

__all__ = ["Faint"]
