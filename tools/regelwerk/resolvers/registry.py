"""The resolvers that a scene can name: our four, and those that other packages register."""

from __future__ import annotations

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from regelwerk.document.data import Data
from regelwerk.document.diagnostics import suggestion
from regelwerk.messages import _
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
        hint = suggestion(name.text(), sorted(installed()), _("Or install the package that brings it."))
        raise name.refusal("scene-unknown-resolver", _("There is no resolver `{value}`.", value=name.value), hint)
    try:
        resolver = point.load()
    except Exception as problem:
        reason = str(problem)
    else:
        if isinstance(resolver, type) and issubclass(resolver, Resolver):
            return resolver
        reason = _("it is no subclass of Resolver")
    message = _("The resolver `{value}` cannot be loaded: {reason}.", value=point.value, reason=reason)
    raise name.refusal("scene-resolver-failed", message, _("Reinstall its package, or tell its author."))
