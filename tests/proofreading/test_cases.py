"""The cases in `cases/`. Each has a title after `===`, a page, and then the findings that it gives, in order.

A finding reads `-> code at `what is marked`: message`; `?>` gives its hint, and `=>` what its mend types. `--- NAME`
starts another page, and a line that ends in `{×N}` stands for N such paragraphs.
"""

import re
from pathlib import Path

import pytest

from regelwerk.checks.proofreading.survey import proofread


def cases():
    for file in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        for case in re.split(r"(?m)^=== ", file.read_text("utf-8"))[1:]:
            title, _, text = case.partition("\n")
            yield pytest.param(text, id=f"{file.stem}: {title}")


def pages_of(text):
    text = re.sub(r"(?m)^(.*) \{×(\d+)\}$", lambda line: f"{line[1]}\n\n" * int(line[2]), text)
    parts = re.split(r"(?m)^--- (\S+)\n", f"--- seite.md\n{text}")[1:]
    return {f"rules/{name}": page.encode() for name, page in zip(parts[::2], parts[1::2], strict=True)}


@pytest.mark.parametrize("text", [*cases()])
def test_case(make_book, text):
    expected = re.findall(r"(?m)^[-?=]> .*", text)
    said = []
    for found, mend in sorted(proofread(make_book(pages_of(re.sub(r"(?m)^[-?=]> .*\n", "", text))))):
        place = found.location
        marked = place.line_text[place.column - 1 :][: place.length]
        assert found.severity == "warning"
        said.append(f"-> {found.code.removeprefix('proof-')} at `{marked}`: {found.message}")
        said += [f"?> {found.hint}"] * any(line.startswith("?>") for line in expected)
        said += [f"=> {mend.text}"] if mend else []
    assert said == expected
