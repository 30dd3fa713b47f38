"""Working out a formula."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.expression import arithmetic, pools, syntax
from regelwerk.expression.dice import Contest, Derived, Random, Step, die_of
from regelwerk.expression.field_parts import Part, WrittenRow, no_field, numbers_after
from regelwerk.expression.functions import ROLLING, is_something
from regelwerk.expression.limits import MAX_CALL_DEPTH, Budget, Mistake, Undecided
from regelwerk.expression.meanings import Defined, Names, callee, is_bare_key, is_bare_word, unknown_name
from regelwerk.expression.operands import NONE, NUMBERS, Lookup, Operand, Record, summed, truth, typed, wrong_kind
from regelwerk.expression.spelling import templates
from regelwerk.expression.values import name_key
from regelwerk.messages import N_, _

_UNARY: Mapping[str, Callable[[Operand], Operand]] = {
    "-": arithmetic.negate,
    "+": partial(arithmetic.add, 0),
    "%": lambda value: arithmetic.divide(value, 100),
    "not": lambda value: not truth(value),
}
_BINARY = {
    "+": arithmetic.add,
    "-": arithmetic.subtract,
    "*": arithmetic.multiply,
    "/": arithmetic.divide,
    "mod": arithmetic.remainder,
    "^": arithmetic.power,
}


@dataclass(frozen=True, slots=True)
class Frame:
    """One formula with the values of its parameters, and the calls that led to it."""

    formula: syntax.Formula
    names: Names
    local: Mapping[str, Operand]
    rule: Defined | None = None
    arguments: tuple[Operand, ...] = ()
    caller: Frame | None = None
    depth: int = 0

    def calls(self) -> Iterator[Frame]:
        """From this call outwards."""
        frame: Frame | None = self
        while frame and frame.rule:
            yield frame
            frame = frame.caller

    def __str__(self) -> str:
        name = self.rule.name if self.rule else ""
        return f"{name}({', '.join(map(typed, self.arguments))})" if self.arguments else name

    def blame(self, node: syntax.Node, mistake: Mistake) -> BookError:
        if self.arguments and not mistake.code.startswith("limit"):
            mistake.message += "\n" + _("It happens in `{call}`.", call=str(self))
        return mistake.at(self.formula.locate(node))


class Evaluator:
    """Serves one evaluation: within it, a name that holds dice is one roll."""

    def __init__(self, language: str, constants: dict[Defined, Operand], budget: Budget) -> None:
        self.language, self.budget = language, budget
        self.constants = constants
        """The rules without parameters that came out as plain values. They may outlive the evaluation."""
        self.rolls: dict[Defined, Random] = {}
        self.answers: dict[tuple[object, ...], tuple[Operand, Sequence[Operand]]] = {}
        """Calls and comparisons that need not be repeated, with the operands whose ids are in the key."""
        self.origins: dict[Random, syntax.Formula] = {}
        """The innermost formula that gave each random value."""
        self.throws = 0
        """Counts what has thrown dice or may yet do so. A call that leaves it alone gives the same value each time."""

    def forget(self) -> None:
        """Figures change, so an answer about one holds only for one evaluation."""
        self.answers.clear()
        self.origins.clear()

    def weighed(
        self, nodes: Sequence[syntax.Node], frame: Frame, values: Sequence[Operand], weigh: Callable[..., Operand]
    ) -> Operand:
        """`weigh(*values)`, where the nodes gave the values."""
        return weigh(*values)

    def value(self, node: syntax.Node, frame: Frame) -> Operand:
        try:
            self.budget.spend()
            if type(node) is syntax.Literal:
                return node.value
            if type(node) is syntax.Name:
                return frame.local[node.key] if node.key in frame.local else self.named(node, frame)
            self.budget.spend(2)
            return self.compound(node, frame, Step(self.budget, partial(frame.blame, node)))
        except Mistake as mistake:
            if isinstance(mistake, Undecided) and self.throws:
                raise  # a matter of one cut-off face, unless it gets all the way out
            raise frame.blame(node, mistake) from None

    def compound(self, node: syntax.Node, frame: Frame, step: Step) -> Operand:
        match node:
            case syntax.Binary():
                return self.binary(node, frame, step)
            case syntax.Call():
                return self.call(node, frame, step)
            case syntax.Comparison():
                return self.comparison(node.operators, [self.value(part, frame) for part in node.operands], step)
            case syntax.Choice():
                return self.choose(
                    node.condition, frame, lambda met: self.value(node.then if met else node.otherwise, frame)
                )
            case syntax.Unary():
                return step.lift(_UNARY[node.operator], self.value(node.operand, frame))
            case syntax.Dice():
                self.throws += 1
                die = die_of(node, "W" if self.language == "de" else "d")
                pool = step.lift(step.throw, self.value(node.count, frame) if node.count else 1, die)
                return pools.keep_or_drop(step, pool, *node.choice) if node.choice else pool
            case syntax.Template():
                values = [self.value(part, frame) for part in node.values]
                return step.lift(lambda *known: templates.filled(node, known, self.language, self.budget), *values)
            case syntax.Listing():
                return step.list_of([self.value(entry, frame) for entry in node.entries])
            case syntax.Comprehension():
                return self.comprehension(node, frame, step)
            case syntax.Index():
                return self.index(node, frame, step)
            case syntax.Field():
                at_name = Step(self.budget, partial(frame.blame, node.name))
                return self.later(at_name, self.field, self.value(node.target, frame), node.name.spelling, frame)
        raise AssertionError(node)

    def later(self, step: Step, function: Callable[..., Operand], *operands: Operand) -> Operand:
        """Like `lift`, for a function that runs further formulas."""
        self.throws += any(isinstance(operand, Random) for operand in operands)
        try:
            return step.lift(function, *operands)
        except Undecided:
            raise
        except Mistake as mistake:
            raise step.blame(mistake) from None

    def choose(self, condition: syntax.Node, frame: Frame, branch: Callable[[bool], Operand]) -> Operand:
        """A branch is worked out only if it can be taken."""
        step = Step(self.budget, partial(frame.blame, condition))
        return self.later(step, lambda met: branch(truth(met)), self.value(condition, frame))

    def named(self, name: syntax.Name, frame: Frame) -> Operand:
        meaning = frame.names.meaning(name.key)
        if meaning is None and name.key == NONE.value:
            return NONE
        if meaning is None:
            raise unknown_name(name.spelling, frame.formula.locate(name), frame.names, frame.local)
        return self.constant(meaning, frame) if isinstance(meaning, Defined) else meaning

    def constant(self, rule: Defined, frame: Frame) -> Operand:
        if rule in self.constants:
            return self.constants[rule]
        rule.check_arguments(0)
        if rule in self.rolls:
            self.enter(rule, (), frame)
            return self.rolls[rule]
        value = self.apply(rule, (), frame)
        (self.rolls if isinstance(value, Random) else self.constants)[rule] = value
        return value

    def call(self, node: syntax.Call, frame: Frame, step: Step) -> Operand:
        function = callee(node, frame.formula, frame.names)
        if isinstance(function, Defined):
            return self.apply(function, tuple([self.argument(part, frame) for part in node.arguments]), frame)
        self.throws += node.name.key in ROLLING
        match node.name.key, node.arguments:
            case "count" | "any" | "all", [syntax.Comparison() as test]:
                operands = [self.value(part, frame) for part in test.operands]
                return function.apply(step, self.each_compared(test.operators, operands, step))
            case "has", [syntax.Field(target=target, name=name)]:
                return self.later(step, self.has, self.value(target, frame), (name.spelling,), frame)
            case "has", [syntax.Index() as index]:
                holder = self.value(index.target, frame)
                keys = step.list_of([summed(self.key(key, holder, frame)) for key in index.keys])
                return self.later(step, self.has, holder, keys, frame)
            case "has", [only] if inside := _in_bracket(only, frame):
                return self.part(inside, "bracket", lambda row, name: self.has(row, (name,), frame), frame, step)
            case "bracket", [field]:
                return self.part(field, "bracket", partial(self.field, frame=frame), frame, step)
            case "numbers", [field, *word]:
                inside, read = _in_bracket(field, frame), partial(self.field, frame=frame)
                text = self.part(inside or field, "bracket text" if inside else "text", read, frame, step)
                return numbers_after(step, text, self.value(word[0], frame) if word else "", self.language)
        values = [self.value(part, frame) for part in node.arguments]
        if node.name.key in ("chance", "mean") and any(isinstance(value, Random) for value in values):
            return self.weighed(node.arguments, frame, values, partial(function.apply, step))
        return function.apply(step, *values)

    def part(self, node: syntax.Node, part: Part, read: Callable[..., Operand], frame: Frame, step: Step) -> Operand:
        """`read(row, name)` for the field that the node names, where the row's values are that part of its fields."""

        def of(row: Operand) -> Operand:
            if not isinstance(row, WrittenRow):
                return self.value(node, frame) if part == "text" else no_field()
            if isinstance(node, syntax.Index):
                return self.later(step, read, row.seen(part), self.key(node.keys[0], row, frame))
            return read(row.seen(part), node.name.spelling if isinstance(node, syntax.Field) else "")

        is_field = isinstance(node, syntax.Field | syntax.Index)
        return self.later(step, of, self.value(syntax.parts_of(node)[0], frame) if is_field else NONE)

    def has(self, holder: Operand, keys: Sequence[Operand], frame: Frame) -> bool:
        """Whether a field, a row or an entry is there, and holds something."""
        if isinstance(holder, Lookup):
            return holder.has_row(keys)
        if isinstance(holder, Record) and len(keys) == 1:
            name = keys[0].label if isinstance(keys[0], Record) else str(keys[0])
            return holder.has(name) and is_something(self.field(holder, name, frame))
        if type(holder) is tuple and len(keys) == 1 and type(place := keys[0]) is int:
            return 1 <= abs(place) <= len(holder) and is_something(holder[place - (place > 0)])
        if holder is not NONE:
            raise wrong_kind(holder, _("a table's row or other named values"))
        return False

    def argument(self, node: syntax.Node, frame: Frame) -> Operand:
        if isinstance(node, syntax.Name) and is_bare_word(node, frame.names, frame.local):
            return node.spelling
        return self.value(node, frame)

    def apply(self, rule: Defined, arguments: tuple[Operand, ...], caller: Frame) -> Operand:
        key = (rule, *map(_identity, arguments))
        if key in self.answers:
            return self.answers[key][0]
        throws = self.throws
        value = self.value(rule.formula.root, self.enter(rule, arguments, caller))
        if isinstance(value, Random):
            self.origins.setdefault(value, rule.formula)
        if throws == self.throws:
            self.answers[key] = value, arguments
        return value

    def enter(self, rule: Defined, arguments: tuple[Operand, ...], caller: Frame) -> Frame:
        local = {parameter.key: argument for parameter, argument in zip(rule.parameters, arguments, strict=True)}
        frame = Frame(rule.formula, rule.names, local, rule, arguments, caller, caller.depth + 1)
        self.budget.spend(3)
        if not arguments or frame.depth > MAX_CALL_DEPTH:
            self.budget.spend(frame.depth >> 3)
            _refuse_circle(frame)
        if frame.depth > MAX_CALL_DEPTH:
            message = _(
                "Rules call each other more than {limit} levels deep here, ending in `{call}`.",
                limit=MAX_CALL_DEPTH,
                call=str(frame),
            )
            raise Mistake("limit-recursion", message, _(_END_IT))
        return frame

    def binary(self, node: syntax.Binary, frame: Frame, step: Step) -> Operand:
        if node.operator in ("and", "or"):
            decisive = node.operator == "or"
            return self.choose(
                node.left, frame, lambda met: met if met == decisive else self.choose(node.right, frame, bool)
            )
        left, right = self.value(node.left, frame), self.value(node.right, frame)
        value = step.lift(_BINARY.get(node.operator) or partial(pools.numbers_from, step), left, right)
        if type(value) is Derived and node.operator in ("+", "-") and type(right) in NUMBERS:
            value.shift = right if node.operator == "+" else -right
        return value

    def comparison(self, operators: Sequence[str], operands: Sequence[Operand], step: Step) -> Operand:
        tests = [self.compared(*test, step) for test in zip(operators, operands, operands[1:], strict=False)]
        return tests[0] if len(tests) == 1 else step.fold(lambda first, second: first and second, tests)

    def compared(self, operator: str, left: Operand, right: Operand, step: Step) -> Operand:
        if operator.endswith("in"):
            found = pools.contains(step, right, left)
            return found if operator == "in" else step.lift(_UNARY["not"], found)
        relate = partial(arithmetic.relate, budget=self.budget)
        if not (isinstance(left, Random) and isinstance(right, Random)):
            return step.lift(lambda a, b: arithmetic.holds(operator, relate(a, b)), left, right)
        key = (Contest, id(left), id(right))
        if key not in self.answers:
            self.answers[key] = Contest(relate, (step.single(left), step.single(right)), step.blame), (left, right)
        return step.lift(arithmetic.holds, operator, self.answers[key][0])

    def each_compared(self, operators: Sequence[str], operands: Sequence[Operand], step: Step) -> Operand:
        """In `count(wurf >= 5)`, each die is compared, and not their sum. Likewise in `count(2 <= wurf <= 4)`."""
        place = int(len(operands) > 2 or (type(operands[0]) in NUMBERS and not operators[0].endswith("in")))

        def for_each(*others: Operand) -> Operand:
            def tested(entry: Operand) -> Operand:
                return step.list_of([self.comparison(operators, [*others[:place], entry, *others[place:]], step)])

            return pools.select(step, operands[place], tested, in_order=False)

        return step.lift(for_each, *operands[:place], *operands[place + 1 :])

    def comprehension(self, node: syntax.Comprehension, frame: Frame, step: Step) -> Operand:
        def chosen(entry: Operand) -> Operand:
            self.budget.spend(3 + (len(frame.local) >> 4))
            inner = replace(frame, local={**frame.local, node.variable.key: entry})
            if node.condition is None:
                return step.list_of([self.value(wanted, inner)])
            return self.choose(
                node.condition, inner, lambda met: step.list_of([self.value(wanted, inner)] if met else [])
            )

        wanted = syntax.Listing((node.order, node.entry), node.span) if node.order else node.entry
        over = self.value(node.over, frame)
        self.throws += isinstance(over, Random)
        entries = pools.select(step, over, chosen, in_order=True)
        return pools.by_keys(step, entries) if node.order else entries

    def index(self, node: syntax.Index, frame: Frame, step: Step) -> Operand:
        def picked(target: Operand) -> Operand:
            return self.picked(target, [self.key(key, target, frame) for key in node.keys], frame, step)

        target = self.value(node.target, frame)
        self.throws += type(target) is Derived
        return step.within(picked, target)

    def picked(self, target: Operand, keys: Sequence[Operand], frame: Frame, step: Step) -> Operand:
        if isinstance(target, Lookup):
            return step.lift(lambda *found: target.row(found), *keys)
        if len(keys) > 1:
            raise Mistake("formula-wrong-arguments", _("Only a table takes several keys."), _("Write `x[a][b]`."))
        if isinstance(target, Record):
            return self.later(step, self.field, target, keys[0], frame)
        return step.lift(lambda place: pools.entry_at(step, target, place), keys[0])

    def key(self, node: syntax.Node, target: Operand, frame: Frame) -> Operand:
        if not isinstance(node, syntax.Name) or node.key in frame.local or not isinstance(target, Lookup | Record):
            return self.value(node, frame)
        if isinstance(target, Record):
            is_field = node.key in map(name_key, target.names()) or frame.names.meaning(node.key) is None
            return node.spelling if is_field else self.value(node, frame)
        if is_bare_key(node, target, frame.local):
            return node.spelling
        if frame.names.meaning(node.key) is None:
            others = [*target.words(node.spelling), *frame.local]
            raise unknown_name(node.spelling, frame.formula.locate(node), frame.names, others)
        return self.value(node, frame)

    def field(self, record: Operand, name: Operand, frame: Frame) -> Operand:
        if not isinstance(record, Record):
            raise wrong_kind(record, _("a table's row or other named values"))
        if isinstance(name, Record) and name.label:
            name = name.label
        if not isinstance(name, str) and type(name) not in NUMBERS:
            raise wrong_kind(name, _("the name of a column"))
        value = record.field(str(name))
        return self.apply(value, (), frame) if isinstance(value, Defined) else value


