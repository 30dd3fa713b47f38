"""Finding the questions and answers in an `example` block."""

from __future__ import annotations

import re
from dataclasses import dataclass

from regelwerk.document.diagnostics import refusal
from regelwerk.document.source import Source, Span
from regelwerk.messages import _

MAX_NAMED_VALUES = 100

_BLANKS = r"[^\S\n]*"
_CONTINUED = re.compile(rf"\n{_BLANKS}(?:\.\.\.|…)")
_PROMPT = re.compile(
    rf"{_BLANKS}>>>{_BLANKS}(?:(?P<name>[^\W\d]\w*){_BLANKS}=(?!=){_BLANKS})?(?P<formula>.*(?:{_CONTINUED.pattern}.*)*)"
)
_LINE = re.compile(rf"{_BLANKS}(.*)\n?")


@dataclass(frozen=True, slots=True)
class Question:
    formula: Source
    name: str
    """For `>>> name = formula`, which has no answer and names the value for the lines below."""
    answer: Span
    """Empty, at the end of the question's line, where none is given."""
    remark: str
    """The `#` lines above it."""


def read_questions(body: Source) -> list[Question]:
    questions: list[Question] = []
    remarks: list[str] = []
    offset, text = 0, body.text
    while offset < len(text):
        if prompt := _PROMPT.match(text, offset):
            answer = Span(prompt.end(), prompt.end())
            if (
                not prompt["name"]
                and (line := _line(text, prompt.end() + 1))
                and not text.startswith((">>>", "#"), line.start)
            ):
                answer = line
            questions.append(
                Question(_formula(body, Span(*prompt.span("formula"))), prompt["name"] or "", answer, " ".join(remarks))
            )
            remarks, offset = [], answer.end
        elif (line := _line(text, offset)) and text[line.start] == "#":
            remarks.append(text[line.start : line.end].lstrip("# "))
        elif line:
            hint = _("Start a question with `>>> `, and give its value in the one line below. Remarks start with `#`.")
            raise refusal(
                "example-syntax", body.locate(line), _("This line is neither a question nor its answer."), hint
            )
        offset = text.find("\n", offset) + 1 or len(text)
    if not any(not question.name for question in questions):
        raise refusal(
            "example-syntax", body.locate(0), _("This example asks nothing."), _("Add a line such as `>>> 2 + 2`.")
        )
    if len(named := [question for question in questions if question.name]) > MAX_NAMED_VALUES:
        message, hint = (
            _("This example names more than {limit} values.", limit=MAX_NAMED_VALUES),
            _("Move them into a `rules` block."),
        )
        raise refusal("limit-names", named[MAX_NAMED_VALUES].formula.locate(0), message, hint)
    return questions


def _line(text: str, offset: int) -> Span | None:
    line = _LINE.match(text, offset)
    return Span(line.start(1), line.start(1) + len(line[1].rstrip())) if line and line[1].strip() else None


def _formula(body: Source, span: Span) -> Source:
    """The formula without the `...` that continue it."""
    cuts = [offset for dots in _CONTINUED.finditer(body.text, *span) for offset in dots.span()]
    bounds = [span.start, *cuts, span.end]
    return Source.joined(body.path, [body.piece(*pair) for pair in zip(bounds[::2], bounds[1::2], strict=True)])
