"""Which of the many rules that a scene used are nearest to a value that came out wrong."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from regelwerk.book.definitions import Definition
from regelwerk.book.scope import Use
from regelwerk.expression import syntax
from regelwerk.play.program import Written
from regelwerk.play.statements import Change, Let


def nearest_first(uses: Sequence[Use], wrong: Collection[str]) -> tuple[Use, ...]:
    """What sets the names with these keys, then what sets the names that it reads, and so on. The others follow."""
    sources = [_sources(use.definition) for use in uses]
    found: dict[int, None] = {}
    seen, keys = set(wrong), set(wrong)
    while keys:
        setters = [at for at, one in enumerate(sources) if keys & one.keys()]
        found |= dict.fromkeys(setters)
        keys = {read for at in setters for key in keys for read in sources[at].get(key, ())} - seen
        seen |= keys
    return tuple(uses[at] for at in found | dict.fromkeys(range(len(uses))))


def _sources(definition: Definition) -> dict[str, set[str]]:
    """For each name or field that it sets, the keys of those that the value is made of."""
    if not isinstance(definition.body, Written):
        return {definition.key: set(definition.mentions)}
    found: dict[str, set[str]] = {}
    for line in definition.body.clause.statements:
        if isinstance(line, Let | Change):
            read = (_key(node) for node, _local in syntax.walk(line.value))
            found.setdefault(_key(line.name if isinstance(line, Let) else line.target), set()).update(
                filter(None, read)
            )
    return found


def _key(node: syntax.Node) -> str:
    if isinstance(node, syntax.Field | syntax.Call):
        return node.name.key
    return node.key if isinstance(node, syntax.Name) else ""
