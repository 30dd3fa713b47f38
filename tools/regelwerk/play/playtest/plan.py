"""A `playtest` block as typed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression.values import name_key
from regelwerk.messages import _

DEFAULT_RUNS = 10_000
FEWEST_RUNS = 10
"""Below this, an interval for a mean says next to nothing."""
MAX_RUNS = 2_000_000
"""Of all cases of a sweep together."""
MAX_LINES = 100
CASES = ("läufe", "runs")
"""The names under which claims find the cases of a sweep."""

REQUIRED_KEYS = ("tactics", "until", "measures")
OPTIONAL_KEYS = ("name", "title", "sweep", "always", "runs")


@dataclass(frozen=True, slots=True)
class Plan:
    data: Data
    fields: Mapping[str, Data]
    tactics: tuple[Data, ...]
    measures: Mapping[str, Data]
    always: Mapping[str, Data]
    runs: int

    def text(self, key: str) -> str:
        return self.fields[key].text().strip() if key in self.fields else ""


def names_of(source: Source) -> list[str]:
    """Its name and its title, as far as they can be read."""
    try:
        entries = {name_key(key): value for key, value in read_yaml(source).entries().items()}
        return [entries[key].text().strip() for key in ("name", "title") if key in entries]
    except BookError:
        return []


def read_plan(data: Data, further_keys: Iterable[str]) -> Plan:
    fields = data.fields(REQUIRED_KEYS, (*OPTIONAL_KEYS, *further_keys))
    tactics, measures = fields["tactics"].items(), fields["measures"].entries()
    always = fields["always"].entries() if "always" in fields else {}
    if not tactics:
        hint = _("List the steps that the figures try, the most urgent first.")
        raise fields["tactics"].refusal("scene-missing-key", _("This playtest has no tactics."), hint)
    if not measures:
        hint = _("Write it like `{example}`.", example="measures: {sieg: Alrun.lp > 0}")
        raise fields["measures"].refusal("scene-missing-key", _("This playtest measures nothing."), hint)
    for key, entries in (("tactics", tactics), ("measures", measures), ("always", always)):
        if len(entries) > MAX_LINES:
            message = _("`{key}` has at most {limit} entries.", key=key, limit=MAX_LINES)
            raise fields[key].refusal("limit-playtest", message, _("Split it into several."))
    taken = set(map(name_key, (*CASES, *(fields["sweep"].entries() if "sweep" in fields else ()))))
    for name, place in fields["measures"].keys.items():
        if name_key(name) in taken:
            message = _("The name `{name}` is taken in this playtest.", name=name)
            raise place.refusal("name-duplicate", message, _("Choose another name."))
        taken.add(name_key(name))
    runs = fields["runs"].integer(FEWEST_RUNS) if "runs" in fields else DEFAULT_RUNS
    return Plan(data, fields, tactics, measures, always, runs)
