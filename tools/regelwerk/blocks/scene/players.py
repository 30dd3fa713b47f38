"""A `scene` block, played by the resolver that it names, or else by the book's procedures."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache, partial

from regelwerk.book.scope import Scope
from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression.values import Value
from regelwerk.messages import _
from regelwerk.play.opening import opening_keys
from regelwerk.play.parser import START
from regelwerk.play.procedures import runnable
from regelwerk.play.record import Play
from regelwerk.play.scene import play_procedures, repeated_throws
from regelwerk.play.script import Script, read_script
from regelwerk.resolvers.registry import resolver_named
from regelwerk.resolvers.runner import play_resolver

Player = Callable[[Mapping[str, Value]], Play]
"""Takes the parameters of a sweep."""
_read_once = lru_cache(maxsize=256)(read_yaml)
"""Each overlay plays the same scenes again."""


def read_scene(source: Source, scope: Scope) -> tuple[Script, Player]:
    data = _read_once(source)
    if named := [value for key, value in data.entries().items() if key.lower() == "resolver"]:
        resolver = resolver_named(named[0])
        script = read_script(data, ("resolver", *resolver.scene_keys))
        return script, partial(play_resolver, resolver, script, scope)
    if (procedures := runnable(scope)) is None:
        hint = _("Write the moves in a `procedure` block, or name a resolver with `resolver: …`.")
        raise data.refusal("yaml-missing-key", _("This page sees no procedure that could play this scene."), hint)
    program = procedures.machine.program
    script = read_script(data, [*opening_keys(program), *repeated_throws(data, program.rolls(START))])
    return script, partial(play_procedures, procedures, script, scope)
