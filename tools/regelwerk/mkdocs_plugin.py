"""The `regelwerk` entry among the plugins of mkdocs.yml. It only adapts: the work is done in `regelwerk.site`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import event_priority

from regelwerk.site.engines.mkdocs_events import StagedSitePlugin
from regelwerk.site.engines.plain_mkdocs import site_for
from regelwerk.site.engines.server import sources_of, watch


class RegelwerkPlugin(StagedSitePlugin):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self.serving = False
        self.server: LiveReloadServer | None = None
        self.watched: set[tuple[Path, Path]] = set()

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> tuple[list[Any], list[Any]]:
        """The book reads its settings itself, and reports a wrong one with its line."""

        return [], []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = command == "serve"

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        self.site = site_for(config, serving=self.serving, last=getattr(self, "site", None))
        super().on_config(config)
        if self.server:
            watch(self.server, sources_of(self.site.book), self.watched)

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        self.server = server
        watch(server, sources_of(self.site.book), self.watched)
