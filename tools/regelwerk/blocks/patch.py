"""`patch`: a change that a proposal would make. `proposals/` reads, places and presents it."""

from __future__ import annotations

from collections.abc import Iterable

from regelwerk.blocks.kind import DefinesNothing, Kind, RunsNothing, TakesNoCells
from regelwerk.blocks.shown import Shown, View
from regelwerk.document import nodes, tree
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text, rewrite
from regelwerk.messages import N_, _, translated


class Patch(DefinesNothing, RunsNothing, TakesNoCells, Kind):
    noun = N_("Patch")
    telltale = None
    is_patch = True

    def show(self, view: View) -> Shown | None:
        """Only a text without a place, which has no before and after."""
        from regelwerk.proposals.parts import body_blocks
        from regelwerk.proposals.patch_reader import read_unplaced

        if (text := read_unplaced("0", view.node, view.page.source)) is None:
            return None
        title = (
            _("Rule text “{name}”, without a place", name=text.name) if text.name else _("Rule text without a place")
        )
        where = body_blocks(Source("", text.where))
        said = [tree.Quote(where)] if where else []
        blocks = _as_excerpt((*nodes.caption(translated(title, view.language)), *said, *body_blocks(text.body)))
        return Shown(blocks)


def _as_excerpt(blocks: tuple[tree.Block, ...]) -> tuple[tree.Block, ...]:
    """Nothing in it runs, and its headings and footnotes are none of the proposal's."""
    notes = {note.label: note for note in find(tree.Document(blocks), tree.FootnoteDefinition)}

    def plain(node: tree.Node) -> Iterable[tree.Node] | None:
        match node:
            case tree.Heading(children=children):
                return [tree.Paragraph((nodes.strong(children),))]
            case tree.Executable():
                return [tree.CodeBlock(node.text)]
            case tree.Claim(children):
                return children
            case tree.FootnoteReference(label) if label in notes:
                return [tree.Text(f" ({plain_text(notes[label].children)})")]
        return () if isinstance(node, tree.FootnoteDefinition) else None

    return rewrite(tree.Document(blocks), plain).children


KIND = Patch()
