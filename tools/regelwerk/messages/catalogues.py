"""The gettext catalogues. Like Python's own modules, they are compiled when first needed and kept in `__pycache__`."""

from __future__ import annotations

import hashlib
import io
import os
from contextlib import suppress
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def catalogue(language: str) -> NullTranslations:
    texts = [path.read_bytes() for path in sorted((FOLDER / language).glob("*.po"))]
    if not texts:
        return NullTranslations()
    compiled = FOLDER / "__pycache__" / f"{language}.mo"
    checksum = hashlib.sha256(b"".join(texts)).digest()
    with suppress(OSError):
        if (content := compiled.read_bytes()).endswith(checksum):
            return GNUTranslations(io.BytesIO(content))
    content = _compiled(texts, language) + checksum
    with suppress(OSError):
        compiled.parent.mkdir(exist_ok=True)
        draft = compiled.with_suffix(f".{os.getpid()}.tmp")
        draft.write_bytes(content)
        draft.replace(compiled)
    return GNUTranslations(io.BytesIO(content))


def _compiled(texts: list[bytes], language: str) -> bytes:
    from babel.messages.catalog import Catalog
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    whole, content = Catalog(language, fuzzy=False), io.BytesIO()
    for text in texts:
        for message in read_po(io.BytesIO(text)):
            if message.id:
                whole[message.id] = message
    write_mo(content, whole)
    return content.getvalue()
