"""The report as one HTML file that needs no other."""

from base64 import b64encode
from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import Environment, StrictUndefined

from kb.output.tables import cell_shown, table_bytes

MAX_ROWS = 40  # each table's download has them all


def render(**content: Any) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(cell=cell_shown, data_url=_data_url, tsv=table_bytes, of=_of_group)
    environment.globals.update(max_rows=MAX_ROWS, zip=zip)
    template = environment.from_string(files(__package__).joinpath("report.html").read_text("utf-8"))
    return template.render(**content)


def _of_group(table: pd.DataFrame, group: str | None) -> pd.DataFrame:
    return table if group is None else table[table["group"] == group]


def _data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
