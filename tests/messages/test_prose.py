"""No text for people stands in the source outside the catalogues."""

import ast
import builtins
import re
from pathlib import Path

import pytest

import regelwerk

PACKAGE = Path(regelwerk.__file__).parent
TEXTS_OF = {"_": 1, "N_": 1, "ngettext": 2, "pgettext": 2}
WRITE_PYTHON = ("expression/compiled/", "play/compiler.py", "play/playtest/fusion.py")
"""Here only sentences count, since `if not x` looks like English."""
NOT_FOR_TRANSLATION = {
    "blocks/playtest/__init__.py": ("by name",),
    "blocks/scene/__init__.py": ("also from below",),
    "book/new_book.py": ("# Where",),
    "checks/proofreading/row_keys.py": ("ab bis zu",),
    "cli/help_texts.py": ("{value!r}", "{name} {filename!r}"),
    "expression/spelling/formulas.py": ("not in", "one of", "none of", "at least", "at most"),
    "expression/syntax/parser.py": ("not in",),
    "markdown/html_elements.py": ("a abbr",),
    "play/parser.py": ("§ f in figures:", 'bar "Hieb"'),
    "proposals/header_edits.py": ("Nr.", "No."),
    "proposals/record.py": ("# Written by",),
    "resolvers/classic/timeline/orientation.py": ("keine Sicht",),
    "wiki/report/identity.py": ("//Diese Seite", "//regelwerk writes"),
    "wiki/handkept/exported.py": ("Status und Zuständigkeit", "You can change"),
    "wiki/handkept/labels.py": ("nr no", "von autor"),
    "workflow/directions/vocabulary.py": ("",),
    "workflow/draft.py": ("\\ No newline",),
}
"""Notation, keys and stored formats: by file, how each starts."""

SMALL_WORDS = (
    "a|an|and|are|as|at|be|by|for|from|has|have|in|is|it|no|not|of|on|or|that|the|this|to|with"
    "|das|dem|den|der|des|die|ein|eine|für|ist|kein|keine|mit|nicht|oder|und|von|zu"
)
WORD = r"(?:[^\W\d_]+|§)"
SENTENCE = re.compile(rf"(?m)^\W*(?:[A-ZÄÖÜ][a-zäöüß]*|§)(?:[,:;']? {WORD})(?:.*[\w§)])?[.?:]$|^[A-Z][a-z]+[.?]$")
PHRASE = re.compile(rf"(?i)(?:^|\s)(?:(?:{SMALL_WORDS}) {WORD}|{WORD} (?:{SMALL_WORDS}))(?:$|[\s.,:;?])")
NOTATION = re.compile(r"\\[sdwb]|\(\?|[\w)] ?= ?\S|\w\(|\w: \w+\.\w")


def text_of(node):
    """What is filled in, and code in backticks, count as one sign."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return re.sub(r"`[^`]*`", "§", "".join(one.value if isinstance(one, ast.Constant) else "§" for one in parts))


def called(node):
    return ast.unparse(node.func) if isinstance(node, ast.Call) else ""


def unmarked(node):
    """The texts in a tree, except those for the catalogues, for programmers, and those that input is compared with."""
    parts = list(ast.iter_child_nodes(node))
    match node:
        case ast.Assert() | ast.Expr(value=ast.Constant()) | ast.MatchValue():
            return
        case ast.Raise(exc=ast.Call(func=ast.Name(id=name))) if hasattr(builtins, name):
            return
        case ast.Constant(value=str()) | ast.JoinedStr():
            yield node
            parts = [one for one in parts if not isinstance(one, ast.Constant)]
        case ast.Call() if called(node).startswith("click."):  # `cli/help_texts.py` has their `help` translated
            parts = [one for one in parts if not (isinstance(one, ast.keyword) and one.arg == "help")]
        case ast.Subscript(value=ast.Name(id="Literal")):
            return
        case ast.Compare():
            parts = [one for one in parts if not isinstance(one, ast.Constant | ast.Tuple)]
        case ast.Call() if called(node).startswith("re."):
            parts = node.args[1:]
        case ast.Call(func=ast.Attribute(value=ast.Constant() | ast.JoinedStr(), attr="split")):
            return
        case ast.Call() if called(node) in TEXTS_OF:
            texts = node.args[: TEXTS_OF[called(node)]]
            parts = [one for one in parts if not (one in texts and isinstance(one, ast.Constant))]
    for part in parts:
        yield from unmarked(part)


def prose_in(tree, sentences_only=False):
    texts = map(text_of, unmarked(tree))
    return [
        text
        for text in texts
        if re.search(r"[^\W\d_]{2}", text)
        and (SENTENCE.search(text) or (not sentences_only and PHRASE.search(text) and not NOTATION.search(text)))
    ]


@pytest.fixture(scope="module")
def modules():
    return {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


@pytest.mark.parametrize(
    ("source", "is_found"),
    [
        ('error("code", place, "Nothing fits here.", hint)', True),
        ('message = f"`{name}` stands twice."', True),
        ('hint = f"Write `{name}`."', True),
        ('echo("Done.")', True),
        ('wrong_kind(value, "a figure")', True),
        ('caption = "Rückzug aus dem Kampf"', True),
        ('_("Expected {kind}.", kind="a number")', True),
        ('_(f"There is no page {name}.")', True),
        ('raise Mistake("code", "This divides by zero.", hint)', True),
        ('_("There is no page `{name}`.", name=name)', False),
        ('ngettext("One page is left.", "{count} pages are left.", count)', False),
        ('raise ValueError("The edits overlap.")', False),
        ('def read():\n    """Reads the page."""', False),
        ('operator == "not in"', False),
        ('f"{path}:{line}"', False),
    ],
)
def test_prose_is_told_from_other_texts(source, is_found):
    assert bool(prose_in(ast.parse(source))) == is_found


def test_all_prose_goes_through_the_catalogues(modules):
    found = {(name, text) for name, tree in modules.items() for text in prose_in(tree, name.startswith(WRITE_PYTHON))}
    excused = {(name, text) for name, text in found if text.strip().startswith(NOT_FOR_TRANSLATION.get(name, ()))}
    assert sorted(found - excused) == [], "Put each into `_(…)`, and run `make messages`."
