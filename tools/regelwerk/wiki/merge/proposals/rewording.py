"""New words for a proposal's reasons or rule text, merged as the edits of a rule page are, so that claims stay."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, has_errors
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.yaml_writer import yaml_text
from regelwerk.markdown.writer import write_blocks
from regelwerk.messages import N_
from regelwerk.presentation.proposals import step_of
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.header_edits import set_fields, set_patch_field
from regelwerk.proposals.model import Patch, Proposal, Unplaced
from regelwerk.proposals.parts import body_blocks
from regelwerk.proposals.patch_writer import WrittenPatch, fenced
from regelwerk.proposals.steps import Step
from regelwerk.wiki.handkept.conversion import WikiPage
from regelwerk.wiki.markup import export_blocks
from regelwerk.wiki.merge.page import Merged, PageMerge
from regelwerk.wiki.merge.splices import line_edits, spliced
from regelwerk.wiki.merge.texts import merged_text
from regelwerk.wiki.merge.translation import Translation
from regelwerk.wiki.merge.word_edits import retyped
from regelwerk.wiki.review.changes import without_underlines
from regelwerk.wiki.review.pieces import Excerpt, Piece
from regelwerk.workflow.draft import Draft
from regelwerk.workflow.patches_from_edits import patches_from_edits
from regelwerk.workflow.placement import spelt_from_root

_TITLE = re.compile(r"=+ *(?:\w+ [0-9]+ *[-–—:.] *)?(.*?) *=+")
_HEADING = re.compile(r"^(={2,6})( .* )=+$", re.MULTILINE)
_DIRECTION_LEAD = re.compile(r"^>* *(?:\*\*(?:Wo|Where)[.:]\*\*)?", re.MULTILINE)
GENERATED = N_("That text is worked out from the rules, so it cannot be edited here.")
_DECIDED = N_("The proposal is adopted, so its text is edited on the rule page.")
_NO_PATCH = N_("The proposal cannot change the page in that way.")


@dataclass(frozen=True)
class _Wish:
    excerpt: Excerpt
    old: str
    new: str
    """Both as the page would have them."""
    piece: Piece
    typed: str


@dataclass
class Rewording:
    """Of one proposal."""

    book: Book
    name: str
    """Of the wiki page, as a page of the rules would be called."""
    whole: Proposal
    warnings: list[Diagnostic] = field(default_factory=list)
    refused: list[tuple[str, str, str]] = field(default_factory=list)
    """Old text, new text and reason."""

    def edits(self, edited: Sequence[tuple[Piece, str]]) -> list[Edit]:
        """Of the proposal's file. The text of one patch is taken as a whole or not at all, and so are the reasons."""
        found: list[Edit] = []
        wishes: dict[Patch | Unplaced | None, list[_Wish]] = {}
        for piece, text in edited:
            if piece.role == "title" and (title := _TITLE.fullmatch(text.strip())) and title[1]:
                found += set_fields(self.whole, {"title": yaml_text(title[1])})
            elif piece.role != "title" and (wish := self._wish(piece, text)):
                wishes.setdefault(wish.excerpt.patch or wish.excerpt.unplaced, []).append(wish)
            else:
                self.refused.append((piece.markup, text, GENERATED))
        for patch, its_wishes in wishes.items():
            if isinstance(patch, Unplaced):
                result = self._unplaced(patch, its_wishes)
            else:
                result = self._rule_text(patch, its_wishes) if patch else self._reasons(its_wishes)
            if isinstance(result, str):
                self.refused += [(wish.piece.markup, wish.typed, result) for wish in its_wishes]
            else:
                found += result
        return found

    def _wish(self, piece: Piece, text: str) -> _Wish | None:
        excerpt = piece.excerpts[0]
        if piece.role == "code":
            blocks = Translation(self.book, self.name).blocks(text)
            if len(blocks) != 1 or not isinstance(blocks[0], tree.CodeBlock):
                return None
            return _Wish(excerpt, excerpt.markup, blocks[0].text, piece, text)
        new = without_underlines(text) if piece.role == "underlined text" else text
        return _Wish(excerpt, _shifted(excerpt.markup, -excerpt.shift), _shifted(new, -excerpt.shift), piece, text)

    def _merged(self, book: Book, page: Page, wishes: Sequence[_Wish]) -> Merged | None:
        """None after a conflict."""
        shown = export_blocks(book, page, page.document.children, absolute=True).blocks
        texts = [markup for _block, markup in shown]
        base = "\n\n".join(texts) + "\n"
        for wish in sorted(wishes, key=lambda one: one.excerpt.span, reverse=True):
            first, stop = (sum(block.span.start < edge for block, _markup in shown) for edge in wish.excerpt.span)
            ours = "\n\n".join(texts[first:stop])
            texts[first:stop] = filter(None, [merged_text(wish.old, ours, wish.new, theirs_win=True).text])
        name = self.name if page is self.whole.page else None
        merged = PageMerge(book, page, base, "\n\n".join(texts) + "\n", shown_as=name).run()
        if has_errors(merged.diagnostics) or any(edit.file is not page.source for edit in merged.edits):
            return None
        self.warnings += (replace(one, location=Location(self.whole.page.path)) for one in merged.diagnostics)
        return merged

    def _merged_alone(self, wishes: Sequence[_Wish]) -> Merged | None:
        """Into the page that they show, as a file of its own."""
        book, page = wishes[0].excerpt.book, wishes[0].excerpt.page
        book = book.with_pages({page.name: Source(page.path, page.source.text)})
        return self._merged(book, book.pages[page.name], wishes)

    def _unplaced(self, text: Unplaced, wishes: Sequence[_Wish]) -> list[Edit] | str:
        where, body = text.where, text.body.text
        for wish in (one for one in wishes if one.piece.role == "direction"):
            line = " ".join(_DIRECTION_LEAD.sub("", wish.typed).split())
            where = write_blocks(WikiPage(self.book, self.name, Source("", line + "\n")).blocks)
        if texts := [one for one in wishes if one.piece.role != "direction"]:
            if not (merged := self._merged_alone(texts)):
                return GENERATED
            body = spelt_from_root(self.book, texts[0].excerpt.page.name, merged.text.strip("\n"))
        keys = {"name": text.name, "item": text.proposal.partition(".")[2], "old": text.old}
        return self._as(text, WrittenPatch({"where": where} | {k: one for k, one in keys.items() if one}, body).text)

    def _reasons(self, wishes: Sequence[_Wish]) -> list[Edit] | str:
        page = self.whole.page
        if not (merged := self._merged(wishes[0].excerpt.book, page, wishes)):
            return GENERATED
        return [*line_edits(page.source, _with_footnotes_above_notes(self.whole, merged.text))]

    def _rule_text(self, patch: Patch, wishes: Sequence[_Wish]) -> list[Edit] | str:
        if not catalog_of(self.book).by_id[patch.proposal].status.is_pending and not step_of(self.book, patch):
            return _DECIDED
        shown, step = wishes[0].excerpt, step_of(self.book, patch)
        if not (merged := self._merged_alone(wishes)):
            return GENERATED
        if step is None or step.stood:
            old = shown.page.source.text
            body = retyped(patch.body.text, old.strip("\n"), merged.text.strip("\n")) or merged.text.strip("\n")
            return self._as(patch, _with_body(patch, body)) if body.strip() else _NO_PATCH
        return next((one for one in self._drafts(step, merged.text) if self._gives(step, one, merged.text)), _NO_PATCH)

    def _drafts(self, step: Step, goal: str) -> Iterator[list[Edit]]:
        """The patch with its words retyped; or, if the edit reaches beyond them, patches that are worked out anew."""
        patch, before = step.patch, step.before.source.text
        (start, end), written = step.replacements[0].span, step.replacements[0].text.text
        if len(step.replacements) == 1 and goal.startswith(before[:start]) and goal.endswith(before[end:]):
            wanted = goal[start : len(goal) - len(before) + end]
            if patch.do == "substitute":
                keys = {key: entry.text() for key, entry in patch.fields.items()}
                if "\n" not in wanted:
                    yield [set_patch_field(self.whole, patch, "new", yaml_text(wanted))]
                yield self._as(patch, WrittenPatch({**keys, "new": wanted}).text)
            elif wanted.strip():
                old, new = (_at_own_levels(patch, step.level, text.strip("\n")) for text in (written, wanted))
                bodies = retyped(patch.body.text, old, new), new, wanted.strip("\n")
                yield from (self._as(patch, _with_body(patch, body)) for body in bodies if body)
        try:
            book = replace(self.book, pages={**self.book.pages, step.before.name: step.before}, base=self.book)
            patches = patches_from_edits(book, step.before.name, goal).patches
        except BookError:
            return
        item = {"item": patch.fields["item"].text()} if "item" in patch.fields else {}
        names = [{"name": patch.name} if patch.name and not at else {} for at in range(len(patches))]
        if patches:
            named = (replace(one, keys={**item, **name, **one.keys}) for one, name in zip(patches, names, strict=True))
            yield self._as(patch, "\n\n".join(one.text for one in named))

    def _as(self, patch: Patch | Unplaced, fence: str) -> list[Edit]:
        """Inside a list or box, each line keeps the marks that hold it there."""
        file, span = self.whole.page.source, patch.node.span
        lead = re.sub(r"[^>\t]", " ", file.text[file.text.rfind("\n", 0, span.start) + 1 : span.start])
        first, *rest = fence.split("\n")
        fence = "\n".join([first, *(lead + line if line else lead.rstrip() for line in rest)])
        return [*line_edits(file, spliced(file.text, Span(0, len(file.text)), [(span, fence)]))]

    def _gives(self, step: Step, edits: Sequence[Edit], goal: str) -> bool:
        trial = Draft(self.book)
        trial.edit(edits)
        catalog, old = catalog_of(trial.book), catalog_of(self.book).by_id[step.patch.proposal]
        if (self.whole.id in catalog.broken) > (self.whole.id in catalog_of(self.book).broken):
            return False
        patches = catalog.by_id[old.id].patches
        last = step_of(trial.book, patches[old.patches.index(step.patch) + len(patches) - len(old.patches)])
        wanted = Page(step.after.name, Source(step.after.path, goal), step.after.naming)
        return bool(last and _outline(last.after) == _outline(wanted))


