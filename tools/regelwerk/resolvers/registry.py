"""The resolvers that a scene can name: our four, and those that other packages register."""

from __future__ import annotations

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from regelwerk.document.data import Data
from regelwerk.document.diagnostics import suggestion
from regelwerk.resolvers.base import Resolver

GROUP = "regelwerk.resolvers"
_CLASSIC = {
    name: EntryPoint(name, f"regelwerk.resolvers.classic.{target}", GROUP)
    for name, target in (
        ("timeline", "timeline:Timeline"),
        ("faint", "faint:Faint"),
        ("sturm", "sturm:Sturm"),
        ("reversed", "reversed_initiative:ReversedInitiative"),
    )
}


@cache
def installed() -> dict[str, EntryPoint]:
    return {point.name.lower(): point for point in entry_points(group=GROUP)} | _CLASSIC


def resolver_named(name: Data) -> type[Resolver]:
    if (point := installed().get(name.text().strip().lower())) is None:
        hint = suggestion(name.text(), sorted(installed()), "Or install the package that brings it.")
        raise name.refusal("scene-unknown-resolver", f"There is no resolver `{name.value}`.", hint)
    try:
        resolver = point.load()
        if not (isinstance(resolver, type) and issubclass(resolver, Resolver)):
            raise TypeError("it is no subclass of Resolver")
    except Exception as problem:
        message = f"The resolver `{point.value}` cannot be loaded: {problem}."
        raise name.refusal("scene-resolver-failed", message, "Reinstall its package, or tell its author.") from None
    return resolver
