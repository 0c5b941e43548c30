"""Read Parquet, whose columns bring their own types."""

from pathlib import Path

import pandas as pd

from metafeatures.errors import InputError, require_extra
from metafeatures.files.table_file import TableFile
from metafeatures.limits import check_shape


def read_parquet(source: bytes | Path) -> TableFile:
    """Read a file's content, or a folder of parts. A pandas index is kept if it has a name."""
    require_extra("pyarrow", "parquet")
    import pyarrow as pa
    import pyarrow.dataset as ds

    # In the default nanoseconds, Spark's dates after 2262 wrap around.
    parquet = ds.ParquetFileFormat(coerce_int96_timestamp_unit="us")
    try:
        if isinstance(source, Path):
            parts = ds.dataset(source, format=parquet, partitioning="hive")
            schemas = [parts.schema, *(part.physical_schema for part in parts.get_fragments())]
            schema = pa.unify_schemas(schemas, promote_options="permissive")
            parts = ds.dataset(source, schema, parquet, partitioning="hive")
        else:
            parts = parquet.make_fragment(pa.BufferReader(source))
            schema = parts.physical_schema
        check_shape(parts.count_rows(), len(schema))
        # Before version 2, pandas holds only the years 1677 to 2262.
        frame = parts.to_table().to_pandas(timestamp_as_object=pd.__version__.startswith("1."))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"It cannot be read as Parquet: {error}") from error
    notes = []
    if any(name.startswith("__index_level_") for name in schema.names):
        notes.append("Left out the unnamed pandas index.")
    if named := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(named)
    return TableFile(frame.reset_index(drop=True), notes, {})
