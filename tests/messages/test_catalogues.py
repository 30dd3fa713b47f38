"""The catalogues hold every message of the source, whole and with its placeholders."""

import ast
import re
import runpy
from collections import defaultdict
from pathlib import Path
from string import Formatter

import pytest

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "tools/update_catalogues.py"))
CALLS = {"_": 1, "ngettext": 3, "pgettext": 2}


@pytest.fixture(scope="module")
def layers():
    return TOOL["extracted"]()


@pytest.fixture(scope="module")
def modules():
    return {path: ast.parse(path.read_text("utf-8")) for path in TOOL["PACKAGE"].rglob("*.py")}


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text or ())


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def faults_of(english, german):
    """Only a singular may leave out its count."""
    english, german = forms(english), forms(german)
    if len(german) != len(english) or not all(german):
        return ["not translated"]
    faults = []
    for index, (source, text) in enumerate(zip(english, german, strict=True)):
        different = placeholders(source) ^ placeholders(text)
        if len(english) == 2 and index == 0:
            different -= {one for one in placeholders(english[1]) if one[0] == "count"}
        faults += [f"wrong placeholder {name}" for name, _ in different]
        if source.count("`") % 2 != text.count("`") % 2:
            faults.append("lone backtick")
    return faults


def is_message(node):
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in CALLS


@pytest.mark.parametrize(
    ("english", "german", "faults"),
    [
        ("No `{page}`.", "Kein `{page}`.", []),
        ("No {page}.", "", ["not translated"]),
        ("No {page}.", "Keine Seite.", ["wrong placeholder page"]),
        ("No page.", "Keine {seite}.", ["wrong placeholder seite"]),
        (("{count} page", "{count} pages"), ("eine Seite", "{count} Seiten"), []),
        (("{count} page", "{count} pages"), ("eine Seite", "Seiten"), ["wrong placeholder count"]),
        (("{count} page", "{count} pages"), ("eine Seite", ""), ["not translated"]),
    ],
)
def test_a_faulty_translation_is_noticed(english, german, faults):
    assert faults_of(english, german) == faults


def test_the_catalogues_are_in_step_with_the_source(layers):
    files = {path.stem: path.read_text("utf-8") for path in TOOL["GERMAN"].glob("*.po")}
    assert files == {layer: TOOL["text_of"](catalogue) for layer, catalogue in layers.items()}, "Run `make messages`."


def test_every_message_is_translated_with_its_placeholders(layers):
    messages = [message for catalogue in layers.values() for message in catalogue if message.id]
    assert {one.id: faults for one in messages if (faults := faults_of(one.id, one.string))} == {}


def test_a_message_has_one_translation_in_all_layers(layers):
    found = defaultdict(set)
    for message in (message for catalogue in layers.values() for message in catalogue if message.id):
        found[message.context, forms(message.id)[0]].add(forms(message.string))
    assert {key: texts for key, texts in found.items() if len(texts) > 1} == {}


def test_every_call_gives_the_values_that_its_text_names(modules):
    wrong = []
    for path, module in modules.items():
        for call in filter(is_message, ast.walk(module)):
            texts = [one.value for one in call.args[:2] if isinstance(one, ast.Constant)]
            given = {keyword.arg for keyword in call.keywords}
            if len(call.args) != CALLS[call.func.id] or any(isinstance(one, ast.JoinedStr) for one in call.args):
                wrong.append(f"{path.name}:{call.lineno}")
            elif texts and None not in given:
                named = {name for text in texts for name, _ in placeholders(text)}
                implied = {"count"} if call.func.id == "ngettext" else set()
                if named - implied != given - implied or not all(re.fullmatch(r"[a-z_]+", name) for name in named):
                    wrong.append(f"{path.name}:{call.lineno}")
    assert wrong == []


def test_no_message_is_worded_before_the_language_is_known(modules):
    def at_import(node):
        yield node
        for part in ast.iter_child_nodes(node):
            is_deferred = isinstance(node, ast.FunctionDef) and part in node.body
            if not is_deferred and not isinstance(node, ast.Lambda):
                yield from at_import(part)

    early = [
        f"{path.name}:{one.lineno}" for path, tree in modules.items() for one in at_import(tree) if is_message(one)
    ]
    assert early == []


def test_the_extraction_misses_no_call(layers, modules):
    extracted = {forms(message.id)[0] for catalogue in layers.values() for message in catalogue}
    calls = (call for module in modules.values() for call in filter(is_message, ast.walk(module)))
    texts = (call.args[call.func.id == "pgettext"] for call in calls)
    assert {text.value for text in texts if isinstance(text, ast.Constant)} - extracted == set()


def test_no_function_calls_an_underscore_that_it_also_assigns_to(modules):
    """mypy lets a local `_` be anything."""

    def own_nodes(node):
        for part in ast.iter_child_nodes(node):
            if not isinstance(part, ast.FunctionDef | ast.Lambda | ast.comprehension):
                yield part
                yield from own_nodes(part)

    def binds(scope):
        targets = [name for one in getattr(scope, "generators", ()) for name in ast.walk(one.target)]
        nodes = targets or own_nodes(scope)
        return any(
            getattr(one, "arg", "") == "_" or (getattr(one, "id", "") == "_" and isinstance(one.ctx, ast.Store))
            for one in nodes
        )

    def calls(scope):
        return any(is_message(one) and one.func.id == "_" for one in ast.walk(scope))

    kinds = ast.FunctionDef | ast.Lambda | ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
    scopes = ((path, one) for path, tree in modules.items() for one in ast.walk(tree) if isinstance(one, kinds))
    assert [f"{path.name}:{one.lineno}" for path, one in scopes if binds(one) and calls(one)] == []
