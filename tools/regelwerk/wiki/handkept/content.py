"""What one proposal's section says: its status and owner, its reasons, its rule texts and its notes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from regelwerk.document import tree
from regelwerk.document.walk import plain_text
from regelwerk.markdown.writer import write_blocks
from regelwerk.wiki.handkept.fields import Field, Inlines, fields_of
from regelwerk.wiki.handkept.labels import part_named
from regelwerk.workflow.directions.tokens import key_of, tokens_of, with_names
from regelwerk.workflow.directions.vocabulary import MEANINGS

_FACTS = ("status", "owner", "author", "requires", "date")
_MARKUP_LABELS = ("", "code", "file", "text", "txt", "plain", "dokuwiki", "wiki", "markdown", "md")
_LONGEST_CAPTION = 60


@dataclass
class RuleText:
    code: tree.CodeBlock | None
    """None for a direction that needs no text, such as one that removes a paragraph."""
    name: str = ""
    where: Inlines = ()
    old: tree.CodeBlock | None = None
    is_example: bool = False


@dataclass
class Content:
    facts: dict[str, Field] = field(default_factory=dict)
    parts: list[tree.Block | RuleText] = field(default_factory=list)
    notes: list[tree.Block] = field(default_factory=list)

    @property
    def texts(self) -> list[RuleText]:
        return [one for one in self.parts if isinstance(one, RuleText)]


def content_of(cells: Iterable[Field], blocks: Sequence[tree.Block], is_exported: bool) -> Content:
    directions = (one.value for one in fields_of(blocks) if one.role == "where")
    reader = _Reader(is_exported and any(map(is_generated, directions)))
    for cell in cells:
        reader.take(cell)
        reader.under = ""
    reader.caption = None
    ends_in_rule = any(isinstance(one, tree.HorizontalRule) for one in blocks[-1:])  # it only sets the sections apart
    for one in fields_of(blocks[: len(blocks) - ends_in_rule]):
        reader.take(one)
    reader.finish()
    return reader.content


@dataclass
class _Reader:
    is_exported: bool
    content: Content = field(default_factory=Content)
    under: str = ""
    """The role of a label whose value is yet to come, or goes on."""
    where: Inlines = ()
    is_used: bool = False
    """Whether a text has got `where`."""
    caption: Field | None = None
    old: tree.CodeBlock | None = None

    def take(self, one: Field) -> None:
        role, value, block = one
        if self.under in (*_FACTS, "where") and not role and isinstance(block, tree.Paragraph | tree.List):
            role, value = self.under, _as_line(block)
        elif (
            self.under == "notes"
            and role in ("", "question", "old", "text", "author")
            and not isinstance(block, tree.Heading)
        ):
            self.content.notes.append(block)
            return
        self.under = role if role == "notes" or not value else ""
        if role == "notes":
            self.content.notes += [tree.Paragraph(value, block.span)] if value else []
        elif role in _FACTS:
            self._fact(Field(role, value, block))
        elif role == "where":
            self._where(value, block)
        elif isinstance(block, tree.CodeBlock) and block.language.lower() in _MARKUP_LABELS and block.text.strip():
            self._code(block)
        else:
            is_question = role == "question" and value
            self.content.parts.append(
                tree.Admonition("frage", None, (block,), span=block.span) if is_question else block
            )
            self.caption = one

    def finish(self) -> None:
        """A direction below the texts is theirs, if none stands above them."""
        texts = self.content.texts
        if self.where and not self.is_used and texts and not any(one.where for one in texts):
            for one in texts:
                one.where = self.where
        else:
            self._without_text()

    def _fact(self, one: Field) -> None:
        known = self.content.facts.setdefault(one.role, one) if one.value else one
        if key_of(plain_text(known.value)) != key_of(plain_text(one.value)):
            self.content.parts.append(one.block)

    def _where(self, value: Inlines, block: tree.Block) -> None:
        texts = self.content.texts
        if self.is_exported and not is_generated(value):  # reasons keep the line that they were imported with
            self.content.parts.append(block)
            return
        if value and texts and not texts[-1].where and not self.where:
            for one in (one for one in texts if not one.where):
                one.where = value
        elif value:
            self._without_text()
            goes_on = self.where and not self.is_used  # such as „Seite: …“ and „Stelle: …“
            self.where, self.is_used = (*self.where, tree.Text(". "), *value) if goes_on else value, False
        self.content.parts += [] if self.is_exported else [block]

    def _without_text(self) -> None:
        meanings = {one.meaning for one in with_names(tokens_of(write_blocks([tree.Paragraph(self.where)])), ())}
        is_patch = {"delete", "becomes"} & meanings or (self.is_exported and self.where)
        if not self.is_used and is_patch:
            self.content.parts.append(RuleText(None, *_without_name(self.where)))
            self.is_used = True

    def _code(self, code: tree.CodeBlock) -> None:
        caption, self.caption, parts = self.caption, None, self.content.parts
        if caption and caption.role == "old":
            self.old = code
            parts.append(code)
            return
        words = plain_text([caption.block]) if caption else ""
        name, rest = part_named(words) if len(words) <= _LONGEST_CAPTION else ("", "")
        if caption and name and not rest and parts[-1] is caption.block:
            parts.pop()
        own, where = _without_name(self.where)
        is_example = MEANINGS.get(key_of(rest).partition("_")[0]) == "example"
        parts.append(RuleText(code, own or name, where, self.old, is_example))
        self.is_used, self.old = True, None


def _as_line(block: tree.Paragraph | tree.List) -> Inlines:
    if isinstance(block, tree.Paragraph):
        return block.children
    inner = (one for item in block.children for one in item.children if isinstance(one, tree.Paragraph | tree.List))
    return tuple(node for one in inner for node in (*_as_line(one), tree.Text(". ")))


def is_generated(where: Inlines) -> bool:
    """Whether a direction is worded as our own export words it."""
    rest = _without_name(where)[1]
    return len(rest) in (2, 3) and isinstance(rest[-2], tree.Link | tree.Code) and plain_text(rest).endswith(".")


def _without_name(where: Inlines) -> tuple[str, Inlines]:
    """Our own export starts a direction with „Teil Regel – “."""
    if where[1:] and isinstance(first := where[0], tree.Text) and first.text.endswith(" – "):
        word, _, name = first.text.removesuffix(" – ").partition(" ")
        if MEANINGS.get(word.lower()) == "part":
            return name, where[1:]
    return "", where
