"""The open questions of a proposal: its `!!! frage` admonitions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from regelwerk.document import tree
from regelwerk.document.ids import clean_id
from regelwerk.document.source import Location, Source
from regelwerk.document.walk import find, plain_text
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.parts import body_blocks

QUESTION_KINDS = ("frage", "question", "offene_frage")


@dataclass(frozen=True, slots=True)
class Question:
    proposal: str
    title: str
    text: str
    location: Location


def questions_of(proposal: Proposal) -> tuple[Question, ...]:
    """Those in its prose and in its patches, in the order of the file."""
    found = [*_questions(proposal, proposal.text, proposal.page.source)]
    for patch in proposal.patches:
        found += _questions(proposal, body_blocks(patch.body), patch.body)
    return tuple(sorted(found, key=lambda one: one.location))


def _questions(proposal: Proposal, blocks: tuple[tree.Block, ...], source: Source) -> Iterator[Question]:
    for node in find(tree.Document(blocks), tree.Admonition):
        if clean_id(node.kind) in QUESTION_KINDS or node.kind.partition(" ")[0] in QUESTION_KINDS:
            title, text = plain_text(node.title or ()), " ".join(plain_text(node.children).split())
            yield Question(proposal.id, title, text, source.locate(node.span))
