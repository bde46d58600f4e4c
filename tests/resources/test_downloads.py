import hashlib
import io
import os
import zipfile

import pytest

from amrpipe.errors import ResourceError
from amrpipe.resources.downloads import LIST_FILES, PUBLIC_FILES, PublicFile, fetch_file

CONTENT = b"hello\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def publish(web, monkeypatch):
    def publish(served=CONTENT, digest=SHA256, **more):
        web.pages["/files/a.txt"] = served
        monkeypatch.setitem(PUBLIC_FILES, "a.txt", PublicFile(f"{web.url}/files", digest, **more))

    return publish


def test_downloads_once(publish, web, tmp_path):
    publish()
    folder = tmp_path / "new data"
    assert fetch_file("a.txt", folder).read_bytes() == CONTENT
    assert fetch_file("a.txt", folder) == folder / "a.txt"
    assert len(web.requests) == 1
    assert list(folder.iterdir()) == [folder / "a.txt"]


def test_checks_a_git_blob_id(publish, tmp_path):
    # What `echo hello | git hash-object --stdin` prints.
    publish(digest="ce013625030ba8dba906f756967f9e9ca394464a", algorithm="git blob id")
    assert fetch_file("a.txt", tmp_path).read_bytes() == CONTENT


@pytest.mark.parametrize("content", [b"hello\r\n", b"hel", b""])
def test_a_different_file_in_data_dir_is_refused_and_kept(publish, web, tmp_path, content):
    publish()
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(ResourceError, match=f"a.txt is not the published file.*{SHA256}"):
        fetch_file("a.txt", tmp_path)
    assert (tmp_path / "a.txt").read_bytes() == content
    assert not web.requests


def test_a_file_that_is_there_needs_no_writing(publish, tmp_path):
    publish()
    (tmp_path / "a.txt").write_bytes(CONTENT)
    os.utime(tmp_path, ns=(0, 0))
    fetch_file("a.txt", tmp_path)
    assert tmp_path.stat().st_mtime_ns == 0


def test_a_data_dir_that_cannot_be_written_is_named(publish, web, tmp_path):
    publish()
    (tmp_path / "file").touch()  # stops root too, unlike a folder's mode
    with pytest.raises(ResourceError, match=r"Cannot save a.txt.*Set data_dir"):
        fetch_file("a.txt", tmp_path / "file" / "data")
    assert not web.requests


@pytest.mark.parametrize(
    ("options", "withheld", "message"),
    [
        ({"served": None}, 0, r"Cannot download .*/files/a.txt \(HTTP 404\).*amrpipe fetch"),
        ({"served": b"<html>Sign in</html>"}, 0, "did not give the published file"),
        ({}, 100, "Cannot download"),
        ({"max_bytes": 3}, 0, "more than 3 bytes"),
        ({"digest": None}, 0, "not a whole zip archive"),
    ],
)
def test_a_bad_download_leaves_nothing(publish, web, tmp_path, options, withheld, message):
    publish(**options)
    web.bytes_withheld = withheld
    with pytest.raises(ResourceError, match=message):
        fetch_file("a.txt", tmp_path)
    assert not list(tmp_path.iterdir())


def test_an_archive_of_unknown_hash_must_be_whole(publish, tmp_path):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("vectors.txt", "the 0.1 0.2\n")
    publish(buffer.getvalue(), None)
    path = fetch_file("a.txt", tmp_path)
    path.write_bytes(buffer.getvalue()[:-30])
    with pytest.raises(ResourceError, match="not a whole zip archive"):
        fetch_file("a.txt", tmp_path)


def test_the_stated_hashes_are_those_of_the_real_files(shared):
    present = [name for name in PUBLIC_FILES if (shared / "data" / name).exists()]
    assert set(LIST_FILES) < set(present)
    for name in present:
        assert fetch_file(name, shared / "data") == shared / "data" / name
