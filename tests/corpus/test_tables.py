import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from amrpipe.corpus import tables
from amrpipe.corpus.tables import read_table, write_table
from amrpipe.errors import InputError

SCHEMA = pa.schema(
    [pa.field("id", pa.string(), nullable=False), ("spans", pa.list_(pa.list_(pa.int32())))]
)
ROWS = [{"id": "a\x85北", "spans": [[0, 1], None]}, {"id": "", "spans": None}]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.parquet"


@pytest.mark.parametrize("rows", [[], ROWS, ROWS * 5001])
def test_rows_come_back_in_order(path, rows):
    write_table(path, iter(rows), SCHEMA)
    assert read_table(path, SCHEMA) == rows


def test_a_failed_write_keeps_the_old_table(path):
    write_table(path, ROWS, SCHEMA)
    with pytest.raises(pa.ArrowException):
        write_table(path, [{"id": None}], SCHEMA)
    assert read_table(path, SCHEMA) == ROWS
    assert list(path.parent.iterdir()) == [path]


def test_a_newer_format_is_refused(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tables, "FORMAT_VERSION", 2)
        write_table(path, ROWS, SCHEMA)
    with pytest.raises(InputError, match=r"version 2.*Upgrade"):
        read_table(path, SCHEMA)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.write_text("id,spans"), "not a readable Parquet table"),
        (lambda path: pq.write_table(SCHEMA.empty_table(), path), "not written by amrpipe"),
        (lambda path: write_table(path, [], tables.GRAPHS), "other columns"),
    ],
)
def test_another_file_is_refused(path, make, message):
    make(path)
    with pytest.raises(InputError, match=message):
        read_table(path, SCHEMA)
