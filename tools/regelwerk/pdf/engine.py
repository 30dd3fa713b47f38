"""Running Typst. It sees an empty folder with the book's images, and no font of the computer's."""

from __future__ import annotations

import json
import shutil
from collections.abc import Collection, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from regelwerk.document.diagnostics import refusal
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.pdf.markup import value

FONTS = ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono")
"""Typst brings these along."""
_NO_CHARACTER = "\U0010fffd"


class Glyphs(NamedTuple):
    ems: dict[str, float]
    missing: set[str]


class Failed(Exception):
    """With Typst's own words."""


def refuse_without_typst() -> None:
    if find_spec("typst") is None:
        hint = _(
            "Run `pip install 'regelwerk[pdf]'`. If you installed with uv, run `uv tool install '.[pdf]'` in your "
            "clone; with pipx, `pipx inject regelwerk typst`."
        )
        raise refusal("pdf-engine", Location("."), _("The PDF needs Typst, which is not installed."), hint)


class Engine:
    def __init__(self, root: Path, fonts: Sequence[Path]) -> None:
        import typst

        self.root = root
        (root / "fonts").mkdir()
        for number, path in enumerate(fonts):
            shutil.copyfile(path, root / "fonts" / f"{number}.ttf")
        self._fonts = typst.Fonts(include_system_fonts=False, font_paths=[str(root / "fonts")])
        own = sorted((int(Path(one.path).stem), one.family) for one in self._fonts.fonts() if one.path)
        self.families = [*dict.fromkeys([*FONTS, *(family for _number, family in own)])]
        self.unreadable_fonts = [path for number, path in enumerate(fonts) if number not in dict(own)]

    def add_image(self, name: str, content: Path | bytes) -> None:
        """Without an ending, Typst goes by what the file holds."""
        if isinstance(content, Path):
            shutil.copyfile(content, self.root / name)
        else:
            (self.root / name).write_bytes(content)

    def glyphs(self, characters: Iterable[str]) -> Glyphs:
        """A character is missing if it is drawn exactly like one that no font has."""
        import typst

        asked = [_NO_CHARACTER, *sorted({one for one in characters if one.isprintable() or one > "\xff"})]
        source = (
            f'#set text(font: {value(self.families)}, size: 1000pt, top-edge: "bounds", bottom-edge: "bounds")\n'
            f"#context [#metadata({value(asked)}.map(one => measure(one).values().map(length => length.pt())))<sizes>]"
        )
        compiler = typst.Compiler(source.encode(), root=str(self.root), font_paths=self._fonts)
        sizes = dict(zip(asked, json.loads(compiler.query("<sizes>", field="value", one=True)), strict=True))
        missing = {one for one in asked[1:] if sizes[one] == sizes[_NO_CHARACTER]}
        return Glyphs({one: width / 1000 for one, (width, _height) in sizes.items()}, missing)

    def compile(self, source: str) -> tuple[bytes, list[str]]:
        """The PDF, and what Typst warns of."""
        import typst

        try:
            compiler = typst.Compiler(source.encode(), root=str(self.root), font_paths=self._fonts)
            pdf, warnings = compiler.compile_with_warnings(format="pdf")
        except RuntimeError as problem:
            raise Failed(str(problem)) from None
        assert isinstance(pdf, bytes)
        return pdf, [one.message for one in warnings]

    def unreadable_images(self, names: Collection[str]) -> list[str]:
        unreadable = []
        for name in names:
            try:
                self.compile(f"#image({value(name)})")
            except Failed:
                unreadable.append(name)
        return unreadable
