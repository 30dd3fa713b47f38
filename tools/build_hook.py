"""Compiles the catalogues into the wheel, so that an installation needs no folder that it may write to."""

from __future__ import annotations

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompiledCatalogues(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = TemporaryDirectory()
        if version == "editable":
            return
        folder = Path(self.root, "tools/regelwerk/messages")
        catalogues = runpy.run_path(str(folder / "catalogues.py"))
        for language in {path.parent.name for path in folder.glob("*/*.po")}:
            file = Path(self.scratch.name, f"{language}.mo")
            file.write_bytes(catalogues["compiled"](language))
            build_data["force_include"][str(file)] = f"regelwerk/messages/{file.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