def _outline(page: Page) -> list[list[str]]:
    """How its lines are wrapped and its cells padded does not count."""
    return [page.source.text[slice(*block.span)].split() for block in page.document.children]


def _at_own_levels(patch: Patch, level: int, text: str) -> str:
    """The text has its headings at the `level` of its place, and the patch may have them at any."""
    own = min((one.level for one in body_blocks(patch.body) if isinstance(one, tree.Heading)), default=level)
    headings = (one for one in body_blocks(Source("", text)) if isinstance(one, tree.Heading))
    marks = (
        (Span(one.span.start, one.text_span.start), "#" * max(1, one.level + own - level) + " ") for one in headings
    )
    return spliced(text, Span(0, len(text)), marks)


def _with_body(patch: Patch, body: str) -> str:
    head = patch.node.text.rstrip().removesuffix(patch.body.text)
    typed = patch.location.line_text[patch.location.column - 1 :]
    marks = re.match(r"`+|~+", typed)
    if marks and marks[0] not in body:
        return f"{typed}\n{head}{body}\n{marks[0]}"
    return fenced("patch", head + body)


def _with_footnotes_above_notes(whole: Proposal, text: str) -> str:
    """New definitions come at the end of a text, where they would pass for notes."""
    page, old = Page(whole.page.name, Source(whole.page.path, text), whole.page.naming), whole.page.document.children
    known = {block.label for block in old if isinstance(block, tree.FootnoteDefinition)}
    blocks = page.document.children
    new = [block for block in blocks if isinstance(block, tree.FootnoteDefinition) and block.label not in known]
    heading = next((block for block in reversed(blocks) if block == whole.notes_heading), None)
    if not (new and heading):
        return text
    at, cut = heading.span.start, new[0].span.start
    return f"{text[:at]}{text[cut:].strip()}\n\n{text[at:cut].rstrip()}\n"


def _shifted(markup: str, levels: int) -> str:
    def heading(found: re.Match[str]) -> str:
        marks = "=" * min(6, max(2, len(found[1]) - levels))
        return f"{marks}{found[2]}{marks}"

    return _HEADING.sub(heading, markup) if levels else markup
