"""The gettext catalogues. A wheel holds them compiled. A checkout compiles them when needed, into `__pycache__`."""

from __future__ import annotations

import io
import os
import zlib
from contextlib import suppress
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def catalogue(language: str) -> NullTranslations:
    if not (texts := _texts(language)):
        return NullTranslations()
    kept, checksum = FOLDER / "__pycache__" / f"{language}.mo", _checksum(texts)
    for file in (FOLDER / kept.name, kept):
        with suppress(OSError):
            if (content := file.read_bytes()).endswith(checksum):
                return GNUTranslations(io.BytesIO(content))
    content = compiled(language)
    with suppress(OSError):
        kept.parent.mkdir(exist_ok=True)
        draft = kept.with_suffix(f".{os.getpid()}.tmp")
        draft.write_bytes(content)
        draft.replace(kept)
    return GNUTranslations(io.BytesIO(content))


def compiled(language: str) -> bytes:
    """A `.mo` file, followed by the checksum of its sources."""
    from babel.messages.catalog import Catalog
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    texts, whole, content = _texts(language), Catalog(language, fuzzy=False), io.BytesIO()
    for text in texts:
        for message in read_po(io.BytesIO(text)):
            if message.id:
                whole[message.id] = message
    write_mo(content, whole)
    return content.getvalue() + _checksum(texts)


def _texts(language: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted((FOLDER / language).glob("*.po"))]


def _checksum(texts: list[bytes]) -> bytes:
    return zlib.crc32(b"".join(texts)).to_bytes(4)
