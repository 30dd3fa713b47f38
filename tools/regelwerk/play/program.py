"""All procedures of one game, put together: which clauses a move runs, in which order, and which names they share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from regelwerk.document.source import Location, Source, Span
from regelwerk.expression.syntax import Formula, Name, Node
from regelwerk.play.parser import ANY, CARD, START
from regelwerk.play.statements import Change, Clause, Parameter

WHO, DOES, FIGURES, STEPS, THIS = "who", "does", "figures", "steps", "this"
OF_EVERY_STEP = (WHO, DOES, CARD)
OF_THE_SCENE = (FIGURES, STEPS, THIS)


@dataclass(frozen=True, eq=False)
class Written:
    """A clause where it stands in the book."""

    clause: Clause
    source: Source
    outer: frozenset[str] = frozenset()
    """For a formula of a scene, the keys of its figures and of the parameters of its sweep."""

    @cached_property
    def location(self) -> Location:
        return self.locate(self.clause.names[0].span)

    def locate(self, span: Span) -> Location:
        return self.source.locate(span)

    def holds(self, place: Location) -> bool:
        start, end = (self.source.locate(offset) for offset in (self.clause.span.start, self.clause.span.end - 1))
        return place.path == start.path and start.line <= place.line <= end.line

    def formula(self, node: Node) -> Formula:
        return Formula(node, self.source)


@dataclass(frozen=True, slots=True)
class Key:
    """A parameter of a move, or one that an addition gives it."""

    parameter: Parameter
    written: Written


class Program:
    def __init__(self, clauses: Sequence[Written], cards: Mapping[str, str]) -> None:
        """The clauses are in the book's order. `cards` gives the names of the action cards, by key."""
        self.clauses, self.cards = clauses, cards
        self.figure_fields, self.state_fields = self._declared("figure"), self._declared("state")
        self.moves, self.parts = self._declared("move"), self._declared("part")
        self.timeline = next(iter(self._declared("timeline").values()), None)
        self._additions: defaultdict[str, list[Written]] = defaultdict(list)
        for written in (one for one in clauses if one.clause.is_addition):
            for key in dict.fromkeys(name.key for name in written.clause.names):
                self._additions[key].append(written)
        self.reached, self.keys, self.in_order = cache(self._reached), cache(self._keys), cache(self._in_order)
        self.rolls = cache(self._rolls)

    def _declared(self, word: str) -> dict[str, Written]:
        found: dict[str, Written] = {}
        for written in (one for one in self.clauses if one.clause.word == word):
            found.setdefault(written.clause.key, written)
        return found

    @cached_property
    def steps(self) -> dict[str, str]:
        """What a step can do, by key."""
        moves = {key: one.clause.names[0].spelling for key, one in self.moves.items() if key not in (CARD, START)}
        return moves | (dict(self.cards) if CARD in self.moves else {})

    def body(self, key: str) -> Written | None:
        return self.moves.get(key) or self.parts.get(key) or (self.moves.get(CARD) if key in self.cards else None)

    def additions(self, key: str) -> list[Written]:
        own = self._additions.get(key, [])
        if key not in self.cards or key in self.moves or key in self.parts:
            return own
        both = {*own, *self._additions.get(CARD, ())}
        return [written for written in self.clauses if written in both]

    def _reached(self, key: str, is_step: bool) -> tuple[Written, ...]:
        """The clauses that share the names of this move: its body first."""
        found: dict[Written, None] = {}
        pending, seen = [key, *([ANY] if is_step and key != START else [])], set()
        while pending:
            if (target := pending.pop(0)) not in seen:
                seen.add(target)
                new = [one for one in (self.body(target), *self.additions(target)) if one]
                found |= dict.fromkeys(new)
                pending += [do.name.key for one in new for do in one.clause.done if do.name.key in self.parts]
        return tuple(found)

    def _keys(self, key: str, is_step: bool) -> dict[str, Key]:
        found: dict[str, Key] = {}
        for written in self.reached(key, is_step):
            for parameter in written.clause.parameters:
                found.setdefault(parameter.name.key, Key(parameter, written))
        return found

    def _rolls(self, key: str) -> dict[str, Name]:
        """Those that a step may throw, in the moves that it does too."""
        found: dict[str, Name] = {}
        pending, seen = [(key, True)], {key}
        while pending:
            for clause in (written.clause for written in self.reached(*pending.pop())):
                found |= {name.key: name for name in clause.rolls}
                new = {do.name.key for do in clause.done if do.name.key not in self.parts} - seen
                pending += [(other, False) for other in sorted(new)]
                seen |= new
        return found

    @cached_property
    def step_names(self) -> dict[str, str]:
        """Of all moves, by key."""
        bound = {key: name.spelling for one in reversed(self.clauses) for key, name in one.clause.bound.items()}
        return {key: key for key in OF_EVERY_STEP} | bound

    def names_seen_by(self, written: Written) -> frozenset[str]:
        """The step's names. A clause that no move reaches is given the benefit of the doubt."""
        if written.clause.word in ("figure", "state", "timeline", "scene"):
            return frozenset([WHO] if written.clause.word == "timeline" else written.clause.bound)
        return self._seen.get(written) or frozenset(self.step_names)

    @cached_property
    def _seen(self) -> dict[Written, frozenset[str]]:
        seen: dict[Written, frozenset[str]] = {}
        for family in self._families():
            names = frozenset(OF_EVERY_STEP).union(*(one.clause.bound for one in family))
            seen |= {written: names | seen[written] if written in seen else names for written in family}
        return seen

    def _families(self) -> Iterable[Iterable[Written]]:
        """All cards that have no move of their own are one family."""
        yield from (self.reached(key, True) for key in self.moves if key != CARD)
        special = [key for key in self.cards if key in self._additions and key not in self.moves]
        yield {written for key in (CARD, *special) for written in self.reached(key, True)}

    def moves_reaching(self, written: Written) -> list[str]:
        special = (key for key in self.cards if key in self._additions)
        return [key for key in dict.fromkeys((*self.moves, *special)) if written in self.reached(key, True)]

    def _in_order(self, word: str) -> dict[str, Written]:
        """The fields, each after those that its first value uses. Those in a circle are left out."""
        left = dict(self.figure_fields if word == "figure" else self.state_fields)
        found: dict[str, Written] = {}
        while ready := {key: one for key, one in left.items() if one.clause.read.isdisjoint(left)}:
            found |= ready
            left = {key: one for key, one in left.items() if key not in ready}
        return found

    @cached_property
    def asked_for(self) -> frozenset[str]:
        return frozenset().union(*(one.clause.asked_for for one in self.clauses))

    @cached_property
    def figure_keys(self) -> frozenset[str]:
        """The step's names of which a figure's field is changed, or of which only figures' fields are read."""
        fields: defaultdict[str, set[str]] = defaultdict(set)
        found = set()
        for clause in (one.clause for one in self.clauses):
            changed = [one.target for one in clause.statements if isinstance(one, Change)]
            for node in clause.fields:
                if isinstance(node.target, Name) and node.target.key not in clause.loops:
                    fields[node.target.key].add(node.name.key)
                    found |= {node.target.key} if node in changed and node.name.key not in self.step_names else set()
        found |= {key for key, read in fields.items() if read <= self.figure_fields.keys()}
        return frozenset(found & self.step_names.keys())

    @cached_property
    def figure_lists(self) -> frozenset[str]:
        """The lists of whose entries only figures' fields are read."""
        fields: defaultdict[str, set[str]] = defaultdict(set)
        for clause in (one.clause for one in self.clauses):
            for node in clause.fields:
                if isinstance(node.target, Name) and len(lists := clause.loops.get(node.target.key, ())) == 1:
                    fields[min(lists)].add(node.name.key)
        return frozenset(key for key, read in fields.items() if read <= self.figure_fields.keys() - {"name"} and key)

    def heeds(self, move: str, key: str, ran: Collection[Written]) -> bool:
        """Whether a key can have made a difference to a step in which these clauses ran."""
        return any(key in one.clause.bound or key in one.clause.read for one in ran) or any(
            key in one.clause.in_head for one in self.reached(move, True)
        )

    def mentions(self, key: str) -> bool:
        return any(key in written.clause.read for written in self.clauses)