_END_IT = N_("Give it a case that ends, as in `0 if n <= 0 else …`. For ties that are rolled again, use `reroll`.")


def _in_bracket(node: syntax.Node, frame: Frame) -> syntax.Node | None:
    """The `x` of `bracket(x)`, unless the book has a rule of that name."""
    if isinstance(node, syntax.Call) and node.name.key == "bracket":
        return None if isinstance(callee(node, frame.formula, frame.names), Defined) else node.arguments[0]
    return None


def _identity(value: Operand) -> object:
    return (type(value), value) if type(value) in (*NUMBERS, bool, str) else id(value)


def _refuse_circle(frame: Frame) -> None:
    """A circle is told from its first rule in the book, so that it is one error from wherever it is entered."""
    calls = list(frame.calls())
    own = tuple(map(_identity, frame.arguments))
    for length, earlier in enumerate(calls[1:], 1):
        if earlier.rule is frame.rule and tuple(map(_identity, earlier.arguments)) == own:
            circle = calls[length:0:-1]
            start = min(range(length), key=lambda place: circle[place].formula.locate())
            told = " → ".join(map(str, circle[start:] + circle[: start + 1]))
            hint = _(_END_IT) if frame.arguments else _("Give one of these a value of its own.")
            raise refusal(
                "formula-circular",
                circle[start].formula.locate(),
                _("This goes round in a circle: {told}.", told=told),
                hint,
            )
