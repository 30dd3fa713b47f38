"""Running text as HTML. Targets stay as typed; `links` follows them afterwards, those in raw HTML included."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from html import escape

from regelwerk.book.book import Book
from regelwerk.book.glossary import terms_for
from regelwerk.book.page import Page
from regelwerk.checks.results import scope_page
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.walk import find, plain_text
from regelwerk.dokuwiki.fallback import shown_inlines
from regelwerk.messages import _
from regelwerk.presentation.blocks import Presenter
from regelwerk.site.extensions import OwnSyntax
from regelwerk.site.html.abbreviations import explainer
from regelwerk.site.html.links import is_on_other_host
from regelwerk.site.html.sanitizer import is_free_id, removed_from
from regelwerk.site.html.tags import opening, tag
from regelwerk.site.html.wiki_tags import wiki_html
from regelwerk.site.stage import Stage

_SHORT_CLAIM = 12
_SLOT = re.compile(r'<span data-rw-slot="(\d+)"></span>')
_STYLES = {
    "strong": "strong",
    "emphasis": "em",
    "underline": "u",
    "strike": "s",
    "sub": "sub",
    "sup": "sup",
    "monospace": "code",
}


class InlineWriter:
    def __init__(self, stage: Stage, book: Book, page: Page, *, excerpt: bool) -> None:
        self.stage, self.book, self.page = stage, book, page
        self.excerpt = excerpt
        """It is quoted on another page, so it has no anchors."""
        self.has_foreign_html = False
        self.footnote_numbers: dict[str, int] = {}
        self.problems: list[Diagnostic] = []
        self._slots: list[str] = []

    @cached_property
    def presenter(self) -> Presenter:
        return Presenter(self.book, self.page)

    def inlines(self, nodes: Sequence[tree.Inline], *, explain: bool = True) -> str:
        """With `explain`, abbreviations carry their meaning from the glossary."""
        if self.stage.own_syntax:
            return self._in_own_syntax(self.stage.own_syntax, nodes, explain)
        return "".join([self._inline(node, explain) for node in nodes])

    def slot(self, html: str) -> str:
        """Stands in for finished HTML of our own, which neither the sanitiser nor the linker may touch."""
        self._slots.append(html)
        return tag("span", data_rw_slot=len(self._slots) - 1) if html else ""

    def fill_slots(self, parts: Sequence[str]) -> list[str]:
        slots = {str(number): content for number, content in enumerate(self._slots)}
        return [_SLOT.sub(lambda found: slots.get(found[1], ""), part) for part in parts]

    def anchor(self, name: str) -> str:
        return tag("span", id=name) if name and not self.excerpt and is_free_id(name) else ""

    def raw(self, node: tree.Raw | tree.RawBlock) -> str | None:
        """None for markup that has no form in HTML."""
        self.has_foreign_html = True
        if node.format != "html":
            return wiki_html(node.text, self.book, self.page) if node.format == "dokuwiki" else None
        if removed := removed_from(node.text):
            message = _(
                "The site leaves out `{removed}`: a page can neither run code nor load from elsewhere.", removed=removed
            )
            hint = _("Remove it, or link to it. Scripts and styles go under `extra_javascript` and `extra_css`.")
            self.problems.append(warning("site-html-removed", self.page.source.locate(node.span), message, hint))
        return node.text

    def _inline(self, node: tree.Inline, explain: bool) -> str:
        match node:
            case tree.Text(text):
                return self._explained(escape(text)) if explain else escape(text)
            case tree.SoftBreak():
                return " "
            case tree.Styled(style, children):
                return f"<{_STYLES[style]}>{self.inlines(children, explain=explain)}</{_STYLES[style]}>"
            case tree.Link():
                return self._link(node)
            case tree.Code(text):
                return f"<code>{escape(text)}</code>"
            case tree.LineBreak():
                return "<br> "
            case tree.Image():
                return self._image(node)
            case tree.Claim():
                return self._claim(node, explain)
            case tree.FootnoteReference(label):
                return self._footnote_reference(label)
            case tree.Anchor(name):
                return self.anchor(name)
            case tree.Raw():
                html = self.raw(node)
                return self.inlines(shown_inlines(node)) if html is None else html

    def _claim(self, node: tree.Claim, explain: bool) -> str:
        """A value stays on one line with its unit. A wrong one can only be seen after `--keep-going`."""
        shown, outcome = self.presenter.claim(node), self.presenter.outcome_of(node)
        html = self.inlines(shown, explain=explain)
        if outcome and not outcome.passed:
            title = self.stage.say(_("The rules give: {value}", value=outcome.value or "?"))
            return tag("span", html, "rw-wrong", title=title)
        return tag("span", html, "rw-claim") if " " in html and len(plain_text(shown)) <= _SHORT_CLAIM else html

    def _in_own_syntax(self, syntax: OwnSyntax, nodes: Sequence[tree.Inline], explain: bool) -> str:
        parts: list[tuple[bool, str]] = []
        for node in nodes:
            if isinstance(node, tree.Text) and not node.literal:
                parts.append((True, node.text))
            else:
                parts.append((True, "\n") if isinstance(node, tree.SoftBreak) else (False, self._inline(node, explain)))
        if (html := syntax.apply(parts, self._explained if explain else str)) is not None:
            self.has_foreign_html = True
            return html
        return "".join(self._inline(tree.Text(content), explain) if is_text else content for is_text, content in parts)

    @cached_property
    def _explained(self) -> Callable[[str], str]:
        terms = terms_for(self.book, scope_page(self.book, self.page) or "").values()
        excludes = self.book.settings.excludes
        return explainer(one for one in terms if one.page.name != self.page.name and not excludes(one.page.path))

    def _link(self, node: tree.Link) -> str:
        self.has_foreign_html |= bool(node.attributes)
        css = " ".join(value for key, value in node.attributes if key == "class")
        own = {"class": css or None, "href": node.target, "title": node.title or None}
        return f"{opening('a', {**dict(node.attributes), **own})}{self.inlines(node.children, explain=False)}</a>"

    def _image(self, node: tree.Image) -> str:
        if node.linking == "linkonly":
            return tag("a", escape(node.alt or posixpath.basename(node.target)), href=node.target)
        if is_on_other_host(node.target):
            message = _("The site asks no other host for anything, so it only links to this image.")
            hint = _("Save a copy in `{rules}/`, and show that.", rules=self.book.settings.rules)
            self.problems.append(warning("site-external-image", self.page.source.locate(node.span), message, hint))
        others = [(key, value) for key, value in node.attributes if key != "wiki"]
        self.has_foreign_html |= bool(others)
        css = [*(value for key, value in others if key == "class"), *([f"rw-{node.align}"] if node.align else ())]
        own = {"src": node.target, "alt": node.alt, "title": node.title or None, "class": " ".join(css) or None}
        image = opening("img", {**dict(others), **own, "width": node.width, "height": node.height})
        return tag("a", image, href=node.target) if node.linking == "direct" else image

    def _footnote_reference(self, label: str) -> str:
        is_first = label not in self.footnote_numbers
        number = self.footnote_numbers.setdefault(label, len(self.footnote_numbers) + 1)
        if self.excerpt or label not in self.footnotes:
            return tag("sup", escape(label))
        mark = tag("a", str(number), "footnote-ref", href=f"#fn:{number}")
        return self.slot(tag("sup", mark, id=f"fnref:{number}" if is_first else None))

    @cached_property
    def footnotes(self) -> dict[str, tree.FootnoteDefinition]:
        if "[^" not in self.page.source.text:
            return {}
        return {note.label: note for note in reversed([*find(self.page.document, tree.FootnoteDefinition)])}
