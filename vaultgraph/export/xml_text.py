"""Makes untrusted text safe to write into XML."""

import re

# XML 1.0 has no way to write these, not even as references.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def xml_characters(text: str) -> str:
    """Remove the characters that XML cannot hold."""
    return _FORBIDDEN.sub("", text)


def xml_text(text: str) -> str:
    """Escape `text` for an element's content or a double-quoted attribute."""
    return xml_characters(text).translate(_ENTITIES)
