"""Users' text inside XML: workbooks, SVG and GraphML."""

import re

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    r"""XML has no way to hold some characters. They are spelled out, so that names that differ in them stay apart.

    >>> print(xml_safe("β\x07\uffff"))
    β\x07\uffff
    """
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)
