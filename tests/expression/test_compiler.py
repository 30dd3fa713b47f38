"""Compiled formulas beside the evaluator."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regelwerk.book.scope import scope_for
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.expression.compiled import compiler
from regelwerk.expression.compiled.linker import Linker
from regelwerk.expression.compiled.records import Entries
from regelwerk.expression.evaluation import reported_at
from regelwerk.expression.evaluator import Evaluator, Frame
from regelwerk.expression.limits import Budget, Mistake
from regelwerk.expression.odds.throws import plain
from regelwerk.expression.operands import NONE, Thrown
from regelwerk.expression.syntax.parser import parse_formula

BOOK = """
```rules
drei = 3
doppelt(x) = 2 × x
abs(x) = 7
zählt(n) = 0 if n <= 0 else 1 + zählt(n − 1)
tempo(g) = gang[g].ip
```

```table
name: gang
```

| Gang | IP |
|---|---|
| gehen | 3 |
| rennen | ½ |
"""
LOCAL = {"n": 2, "w": Thrown(9, (4, 1, 4)), "nichts": NONE, "r": Entries({"a": 1, "b": ""}, lambda value: value)}
NUMBERS = ("0", "1", "-1", "½", "n", "w", "drei", "r.a", "2^70", "gang[gehen].ip", "tempo(rennen)", "mean(W4)")
OTHERS = ("true", '"ä"', '"Ae"', "[1, 2]", "[]", "[w, 1]", '[[1], "a"]', "none", "nichts", "r", "r.b", "r.c", "gang")
FUNCTIONS = (
    *("min", "max", "floor", "ceil", "round", "abs", "sum", "len", "count", "any", "all", "highest", "lowest", "sort"),
    *("reverse", "position", "first", "last", "has", "doppelt", "zählt"),
)
OPERATORS = ("+", "−", "×", "/", "mod", "..", "<", "<=", "==", "!=", ">=", ">", "in", "not in", "and", "or")


def compounds(inner):
    test = st.builds("{} {} {}".format, inner, st.sampled_from(OPERATORS[6:12]), inner)
    over, entry = st.sampled_from(["w", "[3, 1, 2]", "[]"]) | inner, st.sampled_from(["x", "x > 1", "−x"]) | inner
    return st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(OPERATORS), inner),
        st.builds("({} {})".format, st.sampled_from(["−", "+", "not"]), inner),
        st.builds("({} {})".format, test, st.sampled_from(["", "%", "< 3", "or true", "and n > 1"])),
        st.builds("{}({})".format, st.sampled_from(FUNCTIONS), st.lists(inner, min_size=1, max_size=2).map("; ".join)),
        st.builds("{}({} > {})".format, st.sampled_from(["count", "any", "all"]), over, inner),
        st.builds("({} if {} else {})".format, inner, test, inner),
        st.builds("{}({} for x in {})".format, st.sampled_from(FUNCTIONS), entry, over),
        st.builds("[{} for x in {} if x != {} by {}]".format, entry, over, inner, entry),
        st.builds("({})[{}]".format, over, inner),
        st.builds("has(({})[{}])".format, over, inner),
    )


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    from regelwerk.book.files.loader import load_book

    (root := tmp_path_factory.mktemp("buch") / "rules").mkdir()
    (root / "index.md").write_text(BOOK, "utf-8")
    return scope_for(load_book(root.parent)).names


def both(text, names):
    formula = parse_formula(Source("f", text))

    def evaluate():
        with reported_at(formula.locate):
            return Evaluator("de", {}, Budget()).value(formula.root, Frame(formula, names, LOCAL))

    return evaluate, lambda: Linker(names, Evaluator("de", {}, Budget())).function(formula, [*LOCAL])(
        0, *LOCAL.values()
    )


@settings(max_examples=1000)
@given(st.recursive(st.sampled_from(NUMBERS) | st.sampled_from(NUMBERS + OTHERS), compounds, max_leaves=5))
def test_compiled_code_gives_the_evaluators_value_and_fails_where_that_does(names, text):
    evaluate, run = both(text, names)
    try:
        expected = evaluate()
    except BookError:
        with pytest.raises(Exception):  # noqa: B017
            run()
    else:
        assert repr(plain(run())) == repr(plain(expected))


@pytest.mark.parametrize(
    "text", ["0 if n < 0 else " * 90 + "n", "sum(" * 24 + "x + n" + " for x in [1])" * 24], ids=["choices", "loops"]
)
def test_formulas_deeper_than_python_allows_give_their_value(names, text):
    evaluate, run = both(text, names)
    assert run() == evaluate()


def test_compiled_code_runs_out_of_steps(names):
    with pytest.raises(Mistake, match="steps"):
        both("sum(sum(a for a in 1..1000) for b in 1..1000)", names)[1]()


def test_no_text_of_a_book_reaches_the_source(names, monkeypatch):
    sources = []
    monkeypatch.setattr(compiler, "_compiled", lambda source: sources.append(source) or compile(source, "", "exec"))
    assert both('[geheim for geheim in ["\'); geheim(#"] if has(r.geheim) or drei > 1]', names)[1]() == (
        "'); geheim(#",
    )
    assert sources
    assert not any(word in source for source in sources for word in ("geheim", "drei", '"', "'"))
