"""The entries of mkdocs.yml, merged with those of the files that it inherits from."""

from __future__ import annotations

import posixpath
from dataclasses import replace

from regelwerk.book.folder import Folder
from regelwerk.document.data import Data
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import _

MAX_INHERITED_FILES = 10


def with_inherited(folder: Folder, name: str, own: dict[str, Data], depth: int = 0) -> dict[str, Data]:
    """`own` are the entries of the file `name`."""
    entries = dict(own)
    if (parent := entries.pop("INHERIT", None)) is None:
        return entries
    if depth >= MAX_INHERITED_FILES:
        message = _("More than {limit} files inherit from each other.", limit=MAX_INHERITED_FILES)
        raise parent.refusal("limit-inherit", message, _("Check that none inherits from itself."))
    name = posixpath.join(posixpath.dirname(name), parent.text())
    inherited = read_yaml(folder.read(name, parent.location)).entries()
    return _merged(with_inherited(folder, name, inherited, depth + 1), entries)


def _merged(parent: dict[str, Data], child: dict[str, Data]) -> dict[str, Data]:
    merged = parent | child
    for key in parent.keys() & child.keys():
        old, new = parent[key], child[key]
        if isinstance(old.value, dict) and isinstance(new.value, dict):
            merged[key] = replace(new, value=_merged(old.value, new.value), keys={**old.keys, **new.keys})
    return merged
