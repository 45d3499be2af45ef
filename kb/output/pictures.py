"""Figures as files. Users' text stays text, and stays editable in SVG and PDF."""

import io
from collections.abc import Callable
from threading import Lock

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from kb.errors import KbError
from kb.output.xml_text import xml_safe

_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "ppikb", "pdf.fonttype": 42, "text.parse_math": False}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_settings_lock = Lock()  # Matplotlib's settings are global, and the dashboard draws in several threads


def picture_bytes(draw: Callable[[], Figure], file_format: str = "png", dpi: int | None = None) -> bytes:
    if file_format not in _NO_DATE:
        raise KbError(f"a figure can be {', '.join(_NO_DATE)}, not {file_format!r}")
    with _settings_lock, matplotlib.rc_context(_SETTINGS):  # type: ignore[arg-type]
        figure = draw()
        for text in figure.findobj(Text):  # nor can fonts draw what XML cannot hold
            text.set_text(xml_safe(text.get_text()))
        figure.savefig(output := io.BytesIO(), format=file_format, dpi=dpi or "figure", metadata=_NO_DATE[file_format])
    return output.getvalue()
