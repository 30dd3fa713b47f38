"""A `procedure` block to its clauses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, nearest, refusal
from regelwerk.document.source import Location, Source, Span
from regelwerk.expression import syntax
from regelwerk.expression.syntax import Name, Node
from regelwerk.expression.syntax.lexer import Token, tokenize
from regelwerk.expression.syntax.parser import Parser
from regelwerk.messages import _
from regelwerk.play import statements as tree
from regelwerk.play.statements import Clause, Statement

MAX_INDENTS = 10
MARGIN_WORDS = ("figure", "state", "move", "part", "before", "after", "instead", "timeline")
CARD, ANY, START = "card", "any", "start"
_PLAIN_WORDS = ("needs", "impossible", "roll", "let", "do", "say", "why", "answers", "bar")
STATEMENT_WORDS = (*_PLAIN_WORDS, "if", "else", "for", "choose", "once")
_OPENS = re.compile(r"(?:move|part|before|after|instead|if|else|for|choose|once)\b", re.IGNORECASE)
_STATEMENT = re.compile(rf"(?:{'|'.join(_PLAIN_WORDS)}) +[\w\"„]|[\w.]+ *[-+−]?=[^=]", re.IGNORECASE)
"""A line that cannot go on with the formula above it."""
_COMMENT = re.compile(r"""("[^"]*"|'[^']*'|[„“][^“”"]*[“”"])|\s*#.*""")
_LINE = re.compile(r"^([^\S\n]*)([^\s#].*)", re.MULTILINE)
_HOLE = re.compile(r"\{([^{}]*?)(?::(\+I|\+|I))?\}|[{}]")


def parse_procedure(source: Source, language: str) -> tuple[tuple[Clause, ...], tuple[Diagnostic, ...]]:
    """The clauses that could be read, and what is wrong with the others."""
    clauses, problems = _parsed_once(source.text, language)
    return _parsed(source, language) if problems else (clauses, ())


@lru_cache(maxsize=1024)
def _parsed_once(text: str, language: str) -> tuple[tuple[Clause, ...], tuple[Diagnostic, ...]]:
    return _parsed(Source("", text), language)


def _parsed(source: Source, language: str) -> tuple[tuple[Clause, ...], tuple[Diagnostic, ...]]:
    clauses: list[Clause] = []
    problems: list[Diagnostic] = []
    with collecting(problems):
        for line in _outline(source):
            with collecting(problems):
                clauses.append(_LineParser(source, line, language).clause())
    return tuple(clauses), tuple(problems)


@dataclass
class _Line:
    """With the lines that continue it, and those that are indented below it."""

    span: Span
    indent: int
    code: str
    below: list[_Line] = field(default_factory=list)

    @property
    def opens(self) -> bool:
        return bool(_OPENS.match(self.code)) and self.code.endswith(":")

    @property
    def end(self) -> int:
        return self.below[-1].end if self.below else self.span.end


def _outline(source: Source) -> list[_Line]:
    root = _Line(Span(0, 0), -1, "part:")
    open_lines = [root]
    for found in _LINE.finditer(source.text):
        code = _COMMENT.sub(lambda part: part[1] or "", found[2]).rstrip()
        line = _Line(Span(found.start(2), found.start(2) + len(code)), len(found[1].expandtabs(4)), code)
        last = open_lines[-1]
        if not last.opens and (line.indent > last.indent or code[0] in ")]"):
            above = source.text[last.span.start : last.span.end]
            if _OPENS.match(above) and _STATEMENT.match(code) and above.count("(") <= above.count(")"):
                raise _no_colon(source.locate(last.span))
            last.span, last.code = Span(last.span.start, line.span.end), f"{last.code[:40]} {code[-40:]}"
            continue
        while line.indent <= open_lines[-1].indent:
            open_lines.pop()
        if (beside := open_lines[-1].below) and beside[0].indent != line.indent:
            message = _("This line is indented differently from those that it belongs with.")
            raise refusal("procedure-syntax", source.locate(line.span), message, _("Align it with one of them."))
        if len(open_lines) > MAX_INDENTS + 1:
            message = _("This line is indented more than {limit} levels deep.", limit=MAX_INDENTS)
            raise refusal("limit-nesting", source.locate(line.span), message, _("Move some lines into a `part`."))
        beside.append(line)
        open_lines.append(line)
    return root.below


def _no_colon(place: Location) -> BookError:
    return refusal("procedure-syntax", place, _("This line has no `:` at its end."), _("Add one."))


