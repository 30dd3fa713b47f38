"""The `regelwerk` entry among the plugins of mkdocs.yml. It only adapts: the work is done in `regelwerk.site`."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import event_priority

from regelwerk.site.engines.mkdocs_events import StagedSitePlugin
from regelwerk.site.engines.plain_mkdocs import site_for
from regelwerk.site.engines.watcher import Watcher
from regelwerk.site.staged_site import Site


class RegelwerkPlugin(StagedSitePlugin):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self.serving = False
        self.watcher: Watcher | None = None
        self.read_at = 0

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> tuple[list[Any], list[Any]]:
        """The book reads its settings itself, and reports a wrong one with its line."""

        return [], []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = command == "serve"

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        last: Site | None = getattr(self, "site", None)
        self.read_at = time.time_ns()
        self.site = site_for(config, serving=self.serving, last=last)
        super().on_config(config)
        if self.watcher and last and self.site.book is last.book:
            self.watcher.follow_everything(self.read_at)
        elif self.watcher:
            self.watcher.follow(self.site.book, self.read_at)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, **_: Any) -> None:
        for path in (config.docs_dir, config.config_file_path):  # or each change would be built twice
            with suppress(KeyError):
                server.unwatch(path)
        self.watcher = Watcher(server)
        self.watcher.follow(self.site.book, self.read_at)

    def on_shutdown(self) -> None:
        if self.watcher:
            self.watcher.close()
