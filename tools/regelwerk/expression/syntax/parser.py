"""Formulas and `rules` blocks to trees."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Source, Span
from regelwerk.expression import syntax
from regelwerk.expression.limits import MAX_NESTING
from regelwerk.expression.syntax import Formula, Name, Node, Rule
from regelwerk.expression.syntax.lexer import KEYWORDS, Token, number_of, tokenize
from regelwerk.expression.values import name_key
from regelwerk.messages import N_, _

CHOICE, OR, AND, NOT, COMPARISON, RANGE, SUM, PRODUCT, SIGN, POWER, ATOM = range(11)
BINDING = {
    "or": OR,
    "and": AND,
    "..": RANGE,
    "+": SUM,
    "-": SUM,
    "*": PRODUCT,
    "/": PRODUCT,
    "mod": PRODUCT,
    "^": POWER,
}
_COMPARISONS = ("<", "<=", "==", "!=", ">=", ">", "in", "not")
_DICE = re.compile(r"([0-9]*)[wd]([0-9]+|[%f])(!?)([a-z]*)([0-9]*)")
_CLOSING = {"(": ")", "[": "]"}
_MEANT = {"und": "and", "oder": "or", "wenn": "if", "falls": "if", "sonst": "else", "für": "for", "x": "×"}
_RULE_SHAPE = N_("Write `name = formula` or `name(parameter) = formula`. Indent a line that continues the one above.")


def parse_formula(source: Source, language: str = "de") -> Formula:
    try:
        return Formula(_root_of(source.text, language), source)
    except BookError:
        return _formula(source, language)  # for the error's place


@lru_cache(maxsize=1024)
def _root_of(text: str, language: str) -> Node:
    return _formula(Source("", text), language).root


def _formula(source: Source, language: str) -> Formula:
    span = Span(0, len(source.text))
    return Parser(source, span, tokenize(source, span, language)).formula()


def parse_rules(source: Source, language: str = "de") -> tuple[Rule, ...]:
    """Every rule of a block. One that cannot be read carries its problems, and leaves the others whole."""
    return tuple(_rule(source, span, language) for span in _rule_spans(source.text))


def _rule_spans(text: str) -> Iterator[Span]:
    """A rule runs on over lines that are indented further than its first, or that close its brackets."""
    rule: Span | None = None
    indent = 0
    for line in re.finditer(r"^([^\S\n]*)([^\s#](?:.*\S)?)", text, re.MULTILINE):
        if rule and (len(line[1]) > indent or line[2][0] in ")]"):
            rule = Span(rule.start, line.end())
            continue
        if rule:
            yield rule
        rule, indent = Span(*line.span(2)), len(line[1])
    if rule:
        yield rule


def _rule(source: Source, span: Span, language: str) -> Rule:
    try:
        tokens = tokenize(source, span, language)
        parser = Parser(source, span, tokens)
        name, parameters = parser.head()
        comment = " ".join(token.text.lstrip("#").strip() for token in tokens if token.kind == "comment")
        return Rule(name, parameters, parser.formula(), (), comment, span, source)
    except BookError as problem:
        word = re.compile(r"([^\W\d]\w*)\s*[(=:]").match(source.text, *span)
        known = Name(word[1], name_key(word[1]), Span(*word.span(1))) if word else None
        return Rule(known, (), None, problem.diagnostics, "", span, source)


class Parser:
    def __init__(self, source: Source, span: Span, tokens: list[Token]) -> None:
        self.source = source
        self.tokens = [token for token in tokens if token.kind != "comment"]
        end = self.tokens[-1].span.end if self.tokens else span.start
        self.tokens.append(Token("end", "", Span(end, end)))
        self.position = 0
        self.depth = 0
        self.bracketed: set[Span] = set()
        """The comprehensions that already have square brackets of their own."""

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self, *kinds: str) -> Token | None:
        if self.next.kind not in kinds:
            return None
        self.position += 1
        return self.tokens[self.position - 1]

    def since(self, start: int) -> Span:
        return Span(start, self.tokens[self.position - 1].span.end)

    def refusal(self, span: Span, message: str, hint: str) -> BookError:
        return refusal("formula-syntax", self.source.locate(span), message, hint)

    def head(self) -> tuple[Name, tuple[Name, ...]]:
        if not any(token.kind == "=" for token in self.tokens):
            raise self.refusal(self.next.span, _("This line is no rule: it has no `=`."), _(_RULE_SHAPE))
        name = self.name(N_("the name of a rule"))
        parameters: dict[str, Name] = {}
        if self.take("(") and not self.take(")"):
            while not parameters or self.take(",", ";"):
                parameter = self.name(N_("the name of a parameter"))
                if parameters.setdefault(parameter.key, parameter) is not parameter:
                    message = _("The parameter `{spelling}` stands twice.", spelling=parameter.spelling)
                    raise self.refusal(parameter.span, message, _("Rename one of them."))
            if not self.take(")"):
                raise self.refusal(self.next.span, _("Expected `,` or `)` here."), _(_RULE_SHAPE))
        if not self.take("="):
            hint = (
                _("A name is one word; join several with `_`.") if self.next.kind in ("name", "-") else _(_RULE_SHAPE)
            )
            raise self.refusal(self.next.span, _("Expected `=` here."), hint)
        return name, tuple(parameters.values())

    def name(self, expected: str) -> Name:
        token = self.next
        if self.take("name"):
            return Name(token.text, name_key(token.text), token.span)
        taken = dict.fromkeys(KEYWORDS, _("a word of the language")) | {"dice": _("a die"), "number": _("a number")}
        if token.kind in taken:
            message = _(
                "`{text}` is {kind}, so it cannot be {expected}.",
                text=token.text,
                kind=taken[token.kind],
                expected=_(expected),
            )
            raise self.refusal(token.span, message, _("Choose another name."))
        raise self.refusal(
            token.span, _("Expected {expected} here.", expected=_(expected)), _("A name starts with a letter.")
        )

    def word(self, spelling: str) -> Token | None:
        """Take a word that is one of the language only in this place."""
        return self.take("name") if self.next.text.lower() == spelling else None

    def formula(self) -> Formula:
        formula = self.leading_formula()
        if self.next.kind != "end":
            raise self.unexpected()
        return formula

    def leading_formula(self) -> Formula:
        """One that other words may follow."""
        root = self.expression()
        pending = [(root, 0)]
        while pending:  # a long sum is parsed in a loop, but is as deep as it is long
            node, depth = pending.pop()
            self.check_depth(depth, node.span)
            pending.extend((part, depth + 1) for part in reversed(syntax.parts_of(node)))
        return Formula(root, self.source)

    def check_depth(self, depth: int, span: Span) -> None:
        if depth > MAX_NESTING:
            message = _("This formula is nested more than {limit} levels deep.", limit=MAX_NESTING)
            raise refusal("limit-nesting", self.source.locate(span), message, _("Split it into several rules."))

    def expression(self, weakest: int = CHOICE) -> Node:
        """Everything up to the first operator that binds less tightly than `weakest`."""
        self.depth += 1
        self.check_depth(self.depth, self.next.span)
        start = self.next.span.start
        node = self.signed(weakest)
        while True:
            kind = self.next.kind
            if BINDING.get(kind, -1) >= weakest:
                self.position += 1
                right = self.expression(SIGN if kind == "^" else BINDING[kind] + 1)
                node = syntax.Binary(kind, node, right, self.since(start))
            elif kind in _COMPARISONS and weakest <= COMPARISON:
                node = self.comparison(node, start)
            elif kind == "if" and weakest == CHOICE:
                node = self.choice(node, start)
            else:
                self.depth -= 1
                return node

    def signed(self, weakest: int) -> Node:
        if sign := self.take("-", "+") or (weakest <= NOT and self.take("not")):
            operand = self.expression(NOT if sign.kind == "not" else SIGN)
            return syntax.Unary(sign.kind, operand, self.since(sign.span.start))
        return self.suffixed()

    def comparison(self, first: Node, start: int) -> Node:
        operators, operands = [], [first]
        while operator := self.take(*_COMPARISONS):
            if operator.kind == "not" and not self.take("in"):
                raise self.refusal(
                    operator.span, _("`not` cannot follow a value."), _("Write `!=`, `not in` or `and not`.")
                )
            operators.append("not in" if operator.kind == "not" else operator.kind)
            operands.append(self.expression(RANGE))
        return syntax.Comparison(tuple(operators), tuple(operands), self.since(start))

    def choice(self, then: Node, start: int) -> Node:
        word = self.next
        self.position += 1
        condition = self.expression(OR)
        if not self.take("else"):
            if self.next.kind not in ("end", ")", "]", ",", ";", "for"):
                raise self.unexpected()
            raise self.refusal(word.span, _("This `if` has no `else`."), _("Write `a if condition else b`."))
        return syntax.Choice(then, condition, self.expression(), self.since(start))

    def suffixed(self) -> Node:
        start = self.next.span.start
        node = self.atom()
        while token := self.take("[", ".", "%", "²", "³"):
            if token.kind == "[":
                if not (keys := self.entries(token)):
                    raise self.refusal(
                        token.span, _("These brackets are empty."), _("Put a key or a position in them.")
                    )
                node = syntax.Index(node, keys, self.since(start))
            elif token.kind == ".":
                node = syntax.Field(node, self.column(), self.since(start))
            elif token.kind == "%":
                if self.next.kind in ("number", "name", "("):
                    raise self.refusal(
                        token.span, _("`%` means per cent."), _("Write `mod` for a remainder, or add `×`.")
                    )
                node = syntax.Unary("%", node, self.since(start))
            else:
                exponent = syntax.Literal(2 if token.kind == "²" else 3, "2" if token.kind == "²" else "3", token.span)
                node = syntax.Binary("^", node, exponent, self.since(start))
        return node

    def column(self) -> Name:
        """After a dot, `W6`, `II` and `mod` are names like any other."""
        token = self.next
        if not token.text[:1].isalpha():
            return self.name(N_("the name of a column"))
        self.position += 1
        return Name(token.text, name_key(token.text), token.span)

    def atom(self) -> Node:
        if token := self.take("number"):
            return syntax.Literal(number_of(token), token.text, token.span)
        if token := self.take("text"):
            return self.text(token)
        if token := self.take("true", "false"):
            return syntax.Literal(token.kind == "true", token.text, token.span)
        if token := self.take("dice"):
            return self.dice(token, None, token.span.start)
        if token := self.take("["):
            return self.listing(token)
        if token := self.take("("):
            inner = self.expression()
            self.close(token)
            dice = self.take("dice") if self.next.text[:1].isalpha() else None
            return self.dice(dice, inner, token.span.start) if dice else inner
        if self.next.kind != "name":
            raise self.missing_value()
        name = self.name(N_("the name of a rule"))
        if token := self.take("("):
            return syntax.Call(name, self.entries(token), self.since(name.span.start))
        return name

    def text(self, token: Token) -> Node:
        return syntax.Literal(token.text[1:-1], token.text, token.span)

    def listing(self, opening: Token) -> Node:
        entries = self.entries(opening)
        span = self.since(opening.span.start)
        match entries:
            case [syntax.Comprehension() as only] if only.span not in self.bracketed:
                self.bracketed.add(span)
                return replace(only, span=span)
        return syntax.Listing(entries, span)

    def dice(self, token: Token, count: Node | None, start: int) -> Node:
        parts = _DICE.fullmatch(token.text.lower())
        assert parts
        digits, sides, explodes, word, amount = parts.groups()
        if digits:
            count = syntax.Literal(int(digits), digits, token.span)
        span = self.since(start)
        dice = syntax.Dice(count, {"%": 100, "f": 3}.get(sides) or int(sides), bool(explodes), span, sides == "f")
        if word == "x":
            return syntax.Binary("*", dice, syntax.Literal(int(amount), amount, token.span), span)
        return replace(dice, choice=({"k": "kh", "d": "dl"}.get(word, word), int(amount or 1))) if word else dice

    def entries(self, opening: Token) -> tuple[Node, ...]:
        found: list[Node] = []
        while self.next.kind not in (")", "]", "end"):
            start = self.next.span.start
            entry = self.expression()
            found.append(self.comprehension(entry, start) if self.take("for") else entry)
            if not self.take(",", ";"):
                break
        self.close(opening)
        return tuple(found)

    def comprehension(self, entry: Node, start: int) -> Node:
        variable = self.name(N_("the name of a variable"))
        if not self.take("in"):
            raise self.refusal(self.next.span, _("Expected `in` here."), _("Write `[x × 2 for x in list]`."))
        over = self.expression(OR)
        condition = self.expression(OR) if self.take("if") else None
        order = self.expression(OR) if self.word("by") else None
        return syntax.Comprehension(entry, variable, over, condition, self.since(start), order)

    def close(self, opening: Token) -> None:
        if self.take(_CLOSING[opening.kind]):
            return
        if self.next.kind in ("end", ")", "]"):
            raise self.refusal(
                opening.span,
                _("This `{mark}` is never closed.", mark=opening.kind),
                _("Add `{closing}`.", closing=_CLOSING[opening.kind]),
            )
        raise self.unexpected()

    def missing_value(self) -> BookError:
        token = self.next
        if token.kind != "end":
            hint = _("Write `a if condition else b`.") if token.kind == "if" else _("Put a number or a name before it.")
            return self.refusal(token.span, _("Expected a value here, but found `{text}`.", text=token.text), hint)
        if not self.position:
            return self.refusal(token.span, _("The formula is empty."), _("Write one, such as `2 + 3`."))
        last = self.tokens[self.position - 1]
        return self.refusal(
            last.span, _("The formula ends after `{text}`.", text=last.text), _("Add a value, or indent the next line.")
        )

    def unexpected(self) -> BookError:
        token, last = self.next, self.tokens[self.position - 1]
        if token.kind == "=":
            hint = _("Compare with `==`. A new rule starts on a line of its own, without indent.")
        elif token.kind in (")", "]"):
            hint = _("Remove it, or add the opening bracket.")
        elif token.kind in (",", ";"):
            hint = _("Put a list in square brackets, and write a decimal number without a space.")
        elif token.kind == "dice" and last.kind in ("name", "number"):
            hint = _("Write `({amount}){die}` for that many dice.", amount=last.text, die=token.text)
        elif meant := _MEANT.get(token.text.lower()):
            hint = _("Write `{meant}`.", meant=meant)
        elif token.kind == "name" and re.fullmatch(r"[WwDd][0-9]+[a-z]\w*", token.text):
            hint = _("Dice can be written as `3W6!`, `4W6kh3`, `2W20kl1`, `1W10x10`, `4WF` or `reroll(3W6, [1])`.")
        elif token.kind == "name" and last.kind == "number":
            hint = _("Leave out the unit, or multiply with `×`.")
        else:
            hint = _('Put an operator such as `+` or `×` before it. Text of several words needs "quotes".')
        return self.refusal(token.span, _("`{text}` cannot follow `{last}`.", text=token.text, last=last.text), hint)
