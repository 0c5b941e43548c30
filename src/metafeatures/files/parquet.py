"""Read Parquet, whose columns bring their own types."""

from io import BytesIO

from metafeatures.errors import InputError, require_extra
from metafeatures.files.options import ReadOptions
from metafeatures.files.table_file import TableFile, apply_to_typed
from metafeatures.limits import check_shape


def read_parquet(content: bytes, options: ReadOptions) -> TableFile:
    """Read a Parquet file. A pandas index is a column if it has a name, and else is left out."""
    require_extra("pyarrow", "parquet")
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(BytesIO(content))
        check_shape(file.metadata.num_rows, file.metadata.num_columns)
        frame = file.read().to_pandas()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"It cannot be read as Parquet: {error}") from error
    notes = []
    if any(name.startswith("__index_level_") for name in file.schema_arrow.names):
        notes.append("Left out the unnamed pandas index.")
    if named := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(named)
    frame = frame.reset_index(drop=True)
    return apply_to_typed(TableFile(frame, notes, {"format": "parquet"}), options)
