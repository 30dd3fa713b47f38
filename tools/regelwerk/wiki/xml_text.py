"""The text that can travel to and from a wiki."""

import re

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def transmittable(text: str) -> str:
    """XML has no control characters, so they travel as blanks."""
    return _NOT_IN_XML.sub(" ", text)
