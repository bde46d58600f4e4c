"""Parquet tables with a stated schema and a format version."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from amrpipe.errors import InputError
from amrpipe.files import whole

FORMAT_VERSION = 1
_VERSION_KEY = b"amrpipe.version"
_ROWS_PER_GROUP = 10_000
_CURE = "Delete it and run the workflow again."

GRAPHS = pa.schema(
    [
        pa.field("id", pa.string(), nullable=False),  # may repeat: rows pair up by position
        pa.field("sentence", pa.string(), nullable=False),
        pa.field("tokens", pa.list_(pa.string())),  # null where the record has no ::tok
        pa.field("graph", pa.string(), nullable=False),  # PENMAN, as written
        pa.field("corpus", pa.string(), nullable=False),  # a built-in corpus, or a file's name
        pa.field("source", pa.string(), nullable=False),
        pa.field("line", pa.int64(), nullable=False),
    ]
)


def write_table(path: Path, rows: Iterable[dict[str, Any]], schema: pa.Schema) -> None:
    stamped = schema.with_metadata({_VERSION_KEY: str(FORMAT_VERSION)})
    remaining = iter(rows)
    with whole(path) as draft, pq.ParquetWriter(draft, stamped) as writer:
        while group := list(islice(remaining, _ROWS_PER_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema=stamped))


def read_table(path: Path, schema: pa.Schema) -> list[dict[str, Any]]:
    try:
        with pq.ParquetFile(path) as file:
            _check(path, file.schema_arrow, schema)
            return file.read(use_threads=False).to_pylist()
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Run the stage that makes it.") from None
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path} is not a readable Parquet table ({error}). {_CURE}") from None


def _check(path: Path, found: pa.Schema, expected: pa.Schema) -> None:
    version = (found.metadata or {}).get(_VERSION_KEY, b"")
    if not version.isdigit():
        raise InputError(f"{path} was not written by amrpipe. {_CURE}")
    if int(version) > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {int(version)}, and this amrpipe reads up to "
            f"{FORMAT_VERSION}. Upgrade amrpipe."
        )
    if not found.equals(expected):
        raise InputError(
            f"{path} has other columns ({', '.join(found.names)}) or types than expected "
            f"({', '.join(expected.names)}). {_CURE}"
        )
