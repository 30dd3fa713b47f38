"""What a wiki held when the book was last in step with it: the base of every three-way comparison.

There is one file for each wiki and namespace. It is the team's data, to be committed, and holds no credentials.
"""

from __future__ import annotations

import datetime
import json
import re
from dataclasses import dataclass, field
from typing import Any

from regelwerk.book.folder import Folder, unreadable
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal, warning
from regelwerk.document.source import Location
from regelwerk.messages import LANGUAGES, _, from_wordings, sentences, wordings
from regelwerk.wiki.merge.leftovers import Leftover
from regelwerk.wiki.report.causes import Cause, Causes, Key, WikiEdit
from regelwerk.wiki.transport.connection import Address

SYNC_FOLDER = "wiki-sync"
VERSION = 2
"""Only a state with an edition is written so. A release that knows no editions then refuses it, and sends nothing."""
MAX_STATE_BYTES = 200_000_000


@dataclass
class State:
    path: str
    pages: dict[str, str] = field(default_factory=dict)
    """The wiki's text, by id."""
    media: dict[str, str] = field(default_factory=dict)
    """The MD5 digest, by id."""
    leftovers: list[Leftover] = field(default_factory=list)
    report: str = ""
    """The id of the check report, once there is one."""
    adopting: list[str] = field(default_factory=list)
    """The proposals that were set to adopted in the wiki, and are not in the rules yet."""
    causes: Causes = field(default_factory=dict)
    edition: str = ""

    def encoded(self) -> bytes:
        """A line of a page is a line of the file, so that git can show and merge it."""
        pages = {page_id: text.split("\n") for page_id, text in sorted(self.pages.items())}
        head = {"version": VERSION, "edition": self.edition} if self.edition else {"version": 1}
        data = {**head, "media": dict(sorted(self.media.items())), "pages": pages}
        if self.leftovers:
            data["leftovers"] = [
                {"proposal": one.proposal, "text": one.text.split("\n")} | ({"page": one.page} if one.page else {})
                for one in self.leftovers
            ]
        causes = [_encoded_cause(*one) for one in sorted(self.causes.items())]
        noted: dict[str, Any] = {"report": self.report, "adopting": self.adopting, "causes": causes}
        data |= {key: value for key, value in noted.items() if value}
        return (json.dumps(data, ensure_ascii=False, indent=1) + "\n").encode()


def state_path(address: Address, namespace: str) -> str:
    """The scheme is no part of it: a wiki that moves to HTTPS stays the same wiki."""
    name = re.sub(r"[^\w.-]+", "_", str(address).partition("://")[2].rstrip("/"))
    return f"{SYNC_FOLDER}/{name}{'+' if namespace else ''}{namespace.replace(':', '+')}.json"


def read_state(folder: Folder, path: str) -> State:
    file = folder.path(path)
    try:
        if file.stat().st_size > MAX_STATE_BYTES:
            message = _("The sync state is larger than {size} MB.", size=MAX_STATE_BYTES // 1_000_000)
            raise refusal("limit-file-size", Location(path), message, _("Split the book into several namespaces."))
        data = json.loads(file.read_bytes())
        if isinstance(data["version"], int) and data["version"] > VERSION:
            message = _("A newer regelwerk wrote this sync state (format {version}).", version=data["version"])
            raise refusal("wiki-state-version", Location(path), message, _("Update regelwerk."))
        pages, media = data["pages"], data["media"]
        if data["version"] not in (1, VERSION) or not all(isinstance(lines, list) for lines in pages.values()):
            raise _damaged(path)
        leftovers = [
            Leftover(one["proposal"], "\n".join(one["text"]), one.get("page", "")) for one in data.get("leftovers", ())
        ]
        state = State(path, {name: "\n".join(lines) for name, lines in pages.items()}, {**media}, leftovers)
        state.report, state.adopting = data.get("report", ""), [*data.get("adopting", ())]
        state.causes = dict(map(_read_cause, data.get("causes", ())))
        state.edition = data.get("edition", "")
        "".join([state.edition, state.report, *state.adopting]).encode()
        "".join([*state.pages.values(), *state.media.values(), *map("".join, leftovers)]).encode()  # all of it is text
    except FileNotFoundError:
        return State(path)
    except OSError as problem:
        raise unreadable(Location(path), path, problem) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _damaged(path) from None
    return state


def other_states(folder: Folder, path: str) -> list[str]:
    """Their paths, on first contact with one wiki."""
    others = [name for name, _file in folder.files(SYNC_FOLDER, []) if name.endswith(".json")]
    return [] if folder.path(path).exists() else others


def other_wikis(folder: Folder, path: str) -> list[Diagnostic]:
    """A warning on first contact with one wiki, if the book knows others: the address may only have changed."""
    if not (others := other_states(folder, path)):
        return []
    message = _(
        "This is the first contact with this address and namespace. The book has been synced as `{file}`.",
        file=others[0],
    )
    hint = _("If the wiki has only moved, give that file this name. For a second wiki there is nothing to do.")
    return [warning("wiki-other-address", Location(path), message, hint)]


def _encoded_cause(key: Key, cause: Cause) -> dict[str, Any]:
    reason = {"reason": wordings(cause.reason)} if cause.reason else {}
    return {**key._asdict(), **reason, "edits": [one._asdict() for one in cause.edits]}


def _read_cause(data: dict[str, Any]) -> tuple[Key, Cause]:
    key, edits = Key(*(data[name] for name in Key._fields)), tuple(WikiEdit(**one) for one in data["edits"])
    reason = {language: data["reason"][language] for language in LANGUAGES} if "reason" in data else {}
    "".join([*key, *reason.values(), *(text for one in edits for text in one[:4])]).encode()
    for one in edits:
        datetime.date.fromisoformat(one.date), f"{one.revision:d}{one.previous:d}"
    return key, Cause(edits, from_wordings(reason) if reason else "")


def _damaged(path: str) -> BookError:
    hint = _("Restore it from git, or delete it: pages that differ from the wiki then come up as conflicts.")
    hint = sentences(hint, _("If this wiki gets an edition, name it again with `--edition`."))
    return refusal(
        "wiki-state-damaged", Location(path), _("The sync state is damaged, perhaps by a merge in git."), hint
    )
