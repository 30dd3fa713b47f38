"""Initiative without rounds: figures stand on a timeline, and each action moves them along it."""

from regelwerk.resolvers.classic.timeline.resolver import Timeline

__all__ = ["Timeline"]
