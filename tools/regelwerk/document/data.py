"""YAML with positions. Every scalar is read as text; the caller says what it expects."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from regelwerk.document.diagnostics import BookError, Diagnostic, error, nearest, refusal, suggestion
from regelwerk.document.ids import clean_id
from regelwerk.document.language import FLAGS
from regelwerk.document.source import Location, Piece, Source, Span
from regelwerk.messages import _

_BARE_COMMA = re.compile(r"\d,\d")
_FLAGS = FLAGS | {"1": True, "0": False}
_NUMBER_SIGN = re.compile(r" +(#[0-9]+)")


@dataclass(frozen=True, slots=True, eq=False)
class Data:
    """One YAML value. Each accessor raises a BookError at the value's place if it is something else."""

    value: str | tuple[Data, ...] | dict[str, Data]
    source: Source
    span: Span
    style: str = ""
    """How it was typed: empty for plain, a quote mark, `|`, `>`, or `flow` for `[…]` and `{…}`."""
    keys: Mapping[str, Data] = field(default_factory=dict)
    """For a mapping, where its keys stand."""
    tag: str = ""

    @property
    def location(self) -> Location:
        return self.source.locate(self.span)

    @property
    def is_empty(self) -> bool:
        """Nothing was typed, as in `owner:`."""
        return self.value == "" and not self.style

    def refusal(self, code: str, message: str, hint: str) -> BookError:
        return refusal(code, self.location, message, hint)

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self._not(_("text"), _("If it is meant as text, put it in double quotes."))
        self._refuse_lost_number()
        return self.value

    def excerpt(self) -> Source:
        """The text with its positions, for a formula or Markdown inside YAML."""
        text = self.text()
        offset = self.source.text.find(text.partition("\n")[0], *self.span)
        return Source.joined(self.source.path, [Piece(text, self.source, self.span.start if offset < 0 else offset)])

    def integer(self, minimum: int | None = None, maximum: int | None = None) -> int:
        text = re.sub(r"\s", "", self.value).replace("−", "-").replace("–", "-") if isinstance(self.value, str) else ""
        if not re.fullmatch(r"[-+]?[0-9]{1,18}", text) or re.search(r"\d\s+\d", str(self.value)):
            raise self._not(_("a whole number"), _("Write digits only, such as `8` or `-1`."))
        number = int(text)
        if minimum is not None and number < minimum:
            raise self.refusal(
                "yaml-wrong-value",
                _("{number} is too small here.", number=number),
                _("Use {minimum} or more.", minimum=minimum),
            )
        if maximum is not None and number > maximum:
            raise self.refusal(
                "yaml-wrong-value",
                _("{number} is too large here.", number=number),
                _("Use {maximum} or less.", maximum=maximum),
            )
        return number

    def flag(self) -> bool:
        if not isinstance(self.value, str) or (flag := _FLAGS.get(self.value.strip().lower())) is None:
            raise self._not(_("yes or no"), _("Write `true` or `false`."))
        return flag

    def date(self) -> datetime.date:
        if (day := parse_date(self.text())) is None:
            raise self._not(_("a date"), _("Write it as `24.12.2026` or `2026-12-24`."))
        return day

    def choice(self, valid: Iterable[str]) -> str:
        """One of the valid words, whatever its case and however its umlauts are spelt."""
        by_id = {clean_id(word): word for word in valid}
        if (word := by_id.get(clean_id(self.text()))) is None:
            hint = suggestion(self.text(), by_id.values())
            raise self.refusal("yaml-wrong-value", _("`{value}` is not allowed here.", value=self.value), hint)
        return word

    def items(self, *, decimals: bool = True) -> tuple[Data, ...]:
        """A list. `[1,5, 2]` has two readings and is refused, unless `decimals` says that 1,5 cannot be meant."""
        if self.is_empty:
            self._refuse_lost_number()
            return ()
        if not isinstance(self.value, tuple):
            raise self._not(_("a list"), _("Write `[a, b]`, or each entry on a line of its own after `- `."))
        if decimals and self.style == "flow":
            self._refuse_decimal_commas(self.value)
        return self.value

    def one_or_more(self, *, decimals: bool = True) -> tuple[Data, ...]:
        """A list, where a single value needs no brackets."""
        return self.items(decimals=decimals) if isinstance(self.value, tuple) or self.is_empty else (self,)

    def entries(self) -> dict[str, Data]:
        """A mapping whose keys are the author's to choose."""
        if self.is_empty:
            return {}
        if not isinstance(self.value, dict):
            raise self._not(_("`key: value` entries"), _("Check for a missing colon, or a missing space after one."))
        if self.style == "flow" and _BARE_COMMA.search(self.source.text, *self.span):
            self._refuse_decimal_commas(tuple(node for key in self.value for node in (self.keys[key], self.value[key])))
        return self.value

    def fields(self, required: Iterable[str] = (), optional: Iterable[str] = ()) -> dict[str, Data]:
        """A mapping with fixed keys, under the spelling given here. Every unknown and missing key is reported."""
        required = tuple(required)
        valid = {clean_id(key): key for key in (*required, *optional)}
        found: dict[str, Data] = {}
        problems: list[Diagnostic] = []
        misspelt: set[str | None] = set()
        for key, value in self.entries().items():
            if (name := valid.get(clean_id(key))) is None:
                misspelt.add(nearest(key, valid.values()))
                message = _("Unknown key `{key}`.", key=key)
                hint = suggestion(key, valid.values(), _("Or remove it."))
                problems.append(error("yaml-unknown-key", self.keys[key].location, message, hint))
            elif name in found:
                problems.append(duplicate_key(name, found[name].location, self.keys[key].location))
            else:
                found[name] = value
        problems.extend(
            error(
                "yaml-missing-key",
                self.location,
                _("The key `{key}` is missing.", key=key),
                _("Add `{key}: …`.", key=key),
            )
            for key in required
            if key not in found and key not in misspelt
        )
        if problems:
            raise BookError(*problems)
        return found

    def _not(self, expected: str, hint: str) -> BookError:
        if isinstance(self.value, str):
            found = f"`{self.value.strip()[:60]}`" if self.value else _("nothing")
        else:
            found = _("a list") if isinstance(self.value, tuple) else _("`key: value` entries")
        return self.refusal(
            "yaml-wrong-value", _("Expected {expected} here, but found {found}.", expected=expected, found=found), hint
        )

    def _refuse_lost_number(self) -> None:
        if not self.style and (lost := _NUMBER_SIGN.match(self.source.text, self.span.end)):
            raise refusal(
                "yaml-ambiguous-comment",
                self.source.locate(Span(*lost.span(1))),
                _("`{lost}` could be part of the value, or a comment that is left out.", lost=lost[1]),
                _("Leave out the `#`, or put the value in double quotes. For a comment, put a space after the `#`."),
            )

    def _refuse_decimal_commas(self, nodes: tuple[Data, ...]) -> None:
        for run in _joined_by_bare_commas(nodes):
            if len(run) == 2:  # 1,2,3 can only be three numbers
                first, second = (node.text() for node in run)
                raise refusal(
                    "yaml-ambiguous-comma",
                    self.source.locate(Span(run[0].span.start, run[1].span.end)),
                    _(
                        "`{first},{second}` could be one decimal number, or the two values {first} and {second}.",
                        first=first,
                        second=second,
                    ),
                    _(
                        'Write `"{first},{second}"` for the one, or `{first}, {second}` with a space for the two.',
                        first=first,
                        second=second,
                    ),
                )


def _joined_by_bare_commas(nodes: tuple[Data, ...]) -> Iterator[list[Data]]:
    run: list[Data] = []
    for node in nodes:
        is_digits = isinstance(node.value, str) and not node.style and re.fullmatch(r"[-+−]?\d+", node.value)
        if not (is_digits and run and run[-1].span.end + 1 == node.span.start and node.text()[0].isdigit()):
            yield run
            run = []
        if is_digits:
            run.append(node)
    yield run


def parse_date(text: str) -> datetime.date | None:
    """`24.12.2026` or `2026-12-24`."""
    for pattern in ("%Y-%m-%d", "%d.%m.%Y"):
        try:
            return datetime.datetime.strptime(text.replace(" ", ""), pattern).date()
        except ValueError:
            continue
    return None


def duplicate_key(name: str, one: Location, other: Location) -> Diagnostic:
    message = _(
        "The key `{name}` stands twice, in lines {first} and {second}.", name=name, first=one.line, second=other.line
    )
    return error("yaml-duplicate-key", other, message, _("Keep one of them."))
