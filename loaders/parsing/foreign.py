"""Text that is no list or table of names, and would otherwise pass for one."""

import codecs
import re

SIGNATURE_BYTES = 1 << 18
NETWORK_TITLES = {"graphml": "GraphML", "cyjs": "Cytoscape JSON", "cx2": "CX2", "cx": "CX"}
# How each starts. The network's own attributes may come before a Cytoscape file's elements.
_NETWORKS = {
    "graphml": rb"(?>\s+|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?(?:\w+:)?graphml\b",
    "cyjs": rb'\{.*?"(?:elements"\s*:\s*[\[{]|(?:nodes|edges)"\s*:\s*\[\s*\{\s*"(?:data|group)")'
    rb'|\[\s*\{\s*"(?:data"\s*:\s*\{|group"\s*:\s*"(?:nodes|edges)")',
    "cx2": rb'\[\s*\{\s*"(?:CXVersion|hasFragments)"',
    "cx": rb'\[\s*\{\s*"(?:numberVerification|metaData|@context|nodes|edges|(?:network|node|edge)Attributes)"',
}

_SERVER_ERROR = (
    r"(?:error\b|(?:[45][0-9]{2}\W+)?(?:not found|forbidden|access denied|unauthori[sz]ed|bad request|bad gateway"
    r"|too many requests|internal server|service (?:temporarily )?unavailable|gateway time)).*(?:\n.*){0,2}\Z"
)
_GENOME_DATA = (
    r"##fileformat=VCF|##gff-version|@HD\t|@.*\n[ACGTN]+\n\+"
    r"|(?:#.*\n)*(?:\S+\t){3}[0-9]+\t[0-9]+\t\S+\t[-+.]\t[.012]\t"
)
# By how the file starts, what to tell the user.
_CAUSES = {
    r"(?s)(?=<).*<(?:gexf\b|graph\b[^>]*xgmml)": "is a GEXF or XGMML graph: export it as GraphML",
    r"(?s)(?=<).*<(?:\w+:)?entryset\b": "is PSI-MI XML: download the PSI-MITAB form",
    r"<(?:!doctype|\?xml|!--|(?:html|head|body|h1|title|error)\b)": (
        "is an HTML or XML page, not a table: the download may have failed"
    ),
    r'\{\s*["}]|\[\s*[\[{"\]]': "is JSON, not a table: download the tab-separated form",
    _SERVER_ERROR: "holds only a server's error message: download it again",
    r"version https://git-lfs": "is a Git LFS pointer, not the file itself",
    r"\{\\rtf": "is rich text: save it as plain text",
    _GENOME_DATA: "holds variants, reads or genome features, not proteins",
    r"%+ ?MatrixMarket\b": (
        "is a Matrix Market file, which numbers its rows and names no protein: "
        "write each entry as a line of two protein names and a weight"
    ),
    r"\*(?:vertices|network)\b|graph\s*\[|(?:strict )?(?:di)?graph\b.*\{": (
        "is a Pajek, GML or DOT graph: export it as an edge list"
    ),
}
_COMMON_WORDS = {"the", "and", "of", "is", "are", "with", "this", "that", "in", "not", "you", "please"}


def network_format(start: bytes) -> str:
    """The name of the format, if a file that starts so is a network in XML or JSON; else empty."""
    start = start[:SIGNATURE_BYTES].removeprefix(codecs.BOM_UTF8).lstrip()
    return next((name for name, pattern in _NETWORKS.items() if re.match(pattern, start, re.DOTALL)), "")


def foreign_kind(start: str) -> str | None:
    """Why a text that starts so cannot be read, if it is of a known other kind."""
    return next((cause for pattern, cause in _CAUSES.items() if re.match(pattern, start, re.IGNORECASE)), None)


def is_prose_or_code(text: str) -> bool:
    words = re.findall(r"[\w-]+", text.lower())
    common = [word for word in words if word in _COMMON_WORDS]
    prose = len(set(common)) > 1 and 12 * len(common) > len(words) and 2 * sum(map(str.isalpha, words)) > len(words)
    return prose or 12 * len(re.findall(r" [=+*<>|&]+ |\w\(.*\)[:;]|[{}]$", text, re.MULTILINE)) > len(words)
