"""Tables and action cards as formulas see them. Whatever is read is noted as used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from regelwerk.book.actions import LABELS, Action, Worth
from regelwerk.book.tables.keys import End, Interval, read_keys, without_mark
from regelwerk.book.tables.model import RuleTable
from regelwerk.book.tables.row_records import BookNames, RowRecord
from regelwerk.document.diagnostics import suggestion
from regelwerk.document.language import FLAGS
from regelwerk.expression.arithmetic import tidy
from regelwerk.expression.limits import Mistake, Undecided
from regelwerk.expression.meanings import Defined, Names
from regelwerk.expression.operands import NUMBERS, UNKNOWN, Bounds, Lookup, Operand, Record, typed, wrong_kind
from regelwerk.expression.spelling.notation import parse_number
from regelwerk.expression.syntax import Formula
from regelwerk.expression.values import name_key, text_key
from regelwerk.messages import _

_ENGLISH_ROWS = {name_key(english): name_key(german) for german, english in LABELS.items()}


class TableLookup(Lookup):
    def __init__(self, table: RuleTable, names: BookNames, language: str, note: Callable[[int | None], None]) -> None:
        self.name, self.table, self.scope, self.language, self.note = table.name, table, names, language, note
        self._records: dict[int, RowRecord] = {}
        self._by_record: dict[Record, int | None] = {}

    def row(self, keys: Sequence[Operand]) -> Record:
        return self._record(self.find(keys))

    def has_row(self, keys: Sequence[Operand]) -> bool:
        return self._index(keys) is not None

    def find(self, keys: Sequence[Operand]) -> int:
        if (index := self._index(keys)) is None:
            raise self._no_row(keys)
        return index

    def _index(self, keys: Sequence[Operand]) -> int | None:
        """Procedures ask for the same figure or card at every step."""
        if len(keys) != 1 or not isinstance(keys[0], Record):
            return self._searched(keys)
        if keys[0] not in self._by_record:
            self._by_record[keys[0]] = self._searched(keys)
        return self._by_record[keys[0]]

    def _searched(self, keys: Sequence[Operand]) -> int | None:
        self.note(None)
        if len(keys) != self.table.key_count:
            usage = f"{self.name}[{', '.join(self.table.column_names[: self.table.key_count])}]"
            message = _(
                "A row of `{name}` is picked by {needed} of its columns, not by {given}.",
                name=self.name,
                needed=self.table.key_count,
                given=len(keys),
            )
            raise Mistake("formula-wrong-arguments", message, _("Write it as `{usage}`.", usage=usage))
        if (index := self.table.index.find([self._key(key) for key in keys])) is None:
            if any(isinstance(key, Bounds) for key in keys):
                raise Undecided
            return None
        for key, cell in zip(keys, self.table.rows[index].keys, strict=True):
            if isinstance(key, Bounds) and not any(_holds_all(part, key) for part in cell):
                raise Undecided
        self.note(index)
        return index

    def has(self, key: Operand) -> bool:
        self.note(None)
        if isinstance(key, Bounds):
            raise Undecided
        return self.table.index.has(self._key(key))

    def words(self, like: str) -> Iterable[str]:
        return (word.replace(" ", "_") for word in self.table.vocabulary.candidates(like))

    def has_word(self, word: str) -> bool:
        return text_key(word) in self.table.words

    def rows(self) -> tuple[Record, ...]:
        self.note(None)
        return tuple(map(self._record, range(len(self.table.rows))))

    def check_column(self, name: str) -> None:
        self.column(name)

    def column(self, name: str) -> int:
        """By its header; a number also finds a header such as `4–6`."""
        if (place := self.table.column(name)) is not None:
            return place
        if (number := parse_number(name, "en")) is not None:
            for place, title in enumerate(self.table.columns):
                if any(isinstance(key, Interval) and key.holds(number) for key in read_keys(title, self.language)):
                    return place
        hint = suggestion(name, filter(None, self.table.column_names))
        raise Mistake(
            "table-unknown-column", _("The table `{name}` has no column `{column}`.", name=self.name, column=name), hint
        )

    def _record(self, index: int) -> RowRecord:
        if index not in self._records:
            self._records[index] = RowRecord(self, index)
        return self._records[index]

    def _key(self, key: Operand) -> str | End:
        if type(key) in NUMBERS or (isinstance(key, Bounds) and key != UNKNOWN):
            number: End = key.low if isinstance(key, Bounds) else key
            return number
        if isinstance(key, bool):
            words = [word for word, flag in FLAGS.items() if flag == key]
            return next((word for word in words if word in self.table.words), words[0])
        if isinstance(key, Record) and key.label:
            return text_key(key.action.name if isinstance(key, CardRecord) else key.label)
        if not isinstance(key, str):
            raise wrong_kind(key, _("a word or a number"))
        key = key if self.has_word(key) else without_mark(key)
        read = self.table.keys_by_text.get(key) or read_keys(key, self.language)[0]
        if self.has_word(key) or isinstance(read, str):
            return text_key(key)
        inside = (end for end, _ in (read.start, read.stop) if read.holds(end))
        return next(inside, text_key(key))  # a row's own key, such as `1–3`, leads back to it

    def _no_row(self, keys: Sequence[Operand]) -> Mistake:
        word = next((key for key in keys if isinstance(key, str) and not self.has_word(key)), None)
        if word is not None and self.table.words:
            hint = self.table.vocabulary.suggestion(word)
        elif digits := next((roll.text for roll in self.table.rolls if roll and roll.text not in self.table.roll), ""):
            hint = _("Its roll has one die for each digit. In a formula, write it as `{digits}`.", digits=digits)
        else:
            first, last = self.table.rows[0], self.table.rows[-1]
            hint = _(
                "Its rows run from `{first}` to `{last}`. Add one, or widen a range.",
                first=first.label,
                last=last.label,
            )
        message = _("The table `{name}` has no row for {keys}.", name=self.name, keys=", ".join(map(typed, keys)))
        return Mistake("table-no-row", message, hint)


def _holds_all(key: str | Interval, bounds: Bounds) -> bool:
    return isinstance(key, Interval) and key.holds(bounds.low) and key.holds(bounds.high)


def _card_key(name: str) -> str:
    return _ENGLISH_ROWS.get(key := name_key(name), key)


def _plain_value(value: Worth) -> Operand:
    return tidy(value) if isinstance(value, Fraction) else value


class CardRecord(Record):
    def __init__(self, action: Action, names: Names, note: Callable[[int | None], None]) -> None:
        self.action, self.note, self.label = action, note, action.title
        self._fields: dict[str, Operand] = {"name": action.name, "title": action.title}
        for row in action.rows:
            texts = tuple(cell.text().strip() for cell in row.cells)
            if not row.values:
                self._fields[name_key(row.key)] = texts if row.key == "Möglichkeiten" else texts[0]
            elif len(row.values) > 1:
                self._fields.setdefault(name_key(row.key), tuple(map(_plain_value, row.values)))
            elif isinstance(formula := row.values[0], Formula):
                self._fields.setdefault(name_key(row.key), Defined(f"{action.name}.{row.key}", (), formula, names))
            elif row.values[0] is not None:
                self._fields.setdefault(name_key(row.key), _plain_value(row.values[0]))
        self._fields.pop("vz", None)
        if action.vz_formula or action.vz is not None:
            self._fields["vz"] = (
                Defined(f"{action.name}.vz", (), action.vz_formula, names) if action.vz_formula else action.vz
            )

    @staticmethod
    def field_names(action: Action) -> list[str]:
        labels = [row.key for row in action.rows]
        return ["name", "title", "vz", *labels, *(LABELS[label] for label in labels if label in LABELS)]

    def is_called(self, text: str) -> bool:
        return text_key(text) in (text_key(self.action.name), text_key(self.label))

    def has(self, name: str) -> bool:
        self.note(None)
        return _card_key(name) in self._fields

    def names(self) -> Iterable[str]:
        return self._fields

    def field(self, name: str) -> Operand:
        self.note(None)
        if (key := _card_key(name)) in self._fields:
            return self._fields[key]
        if key == "vz":
            message = _("The card `{name}` leaves its VZ open.", name=self.action.name)
            raise Mistake(
                "action-open-vz", message, _("Pass the VZ to the rule, or start the card's VZ with a number.")
            )
        message = _("The card `{name}` has no row `{row}`.", name=self.action.name, row=name)
        raise Mistake("formula-unknown-field", message, suggestion(name, self._fields))
