"""YAML text to positioned data, with errors that an author can act on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import yaml

from regelwerk.document.data import Data, duplicate_key
from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Source, Span
from regelwerk.document.yaml_typing import (
    BULLET_HINT,
    CURLY_QUOTES_HINT,
    refuse_lookalikes,
    unquoted_text,
    with_plain_spaces,
)
from regelwerk.messages import N_, _

MAX_DEPTH = 50
MAX_ALIASED_VALUES = 100_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_QUOTE = N_("Put the value in double quotes.")
_FAULTS = (
    (
        re.compile("mapping values are not allowed"),
        N_("This is not valid YAML: a colon stands where no key can."),
        N_("If the value itself holds `: `, put it in double quotes; else check the indent."),
    ),
    (
        re.compile("could not find expected ':'"),
        N_("This is not valid YAML: a colon is missing."),
        N_("Write `key: value`, with a colon and a space."),
    ),
    (
        re.compile("',' or '}'"),
        N_("This is not valid YAML: a comma or a `}}` is missing."),
        N_("Close the `{{` with `}}`, separate entries with commas, and quote text that holds `, : [ ] {{ }}`."),
    ),
    (
        re.compile("',' or ']'"),
        N_("This is not valid YAML: a comma or a `]` is missing."),
        N_("Close the `[` with `]`, separate entries with commas, and quote text that holds `, : [ ] {{ }}`."),
    ),
    (
        re.compile("escape|hexdecimal"),
        N_("This is not valid YAML: a backslash in this text has no meaning."),
        N_("Inside double quotes, write a backslash or a quote mark after `\\`."),
    ),
    (
        re.compile("quoted scalar|double-quoted"),
        N_("This is not valid YAML: a quote mark is never closed."),
        N_("Close the quote mark. Inside double quotes, write a backslash or a quote mark after `\\`."),
    ),
    (
        re.compile("cannot start any token"),
        N_("This is not valid YAML: a value cannot start with this character."),
        _QUOTE,
    ),
    (re.compile("while scanning an a"), N_("This is not valid YAML: a value cannot start with `*` or `&`."), _QUOTE),
    (
        re.compile("sequence entries are not allowed"),
        N_("This is not valid YAML: a value cannot start with `- `."),
        _QUOTE,
    ),
    (
        re.compile("a block scalar|a tag|tag handle|directive|mapping keys"),
        N_("This is not valid YAML: `|`, `>`, `!`, `%` and `?` have a meaning at the start of a value."),
        _QUOTE,
    ),
    (
        re.compile("node content"),
        N_("This is not valid YAML: a value is missing here."),
        N_("Close each bracket, and put a value that starts with `,`, `]` or `}}` in double quotes."),
    ),
    (
        re.compile(""),
        N_("This is not valid YAML: this does not fit what stands before it."),
        N_("Line up the entries of one level, and put a value that starts with `[`, `{{` or a quote mark in quotes."),
    ),
)
"""What PyYAML or libyaml says, as a pattern; our message for it; the hint."""


def read_yaml(source: Source) -> Data:
    """An empty text gives an empty value, which reads as an empty list or mapping."""
    try:
        return _Composer(source).document()
    except yaml.YAMLError as problem:
        raise _syntax_error(source, problem) from None


def events_in(text: str) -> Iterator[Any]:
    return iter(_LOADER(with_plain_spaces(text)).get_event, None)


class _Composer:
    """Builds data from parser events, since PyYAML's own composer bounds neither depth nor aliases."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.events = events_in(source.text)
        self.anchors: dict[str, tuple[Data, int]] = {}
        self.values = 0
        self.aliased = 0

    def document(self) -> Data:
        found: Data | None = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                data = self.node(event, 0)
                if found is not None and not data.is_empty:
                    message = _("A second YAML document starts here.")
                    raise data.refusal("yaml-syntax", message, _("Remove the `---` line above it."))
                found = found or data
        return found or Data("", self.source, Span(0, 0))

    def node(self, event: Any, depth: int, in_brackets: bool = False) -> Data:
        span = Span(event.start_mark.index, event.end_mark.index)
        if depth > MAX_DEPTH:
            raise _too_deep(self.source, span.start)
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event.anchor or "", span)
        before = self.values
        self.values += 1
        if isinstance(event, yaml.ScalarEvent) and not event.style and not event.value.isascii():
            data = Data(unquoted_text(event.value), self.source, span, tag=event.tag or "")
            refuse_lookalikes(data, in_brackets)
        elif isinstance(event, yaml.ScalarEvent):
            data = Data(event.value, self.source, span, event.style or "", tag=event.tag or "")
        else:
            data = self.collection(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = (data, self.values - before)
        return data

    def collection(self, start: Any, depth: int) -> Data:
        nodes: list[Data] = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            nodes.append(self.node(event, depth + 1, bool(start.flow_style)))
        end = event.end_mark.index if start.flow_style and event.end_mark else max(node.span.end for node in nodes)
        span, style = Span(start.start_mark.index, end), "flow" if start.flow_style else ""
        if isinstance(start, yaml.SequenceStartEvent):
            return Data(tuple(nodes), self.source, span, style, tag=start.tag or "")
        keys: dict[str, Data] = {}
        values: dict[str, Data] = {}
        merged: list[Data] = []
        for key, value in zip(nodes[::2], nodes[1::2], strict=True):
            name = key.text()
            if name == "<<" and not key.style:
                merged.extend(value.one_or_more())
                continue
            if name in keys:
                raise BookError(duplicate_key(name, keys[name].location, key.location))
            keys[name], values[name] = key, value
        for base in merged:
            for name, value in base.entries().items():
                keys.setdefault(name, base.keys[name])
                values.setdefault(name, value)
        return Data(values, self.source, span, style, keys, start.tag or "")

    def alias(self, name: str, span: Span) -> Data:
        place = self.source.locate(span)
        if name not in self.anchors:
            raise refusal("yaml-syntax", place, _("`*{name}` refers to no `&{name}` above it.", name=name), _(_QUOTE))
        data, size = self.anchors[name]
        self.values += size
        self.aliased += size
        if self.aliased > MAX_ALIASED_VALUES:
            message = _("The aliases in this YAML repeat more than {limit:,} values.", limit=MAX_ALIASED_VALUES)
            raise refusal("limit-aliases", place, message, _("Write the values out, or use fewer aliases."))
        return data


def _too_deep(source: Source, offset: int) -> BookError:
    message = _("This YAML is nested more than {limit} levels deep.", limit=MAX_DEPTH)
    return refusal("limit-nesting", source.locate(offset), message, _("Flatten it."))


def _syntax_error(source: Source, problem: yaml.YAMLError) -> BookError:
    text = source.text
    if not isinstance(problem, yaml.MarkedYAMLError) or problem.problem_mark is None:
        invisible = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]", text)
        place = source.locate(invisible.start() if invisible else 0)
        return refusal(
            "yaml-syntax", place, _("This YAML holds an invisible control character."), _("Retype the line.")
        )
    if "depth" in (problem.problem or ""):  # libyaml's own limit, which it meets while looking ahead
        return _too_deep(source, problem.problem_mark.index)
    said = f"{problem.problem} {problem.context or ''}".strip()
    mark = problem.problem_mark
    if problem.context_mark and re.search("flow|quoted|simple key", problem.context or ""):
        mark = problem.context_mark  # where the bracket, quote or key began, not where the parser gave up
    place = source.locate(min(mark.index, len(text.rstrip())))
    line = text[text.rfind("\n", 0, mark.index) + 1 :].partition("\n")[0]
    fault, hint = next((_(fault), _(hint)) for pattern, fault, hint in _FAULTS if pattern.search(said))
    if typing_hint := _typing_hint(line):
        fault, hint = _("This is not valid YAML."), typing_hint
    return refusal("yaml-syntax", place, fault, hint)


def _typing_hint(line: str) -> str:
    """For slips that the line itself shows better than the parser does."""
    if re.match(r" *\t", line):
        return _("Indent with ordinary spaces, not with tabs.")
    if re.fullmatch(r"[-–—]+\s*", line) and line != "---":
        return _("Type this line as three plain hyphens, `---`, with nothing after them.")
    if re.match(r"\s*[–—•]\s", line):
        return _(BULLET_HINT)
    if line.startswith("```"):
        return _("Remove this line: backticks belong around a block in a page, not into YAML.")
    if re.search(r"(?:^ *-|[:,\[{])\s*[„“”]|[:,] \"[^\"“”]*[“”]\s*$", line):
        return _(CURLY_QUOTES_HINT)
    return ""
