"""The amounts that several commands tell of."""

from __future__ import annotations

from regelwerk.messages import ngettext


def pages(count: int) -> str:
    return ngettext("{count:,} page", "{count:,} pages", count)


def media_files(count: int) -> str:
    return ngettext("{count:,} media file", "{count:,} media files", count)


def links(count: int) -> str:
    return ngettext("{count:,} link", "{count:,} links", count)


def examples(count: int) -> str:
    return ngettext("{count:,} example", "{count:,} examples", count)


def proposals(count: int) -> str:
    return ngettext("{count:,} proposal", "{count:,} proposals", count)


def errors(count: int) -> str:
    return ngettext("{count:,} error", "{count:,} errors", count)


def warnings(count: int) -> str:
    return ngettext("{count:,} warning", "{count:,} warnings", count)
