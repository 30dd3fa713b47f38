"""FAINT: action points, the pot, and conflicts with their manoeuvres."""

from regelwerk.resolvers.faint.evening import Faint

__all__ = ["Faint"]