class _LineParser(Parser):
    def __init__(self, source: Source, line: _Line, language: str) -> None:
        super().__init__(source, line.span, tokenize(source, line.span, language, colons=True))
        self.line, self.language = line, language

    def name(self, of: str = "this") -> Name:
        return super().name(of)

    def wrong(self, span: Span, message: str, hint: str) -> BookError:
        return refusal("procedure-syntax", self.source.locate(span), message, hint)

    def expect(self, text: str, example: str) -> None:
        if not (self.take(text) or self.word(text)):
            hint = _("Write it like `{example}`.", example=example)
            raise self.wrong(self.next.span, _("Expected `{text}` here.", text=text), hint)

    def value(self) -> Node:
        return self.leading_formula().root

    def clause(self) -> Clause:
        first, span = self.next, Span(self.line.span.start, self.line.end)
        if (word := first.text.lower()) not in MARGIN_WORDS:
            raise self.wrong(
                first.span, _("No line at the margin starts with `{word}`.", word=first.text), _at_margin(word)
            )
        self.position += 1
        if word in ("figure", "state"):
            name = self.name()
            self.expect("=", f"{word} {name.spelling} = 0")
            return Clause(word, (name,), span, formula=self.formula().root)
        if word == "timeline":
            name = self.name()
            self.expect(":", "timeline INI: who.ini")
            return Clause(word, (name,), span, formula=self.formula().root)
        is_addition = word not in ("move", "part")
        is_for_cards = word == "move" and bool(self.word(ANY))
        names = [self.name()]
        while is_addition and self.take(","):
            names.append(self.name())
        if not is_addition and (names[0].key == ANY or is_for_cards != (names[0].key == CARD)):
            hint = _("Write `move any card:` for the move of all cards, or choose another name.")
            raise self.wrong(names[0].span, _("`any` and `card` name no move or part of their own."), hint)
        parameters = tuple(self.parameters())
        condition = self.value() if is_addition and self.take("if") else None
        return Clause(word, tuple(names), span, parameters, condition, self.body(may_be_empty=True))

    def parameters(self) -> Iterator[tree.Parameter]:
        if not (opening := self.take("(")):
            return
        keys = set()
        while self.next.kind not in (")", "end", ":"):
            if (name := self.name()).key in keys:
                message = _("The parameter `{name}` stands twice.", name=name.spelling)
                raise self.wrong(name.span, message, _("Rename one of them."))
            keys.add(name.key)
            yield tree.Parameter(name, self.value() if self.take("=") else None)
            if not self.take(",", ";"):
                break
        self.close(opening)

    def body(self, *, may_be_empty: bool = False) -> tuple[Statement, ...]:
        if not self.take(":"):
            at = self.tokens[self.position - 1].span
            if self.next.kind != "end" and "\n" not in self.source.text[at.end : self.next.span.start]:
                raise self.unexpected()
            raise _no_colon(self.source.locate(at))
        if self.next.kind != "end":
            hint = _("Put it on a line of its own, and indent it.")
            raise self.wrong(self.next.span, _("Nothing may follow the `:` on this line."), hint)
        if not self.line.below and not may_be_empty:
            raise self.wrong(self.line.span, _("No line belongs to this one."), _("Indent the lines below it."))
        return _statements([_LineParser(self.source, line, self.language) for line in self.line.below])

    def statement(self) -> Statement:
        first, second = self.next, self.tokens[min(self.position + 1, len(self.tokens) - 1)]
        word = first.text.lower()
        is_name = first.kind == "name" and (
            second.kind in ("=", ".") or (self.tokens[2:3] and self.tokens[2].kind == "=" and second.kind in ("+", "-"))
        )
        if word not in STATEMENT_WORDS or is_name:
            return self.change()
        self.position += 1
        match word:
            case "needs":
                name = self.name()
                self.expect(":", "needs steht: who.lp > 0")
                return self.ended(tree.Needs(name, self.value(), self.value() if self.take("else") else None))
            case "impossible":
                return tree.Impossible(self.formula().root)
            case "roll" | "let":
                name = self.name()
                self.expect("=", "roll wurf = 2W6" if word == "roll" else "let schaden = 0")
                return tree.Let(name, self.formula().root, word == "roll")
            case "if" | "else":
                condition = self.value() if word == "if" or self.take("if") else None
                return tree.If(((condition, self.body()),))
            case "for" | "choose":
                name = self.name()
                self.expect("in", f"{word} f in figures:")
                return tree.For(name, self.value(), self.body(), word == "choose")
            case "once":
                return self.once()
            case "do":
                return self.ended(self.do())
            case "say":
                return self.say()
            case "why":
                return tree.Why(self.formula().root)
            case "answers":
                return tree.Answers(self.formula().root)
        return self.ended(self.bar())

    def ended(self, statement: Statement) -> Statement:
        if self.next.kind != "end":
            raise self.unexpected()
        return statement

    def change(self) -> Statement:
        first = self.next
        target = self.suffixed() if first.kind == "name" else None
        sign = self.take("+", "-")
        if target is None or not self.take("="):
            raise self.wrong(first.span, _("This line does nothing."), _indented(first.text.lower()))
        if not isinstance(target, Name | syntax.Field):
            hint = _("To change a list, add to it with `+=` or take from it with `−=`.")
            raise self.wrong(target.span, _("Only a name or a figure's field can be changed."), hint)
        value = self.formula().root
        if sign is None:
            return tree.Change(target, "", value)
        return tree.Change(target, sign.kind, syntax.Binary(sign.kind, target, value, self.since(first.span.start)))

    def once(self) -> Statement:
        once = tree.Once(self.value(), self.body())
        for needs in (one for one in tree.flattened(once.body) if isinstance(one, tree.Needs)):
            message = _("These lines run after some later step, so they cannot refuse one.")
            raise self.wrong(needs.name.span, message, _("Use `if` in place of `needs`."))
        return once

    def do(self) -> Statement:
        actor: Node | None = None
        name = self.name()
        while self.take("."):
            actor = name if actor is None else syntax.Field(actor, name, Span(actor.span.start, name.span.end))
            name = self.name()
        arguments: list[tuple[Name | None, Node]] = []
        if opening := self.take("("):
            while self.next.kind not in (")", "end"):
                key = self.name() if self.tokens[self.position + 1].kind == "=" else None
                self.take("=")
                arguments.append((key, self.value()))
                if not self.take(",", ";"):
                    break
            self.close(opening)
        return tree.Do(actor, name, tuple(arguments))

    def say(self) -> Statement:
        heading = self.next
        if heading.kind == "end" or self.tokens[self.position + 1].kind != ":":
            return tree.Say("", self.formula().root)
        self.position += 2
        return tree.Say(heading.text[1:-1] if heading.kind == "text" else heading.text, self.formula().root)

    def bar(self) -> Statement:
        parts = [self.value()]
        for word in ("for", "from", "to"):
            self.expect(word, 'bar "Hieb" for who from 3 to 9')
            parts.append(self.value())
        return tree.Draw((*parts, *([self.value()] if self.word("as") else [])))

    def text(self, token: Token) -> Node:
        start, end = token.span.start + 1, token.span.end - 1
        texts, values, styles = [], [], []
        for hole in _HOLE.finditer(self.source.text, start, end):
            if hole[1] is None:
                hint = _("Put a formula between `{{` and `}}`, as in `{{who}}`.")
                raise self.wrong(Span(*hole.span()), _("This brace has no partner."), hint)
            inner = _Line(Span(*hole.span(1)), 0, "")
            texts.append(self.source.text[start : hole.start()])
            values.append(_LineParser(self.source, inner, self.language).formula().root)
            styles.append(hole[2] or "")
            start = hole.end()
        if not values:
            return super().text(token)
        return syntax.Template((*texts, self.source.text[start:end]), tuple(values), tuple(styles), token.span)


