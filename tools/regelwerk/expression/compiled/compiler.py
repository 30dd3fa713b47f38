"""Formulas to Python, for those that run many times: in procedures, and over all the outcomes of their dice.

The code only has to be quick and right for values that are right. On anything else it raises, and the evaluator works
the formula out again, so results and errors are the evaluator's. The source holds no text of the book: names are
numbered slots, and all other constants are handed in beside it.

In the source, `c` is the `Linker`, `d` the depth of rule calls, `k0`… the constants, and `t0`… what is worked out.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from regelwerk.expression import syntax
from regelwerk.expression.compiled.records import slot
from regelwerk.expression.functions import FUNCTIONS
from regelwerk.expression.limits import MAX_CALL_DEPTH
from regelwerk.expression.operands import NONE

_DEEPEST = 60
_MOST_BLOCKS = 14
"""Python allows 100 levels of indent and 20 nested blocks. What lies deeper is left to the evaluator."""
_NODES_A_STEP = 8
"""Compiled code is that much quicker, so a limit of steps means about the same time for both."""
_SMALL = 2**62
_WHOLLY_EVALUATED = frozenset(("chance", "mean", "dice", "reroll", "rolled", "bracket", "numbers"))
_IGNORING_ORDER = frozenset(("sum", "count", "max", "min", "len", "any", "all", "sort", "highest", "lowest"))
_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "mod": "remainder", "^": "power"}
_SIGNS = {one: one for one in ("+", "-", "<", "<=", "==", "!=", ">=", ">")}
_ON_LISTS = {"sum": "total", "max": "largest", "min": "smallest", "count": "count", "any": "any", "all": "all"}


class Term(NamedTuple):
    code: str
    """A variable or a number."""
    kind: type | None = None
    """Its type, where that is certain."""


class Code:
    """One function while it is being written."""

    def __init__(self, parameters: str, replaced: Collection[tuple[str, int]]) -> None:
        """`replaced` holds the built-in functions, with their number of arguments, that the book has rules for."""
        self.replaced = replaced
        self.lines = [f"def run({parameters}):"]
        self.constants: list[object] = []
        self.indent, self.blocks, self.variables = 1, 0, 0

    def function(self, **further: object) -> Callable[..., Any]:
        names: dict[str, Any] = {f"k{number}": value for number, value in enumerate(self.constants)}
        names |= {"NONE": NONE, "__builtins__": _BUILTINS, **further}
        exec(_compiled("\n".join(self.lines)), names)
        function: Callable[..., Any] = names["run"]
        return function

    def line(self, text: str) -> None:
        self.lines.append(" " * self.indent + text)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        is_counted = not head.startswith(("if", "else"))
        self.line(head + ":")
        length = len(self.lines)
        self.indent, self.blocks = self.indent + 1, self.blocks + is_counted
        yield
        if len(self.lines) == length:
            self.line("pass")
        self.indent, self.blocks = self.indent - 1, self.blocks - is_counted

    def constant(self, value: object) -> str:
        self.constants.append(value)
        return f"k{len(self.constants) - 1}"

    def variable(self) -> str:
        self.variables += 1
        return f"t{self.variables}"

    def keep(self, code: str, kind: type | None = None) -> Term:
        self.line(f"{(name := self.variable())} = {code}")
        return Term(name, kind)

    def spend(self, steps: str) -> None:
        self.line(f"b = c.budget; b.left -= {steps}")
        self.line("if b.left < 0: b.spend(0)")

    def formula(self, formula: syntax.Formula, local: Mapping[str, str]) -> Term:
        """`local` gives the code that reads each of the formula's own names."""
        return _Writer(self, formula, local).value(formula.root)


def cost(*nodes: syntax.Node) -> int:
    return 1 + sum(1 for node in nodes for _ in syntax.walk(node)) // _NODES_A_STEP


def compiled(
    formula: syntax.Formula, parameters: Sequence[str], replaced: Collection[tuple[str, int]]
) -> Callable[..., Any]:
    """A function of the linker, the depth, and a value for each of these keys."""
    local = {key: f"a{number}" for number, key in enumerate(parameters)}
    code = Code(", ".join(["c", "d", *local.values()]), replaced)
    code.line(f"if d > {MAX_CALL_DEPTH}: raise RecursionError")
    code.spend(str(cost(formula.root)))
    code.line(f"return {code.formula(formula, local).code}")
    return code.function()


_BUILTINS = {one.__name__: one for one in (type, int, bool, tuple, len, abs, AttributeError, Exception, RecursionError)}


@lru_cache(maxsize=4096)
def _compiled(source: str) -> CodeType:
    return compile(source, "<rules>", "exec")


