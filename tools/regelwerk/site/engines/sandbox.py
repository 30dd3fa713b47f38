"""A book's own theme templates may lay out a page, and do nothing else."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from jinja2 import Environment
from jinja2.runtime import BlockReference, LoopContext, Macro, Undefined
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Cycler, Joiner
from mkdocs.theme import Theme

_READING_METHODS = ("get", "items", "keys", "values")
_DATE_METHODS = ("strftime", "isoformat")


def confine_templates(theme: Theme) -> None:
    unconfined = theme.get_env

    def get_env() -> Environment:
        usual = unconfined()
        env = _Sandbox(loader=usual.loader, auto_reload=False, extensions=list(usual.extensions))
        env.filters, env.globals = usual.filters, usual.globals
        return env

    theme.get_env = get_env  # type: ignore[method-assign]


class _Sandbox(SandboxedEnvironment):
    """Jinja's sandbox would still let a template call `config.load_file` or `page.file.copy_file`."""

    def is_safe_callable(self, obj: Any) -> bool:
        if isinstance(obj, Macro | BlockReference | LoopContext | Joiner | Undefined):
            return True
        if any(obj is known for known in self.globals.values()):
            return True
        owner, name = getattr(obj, "__self__", None), getattr(obj, "__name__", "")
        if isinstance(owner, Mapping):
            return name in _READING_METHODS
        if isinstance(owner, list):  # appending to `config.extra_templates` would lead out of the sandbox
            return name in ("index", "count")
        return isinstance(owner, str | tuple | LoopContext | Cycler) or name in (*_DATE_METHODS, "format", "format_map")