def _statements(lines: Sequence[_LineParser]) -> tuple[Statement, ...]:
    found: list[Statement] = []
    for line in lines:
        first, statement = line.next, line.statement()
        if first.kind != "else":
            found.append(statement)
        elif found and isinstance(above := found[-1], tree.If) and above.branches[-1][0]:
            assert isinstance(statement, tree.If)
            found[-1] = replace(above, branches=above.branches + statement.branches)
        else:
            raise line.wrong(first.span, _("This `else` follows no `if`."), _("Indent it as far as its `if`."))
    return tuple(found)


def _at_margin(word: str) -> str:
    if word in STATEMENT_WORDS:
        return _("Indent it below a `move`, a `part` or an addition to one.")
    if meant := nearest(word, MARGIN_WORDS):
        return _("Did you mean `{name}`?", name=meant)
    return _("Start it with `figure`, `state`, `move`, `part`, `before`, `after` or `instead`.")


def _indented(word: str) -> str:
    if word in MARGIN_WORDS:
        return _("Move it to the margin.")
    if meant := {"elif": "else if", "wenn": "if", "sonst": "else"}.get(word) or nearest(word, STATEMENT_WORDS, 0.7):
        return _("Did you mean `{name}`?", name=meant)
    return _(
        "Change something, as in `who.lp −= 1`, or start with a word such as `needs`, `roll`, `let`, `if` or `do`."
    )
