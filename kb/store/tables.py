"""The sources' tables, kept as Parquet inside the database."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from kb.core.columns import to_arrow
from kb.cypher import statement
from kb.store.database import Database

PART_BYTES = 4 << 20


def table_parts(source: str, name: str, table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """The parameters of meta.put_table_part for each piece of a table."""
    sink = pa.BufferOutputStream()
    parquet.write_table(to_arrow(table), sink, compression="zstd", write_statistics=False)
    data = sink.getvalue()
    for position, start in enumerate(range(0, len(data), PART_BYTES)):
        piece = data[start : start + PART_BYTES].to_pybytes()
        yield {"source": source, "name": name, "position": position, "data": piece}


def fetch_table(database: Database, source: str, name: str) -> pd.DataFrame:
    parts = database.read(statement("meta.table"), source=source, name=name)
    table = parquet.ParquetFile(pa.BufferReader(b"".join(part["data"] for part in parts))).read()
    frame = table.to_pandas()
    # NumPy has no missing integer or truth value: they would come back as floats and objects.
    for field, column in zip(table.schema, table.columns, strict=True):
        if column.null_count and (pa.types.is_integer(field.type) or pa.types.is_boolean(field.type)):
            frame[field.name] = frame[field.name].astype("Int64" if pa.types.is_integer(field.type) else "boolean")
    return frame
