"""A formula as a player would write it. Brackets are added wherever words could be read in two ways."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial, reduce
from typing import NamedTuple

from regelwerk.document import tree
from regelwerk.expression import syntax
from regelwerk.expression.syntax.parser import AND, ATOM, BINDING, CHOICE, COMPARISON, NOT, OR, POWER, RANGE, SUM
from regelwerk.messages import N_, _, translated

_CLAUSE = -1
"""Binds least of all: a value with words after a comma, such as `x, abgerundet`."""
_SIGNS = {"-": "−", "*": "×", "/": "÷", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SMALL_WORDS = frozenset(
    "ab am an auf aus bei beim bis das dem den der des die durch ein eine für fuer gegen im in ins ist je mit nach "  # noqa: SIM905
    "nicht oder ohne pro sich über ueber um und unter vom von vor zu zum zur".split()
)
_AUXILIARIES = ("darf", "kann", "muss", "soll", "wird")
"""After these, a name ends in a verb."""
_WORDS = {
    "and": N_("{a} and {b}"),
    "or": N_("{a} or {b}"),
    "not": N_("not {a}"),
    "in": N_("{a} is in {b}"),
    "not in": N_("{a} is not in {b}"),
    "one of": N_("{a} is {b} or {c}"),
    "none of": N_("{a} is neither {b} nor {c}"),
    "nor": N_("{a} nor {b}"),
    "..": N_("{a} to {b}"),
    "^": N_("{a} to the power of {b}"),
    "true": N_("yes"),
    "false": N_("no"),
    "die": N_("{a}d{b}"),
    "exploding": N_("{a} (exploding)"),
    "text": N_("“{a}”"),
    "choice": N_("{a} if {b}; otherwise {c}"),
    "holds": N_("{a} holds if {b}"),
    "field": N_("{a} of {b}"),
    "for": N_("{a} for each {b} in {c}"),
    "by": N_("{a}, ordered by {b}"),
    "kh": N_("the highest {b} of {a}"),
    "kl": N_("the lowest {b} of {a}"),
    "dh": N_("{a} without the highest {b}"),
    "dl": N_("{a} without the lowest {b}"),
    "where": N_("{a} where {b}"),
    "at least": N_("{a}, at least {b}"),
    "at most": N_("{a}, at most {b}"),
}
_CLAUSES = {
    ("floor", 1): N_("{a}, rounded down"),
    ("ceil", 1): N_("{a}, rounded up"),
    ("round", 1): N_("{a}, rounded"),
    ("round", 2): N_("{a}, rounded to {b} places"),
    ("highest", 2): N_("the highest {b} of {a}"),
    ("lowest", 2): N_("the lowest {b} of {a}"),
    ("reroll", 2): N_("{a}, rerolled on {b}"),
    ("dice", 2): N_("{a} dice with the sides {b}"),
    ("count", 2): N_("the number of {b} in {a}"),
    ("numbers", 2): N_("the numbers after {b} in {a}"),
    ("position", 2): N_("the position of {b} in {a}"),
}
_FUNCTIONS = {
    "max": N_("highest({a})"),
    "highest": N_("highest({a})"),
    "min": N_("lowest({a})"),
    "lowest": N_("lowest({a})"),
    "abs": N_("absolute value({a})"),
    "sum": N_("sum({a})"),
    "len": N_("number({a})"),
    "count": N_("number({a})"),
    "any": N_("at least once({a})"),
    "all": N_("always({a})"),
    "sort": N_("ascending({a})"),
    "reverse": N_("reversed({a})"),
    "first": N_("first({a})"),
    "last": N_("last({a})"),
    "has": N_("present({a})"),
    "numbers": N_("numbers({a})"),
    "bracket": N_("in brackets({a})"),
    "chance": N_("chance({a})"),
    "mean": N_("average({a})"),
    "rolled": N_("rolled({a})"),
}
_AFTERTHOUGHTS = ("floor", "ceil", "round", "reroll")
"""The clauses that follow their first argument after a comma."""


class _Phrase(NamedTuple):
    text: str
    binding: int


def word_formula(formula: syntax.Formula, language: str, abbreviations: Iterable[str] = ()) -> tuple[tree.Inline, ...]:
    return (tree.Text(_Writer(language, abbreviations).phrase(formula.root).text),)


def word_rule(rule: syntax.Rule, language: str, abbreviations: Iterable[str] = ()) -> tuple[tree.Inline, ...]:
    """A rule that could not be read is shown as it was typed. Its comment is left to the caller."""
    if rule.name is None or rule.formula is None:
        return (tree.Code(" ".join(rule.source.text[rule.span.start : rule.span.end].split())),)
    writer = _Writer(language, abbreviations)
    head = writer.name(rule.name.spelling)
    if rule.parameters:
        head += f"({writer.listed(rule.parameters)})"
    body = writer.phrase(rule.formula.root)
    is_condition = body.binding in (OR, AND, NOT, COMPARISON)
    text = writer.word("holds", head, body.text) if is_condition else f"{head} = {body.text}"
    return (tree.Text(text[0].upper() + text[1:] if len(rule.name.spelling) > 1 else text),)


def word_name(name: str, language: str, abbreviations: Iterable[str] = ()) -> str:
    """`ip_je_meter` gives `IP je Meter`."""
    return _Writer(language, abbreviations).name(name)


class _Writer:
    def __init__(self, language: str, abbreviations: Iterable[str]) -> None:
        self.language, self.is_english = language, language != "de"
        self.abbreviations = {short.casefold(): short.upper() if short.islower() else short for short in abbreviations}

    def filled(self, template: str, *parts: object) -> str:
        return translated(_(template, **dict(zip("abc", parts, strict=False))), self.language)

    def word(self, key: str, *parts: object) -> str:
        return self.filled(_WORDS[key], *parts)

    def infix(self, left: str, operator: str, right: str) -> str:
        if operator in _WORDS:
            return self.word(operator, left, right)
        return f"{left} {_SIGNS.get(operator, operator)} {right}"

    def name(self, spelling: str) -> str:
        """German words are taken for nouns, unless the author has set capitals."""
        words = spelling.replace("_", " ").split()
        is_sentence = len(words) > 1 and words[0] in _AUXILIARIES
        lower_case = _SMALL_WORDS | ({words[-1]} if is_sentence else set())

        def worded(word: str) -> str:
            if word.casefold() in self.abbreviations:
                return self.abbreviations[word.casefold()]
            is_noun = not self.is_english and spelling.islower() and len(word) > 1 and word not in lower_case
            return word[0].upper() + word[1:] if is_noun else word

        return " ".join(map(worded, words)) or spelling

    def part(self, node: syntax.Node, weakest: int) -> str:
        text, binding = self.phrase(node)
        return text if binding >= weakest else f"({text})"

    def listed(self, nodes: Iterable[syntax.Node]) -> str:
        texts = [self.part(node, OR) for node in nodes]
        return ("; " if any("," in text for text in texts) else ", ").join(texts)

    def phrase(self, node: syntax.Node) -> _Phrase:
        match node:
            case syntax.Literal():
                return _Phrase(self.literal(node), ATOM)
            case syntax.Name():
                return _Phrase(self.name(node.spelling), ATOM)
            case syntax.Dice(choice=(word, amount)):
                return _Phrase(self.word(word, self.dice(node), amount), _CLAUSE)
            case syntax.Template():
                raise AssertionError("only procedures have templates, and they are shown as typed")
            case syntax.Dice():
                return _Phrase(self.dice(node), ATOM)
            case syntax.Unary():
                return self.unary(node)
            case syntax.Binary():
                return self.binary(node)
            case syntax.Comparison(
                operators=["in" | "not in" as sign], operands=[value, syntax.Listing() as among]
            ) if len(among.entries) > 1:
                return self.membership(value, among, negated=sign == "not in")
            case syntax.Comparison():
                text, *others = (self.part(operand, RANGE) for operand in node.operands)
                for operator, other in zip(node.operators, others, strict=True):
                    text = self.infix(text, operator, other)
                return _Phrase(text, COMPARISON)
            case syntax.Choice():
                parts = self.part(node.then, OR), self.part(node.condition, OR), self.part(node.otherwise, CHOICE)
                return _Phrase(self.word("choice", *parts), CHOICE)
            case syntax.Call():
                return self.call(node)
            case syntax.Index():
                return _Phrase(f"{self.part(node.target, ATOM)}[{self.listed(node.keys)}]", ATOM)
            case syntax.Field():
                text = self.word("field", self.name(node.name.spelling), self.part(node.target, POWER))
                return _Phrase(text, POWER)
            case syntax.Listing():
                return _Phrase(f"[{self.listed(node.entries)}]", ATOM)
            case syntax.Comprehension():
                return _Phrase(f"[{self.comprehension(node)}]", ATOM)

    def membership(self, value: syntax.Node, among: syntax.Listing, negated: bool) -> _Phrase:
        """`x in [1, 2]` reads `x ist 1 oder 2`. Beside `und` or `oder` it is put in brackets."""
        *others, last = (self.part(entry, ATOM) for entry in among.entries)
        separator = "; " if "," in "".join(others) else ", "
        listed = reduce(partial(self.word, "nor"), others) if negated else separator.join(others)
        return _Phrase(self.word("none of" if negated else "one of", self.part(value, RANGE), listed, last), OR)

    def literal(self, node: syntax.Literal) -> str:
        if isinstance(node.value, bool):
            return self.word(str(node.value).lower())
        if isinstance(node.value, str):
            return self.word("text", node.value)
        return node.spelling.replace(",", ".") if self.is_english else node.spelling.replace(".", ",")

    def dice(self, node: syntax.Dice) -> str:
        count = self.phrase(node.count).text if node.count else ""
        text = self.word(
            "die", count if count.isdigit() or not count else f"({count}) ", "F" if node.is_fate else node.sides
        )
        return self.word("exploding", text) if node.explodes else text

    def unary(self, node: syntax.Unary) -> _Phrase:
        if node.operator == "not":
            return _Phrase(self.word("not", self.part(node.operand, POWER)), NOT)
        if node.operator == "%":
            return _Phrase(self.part(node.operand, ATOM) + ("%" if self.is_english else "\u00a0%"), POWER)
        operand = self.part(node.operand, POWER)
        gap = "\u00a0" if isinstance(node.operand, syntax.Literal) and operand.isalpha() else ""
        return _Phrase(_SIGNS.get(node.operator, node.operator) + gap + operand, SUM)

    def binary(self, node: syntax.Binary) -> _Phrase:
        binding = BINDING[node.operator]
        if binding == POWER:
            base, exponent = self.part(node.left, ATOM), self.part(node.right, ATOM)
            if exponent.isdigit():
                return _Phrase(base + exponent.translate(_RAISED), POWER)
            return _Phrase(f"({self.word('^', base, exponent)})", ATOM)
        if binding in (AND, OR):
            sides = [
                self.part(side, binding if isinstance(side, syntax.Binary) and side.operator == node.operator else NOT)
                for side in (node.left, node.right)
            ]
        else:
            sides = [self.part(node.left, binding), self.part(node.right, binding + 1)]
        return _Phrase(self.infix(sides[0], node.operator, sides[1]), binding)

    def call(self, node: syntax.Call) -> _Phrase:
        key, arguments = node.name.key, node.arguments
        if key in ("max", "min") and len(arguments) == 2 and sum(map(_is_figure, arguments)) == 1:
            value, limit = sorted(arguments, key=_is_figure)
            bound = "at least" if key == "max" else "at most"
            return _Phrase(self.word(bound, self.subject(value), self.part(limit, SUM)), _CLAUSE)
        if clause := _CLAUSES.get((key, len(arguments))):
            first = self.subject(arguments[0]) if key in _AFTERTHOUGHTS else self.part(arguments[0], POWER)
            return _Phrase(self.filled(clause, first, *(self.part(other, POWER) for other in arguments[1:])), _CLAUSE)
        match key, arguments:
            case "chance" | "mean", [value, given]:
                inside = self.word("where", self.part(value, OR), self.part(given, OR))
            case _, [syntax.Comprehension() as only]:
                inside = self.comprehension(only)
            case _, [only]:
                inside = self.phrase(only).text
            case _:
                inside = self.listed(arguments)
        if key in _FUNCTIONS:
            return _Phrase(self.filled(_FUNCTIONS[key], inside), ATOM)
        return _Phrase(f"{self.name(node.name.spelling)}({inside})", ATOM)

    def subject(self, node: syntax.Node) -> str:
        """What a clause is added to. Clauses apply in the order in which they are read."""
        text, binding = self.phrase(node)
        return text if binding == _CLAUSE or binding > COMPARISON else f"({text})"

    def comprehension(self, node: syntax.Comprehension) -> str:
        parts = self.part(node.entry, OR), self.name(node.variable.spelling), self.part(node.over, RANGE)
        text = self.word("for", *parts)
        for word, part in (("where", node.condition), ("by", node.order)):
            text = self.word(word, text, self.part(part, OR)) if part else text
        return text


def _is_figure(node: syntax.Node) -> bool:
    return isinstance(node.operand if isinstance(node, syntax.Unary) else node, syntax.Literal)