class _Writer:
    def __init__(self, code: Code, formula: syntax.Formula, local: Mapping[str, str]) -> None:
        self.code, self.formula, self.local = code, formula, local
        self.keep, self.constant, self.line = code.keep, code.constant, code.line

    def value(self, node: syntax.Node) -> Term:
        if self.code.indent > _DEEPEST or self.code.blocks > _MOST_BLOCKS:
            return self.evaluated(node)
        match node:
            case syntax.Literal(value=value):
                is_plain = type(value) in (int, bool) and abs(int(value)) < _SMALL
                return Term(repr(value) if is_plain else self.constant(value), type(value) if is_plain else None)
            case syntax.Name():
                read = self.local.get(node.key) or f"c.{slot(node.key)}"
                return Term(read) if read.isidentifier() else self.keep(read)
            case syntax.Field():
                return self.field(self.value(node.target), node.name)
            case syntax.Binary(operator="and" | "or"):
                return self.either(node)
            case syntax.Binary():
                return self.arithmetic(node.operator, self.value(node.left), self.value(node.right))
            case syntax.Unary(operator="not"):
                return self.keep(f"not {self.truth(node.operand)}", bool)
            case syntax.Unary(operator="%"):
                return self.arithmetic("/", self.value(node.operand), Term("100", int))
            case syntax.Unary():
                return self.arithmetic(node.operator, Term("0", int), self.value(node.operand))
            case syntax.Comparison():
                operands = [self.value(part) for part in node.operands]
                tests = [self.compared(*test) for test in zip(node.operators, operands, operands[1:], strict=False)]
                return tests[0] if len(tests) == 1 else self.keep(" and ".join(one.code for one in tests), bool)
            case syntax.Choice():
                return self.choice(node)
            case syntax.Call():
                return self.call(node)
            case syntax.Listing():
                return self.keep(f"c.listing({self.several(node.entries)})", tuple)
            case syntax.Comprehension():
                return self.comprehension(node, in_order=True)
            case syntax.Index():
                target = self.value(node.target)
                return self.keep(f"c.entry({target.code}, {self.keys(node, target)})")
            case syntax.Dice():
                count = self.value(node.count).code if node.count else "1"
                return self.keep(f"c.throw({self.constant(node)}, {count})")
            case syntax.Template():
                return self.keep(f"c.filled({self.constant(node)}, {self.several(node.values)})")

    def several(self, nodes: Sequence[syntax.Node]) -> str:
        return "(" + "".join([self.value(node).code + ", " for node in nodes]) + ")"

    def evaluated(self, node: syntax.Node) -> Term:
        part = syntax.Formula(node, self.formula.source)
        keys = [key for key in syntax.names_in(part) if key in self.local]
        values = "".join(self.local[key] + ", " for key in keys)
        return self.keep(f"c.evaluated({self.constant(part)}, {self.constant(keys)}, ({values}))")

    def truth(self, node: syntax.Node) -> str:
        return checked_truth(self.code, self.value(node))

    def field(self, record: Term, name: syntax.Name) -> Term:
        result = self.code.variable()
        self.line(f"try: {result} = ({record.code}).{slot(name.key)}")
        self.line(f"except AttributeError: {result} = c.field({record.code}, {self.constant(name.spelling)})")
        return Term(result)

    def either(self, node: syntax.Binary) -> Term:
        result = self.keep(self.truth(node.left), bool)
        with self.code.block(f"if {'not ' * (node.operator == 'or')}{result.code}"):
            self.line(f"{result.code} = {self.truth(node.right)}")
        return result

    def choice(self, node: syntax.Choice) -> Term:
        result, kinds = self.code.variable(), set()
        for head, branch in ((f"if {self.truth(node.condition)}", node.then), ("else", node.otherwise)):
            with self.code.block(head):
                self.line(f"{result} = {(term := self.value(branch)).code}")
                kinds.add(term.kind)
        return Term(result, kinds.pop() if len(kinds) == 1 else None)

    def on_whole_numbers(self, quick: str, slow: str, *operands: Term, kind: type | None = None) -> Term:
        """`kind` is that of both results. Otherwise the quick one is a whole number."""
        if any(one.kind not in (int, None) for one in operands):
            return self.keep(slow, kind)
        if doubts := " and ".join(f"type({one.code}) is int" for one in operands if one.kind is None):
            return self.keep(f"{quick} if {doubts} else {slow}", kind)
        return self.keep(quick, kind or int)

    def arithmetic(self, operator: str, left: Term, right: Term) -> Term:
        slow = f"c.{_ARITHMETIC.get(operator, 'numbers')}({left.code}, {right.code})"
        if operator in ("+", "-"):
            return self.on_whole_numbers(f"{left.code} {_SIGNS[operator]} {right.code}", slow, left, right)
        return self.keep(slow)

    def compared(self, operator: str, left: Term, right: Term) -> Term:
        if operator.endswith("in"):
            return self.keep(f"{'not ' * (operator != 'in')}c.contains({right.code}, {left.code})", bool)
        slow = f"c.compare({self.constant(operator)}, {left.code}, {right.code})"
        return self.on_whole_numbers(f"{left.code} {_SIGNS[operator]} {right.code}", slow, left, right, kind=bool)

    def call(self, node: syntax.Call) -> Term:
        key, given = node.name.key, len(node.arguments)
        if key not in FUNCTIONS or (key, given) in self.code.replaced:
            arguments = "".join([", " + self.argument(part) for part in node.arguments])
            return self.keep(f"c.f{slot(key)[1:]}(d + 1{arguments})")
        function = FUNCTIONS[key]
        if key in _WHOLLY_EVALUATED or not function.least <= given <= (function.most or given):
            return self.evaluated(node)
        match key, node.arguments:
            case "has", [syntax.Field() as field]:
                return self.keep(f"c.has({self.value(field.target).code}, {self.constant(field.name.spelling)})", bool)
            case "has", [syntax.Index() as index]:
                target = self.value(index.target)
                return self.keep(f"c.has_entry({target.code}, {self.keys(index, target)})", bool)
            case "has", [syntax.Call(name=syntax.Name(key="bracket"))]:
                return self.evaluated(node)
            case "has", [only]:
                value = self.keep(self.value(only).code).code
                test = f"{value} != () if type({value}) is tuple else c.is_something({value})"
                return self.keep(f"{value} is not NONE and ({test})", bool)
            case "count" | "any" | "all", [syntax.Comparison() as test]:
                each = f"c.each({self.constant(test.operators)}, {self.several(test.operands)})"
                return self.keep(f"c.{_ON_LISTS[key]}({each})")
            case "any" | "all", [syntax.Comprehension(order=None) as only]:
                return self.every(only, key == "all")
        terms = [
            self.comprehension(part, key not in _IGNORING_ORDER or place > 0 or (given > 1 and key in ("max", "min")))
            if isinstance(part, syntax.Comprehension)
            else self.value(part)
            for place, part in enumerate(node.arguments)
        ]
        return self.built_in(key, terms)

    def built_in(self, key: str, terms: Sequence[Term]) -> Term:
        slow = f"c.apply({self.constant(FUNCTIONS[key].apply)}{''.join(', ' + one.code for one in terms)})"
        match key, [one.code for one in terms]:
            case "max" | "min", [first, second]:
                quick = f"({first} if {first} {'>' if key == 'max' else '<'} {second} else {second})"
                return self.on_whole_numbers(quick, slow, *terms)
            case "abs", [only]:
                return self.on_whole_numbers(f"abs({only})", slow, *terms)
            case "floor" | "ceil" | "round", [only]:
                return self.on_whole_numbers(only, slow, *terms)
            case "len", [only]:
                return self.keep(f"len({only}) if type({only}) is tuple else {slow}")
            case "first" | "last", [only] if terms[0].kind in (tuple, None):
                quick = f"({only}[{0 if key == 'first' else -1}] if {only} else NONE)"
                return self.keep(f"{quick} if type({only}) is tuple else {slow}")
            case _, [only] if key in _ON_LISTS:
                return self.keep(f"c.{_ON_LISTS[key]}({only})")
        return self.keep(slow)

    def argument(self, node: syntax.Node) -> str:
        """A bare word may be some table's key, which only the linker knows."""
        if isinstance(node, syntax.Name) and node.key not in self.local:
            return self.keep(f"c.w{slot(node.spelling)[1:]}").code
        return self.value(node).code

    def keys(self, node: syntax.Index, target: Term) -> str:
        keys = [
            self.keep(f"c.key({self.constant(key)}, {target.code})")
            if isinstance(key, syntax.Name) and key.key not in self.local
            else self.value(key)
            for key in node.keys
        ]
        return "(" + "".join(key.code + ", " for key in keys) + ")"

    @contextmanager
    def loop(self, node: syntax.Comprehension, in_order: bool) -> Iterator[_Writer]:
        over, entry = self.value(node.over).code, self.code.variable()
        entries = self.keep(f"{over} if type({over}) is tuple else c.entries({over}, {in_order})").code
        self.code.spend(f"len({entries}) * {cost(*(part for part in syntax.parts_of(node) if part is not node.over))}")
        inner = _Writer(self.code, self.formula, {**self.local, node.variable.key: entry})
        with self.code.block(f"for {entry} in {entries}"):
            if node.condition:
                self.line(f"if not {inner.truth(node.condition)}: continue")
            yield inner

    def comprehension(self, node: syntax.Comprehension, in_order: bool) -> Term:
        found = self.keep("[]").code
        with self.loop(node, in_order) as inner:
            entry = inner.several([node.order, node.entry]) if node.order else inner.value(node.entry).code
            self.line(f"{found}.append({entry})")
        return self.keep(f"c.{'by_keys' if node.order else 'listing'}(tuple({found}))", tuple)

    def every(self, node: syntax.Comprehension, is_all: bool) -> Term:
        """It goes on to the end, as the evaluator does: a later entry may be wrong."""
        result = self.keep(str(is_all), bool)
        with self.loop(node, in_order=False) as inner:
            self.line(f"if {'not ' * is_all}{inner.truth(node.entry)}: {result.code} = {not is_all}")
        return result


def checked_truth(code: Code, term: Term) -> str:
    if term.kind is bool:
        return term.code
    return code.keep(f"{term.code} if type({term.code}) is bool else c.truth({term.code})").code
