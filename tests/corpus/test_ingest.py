import json
import re
import shutil
import tarfile
from pathlib import Path

import penman
import pytest

from amrpipe.amr.records import read_records
from amrpipe.corpus import ldc
from amrpipe.corpus.ingest import ingest, write_ldc_alignments
from amrpipe.corpus.sources import find_sources
from amrpipe.corpus.tables import GRAPHS, read_table
from amrpipe.errors import ConfigError, InputError, ResourceError
from tests.fixtures.ldc import LAYOUTS, SPLITS, release_files, write_archive

DATA, OUT = Path("data"), Path("out")
ARCHIVE = DATA / LAYOUTS["r2"][0]
MINE = {"mine": {"train": "my train.txt", "dev": "dev.txt"}}
TRAIN = "# ::id t ::date 2020\n# ::snt Rain fell .\n(r / rain-01)\n"
DEV = """\
# ::id d.1 ::annotator none
# ::snt Owls\x85hoot :: loudly.
# ::tok Owls hoot :: loudly .
# ::alignments 0-1|0.0
(h / hoot-01
   :ARG0 (o / owl))

# ::snt Smile :-)
(s / smile-01 :value ":-)")
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my train.txt").write_text(TRAIN, encoding="utf-8")
    Path("dev.txt").write_text(DEV, encoding="utf-8")


def run(name, corpora=MINE, data_dir=DATA):
    ingest(find_sources(name, corpora, data_dir), OUT / "corpus", OUT)
    return {path.stem: read_table(path, GRAPHS) for path in OUT.glob("corpus/*.parquet")}


def column(rows, key):
    return [row[key] for row in rows]


def outputs():
    return {path: path.read_bytes() for path in OUT.rglob("*") if path.is_file()}


def test_a_users_files_become_tables_and_gold_files():
    tables = run("mine")
    assert set(tables) == {"train", "dev"}
    assert tables["dev"][0] == {
        "id": "d.1",
        "sentence": "Owls\x85hoot :: loudly.",
        "tokens": ["Owls", "hoot", "::", "loudly", "."],
        "graph": "(h / hoot-01\n   :ARG0 (o / owl))",
        "corpus": "dev.txt",
        "source": "dev.txt",
        "line": 5,
    }
    gold = (OUT / "dev.gold.amr").read_text(encoding="utf-8")
    assert gold == (
        "# ::id d.1\n# ::snt Owls hoot :: loudly.\n# ::tok Owls hoot :: loudly .\n"
        "(h / hoot-01\n   :ARG0 (o / owl))\n\n"
        '# ::id dev.2\n# ::snt Smile :-)\n(s / smile-01 :value ":-)")\n\n'
    )
    assert len(penman.loads(gold)) == 2
    assert json.loads((OUT / "corpus/corpus.json").read_text()) == {
        "version": 1,
        "corpora": ["my train.txt"],
        "sizes": {"train": 1, "dev": 2},
    }


def test_ids_may_repeat_and_items_keep_their_order():
    Path("z.txt").write_text(TRAIN.replace("Rain", "Snow"))
    rows = run("mine", {"mine": {"train": ["z.txt", "my train.txt"], "dev": "dev.txt"}})["train"]
    assert column(rows, "id") == ["t", "t"]
    assert column(rows, "sentence") == ["Snow fell .", "Rain fell ."]


@pytest.mark.parametrize(
    "saved",
    [DEV.replace("\n", "\r\n"), "\ufeff" + DEV, DEV.rstrip(), DEV.replace("\n\n", "\n \t\n")],
)
def test_the_way_a_file_was_saved_changes_no_byte(saved):
    run("mine")
    expected = outputs()
    Path("dev.txt").write_bytes(saved.encode())
    run("mine")
    assert outputs() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"# ::id x\n# ::snt Go\n(g / go-02\n", "dev.txt, line 3, id x: a closing bracket"),
        (b"(g / go-02)\n", "dev.txt, line 1: the graph has no sentence"),
        (b"# only a comment\n", "dev.txt holds no graphs"),
        (DEV.encode("utf-16"), "dev.txt is not UTF-8"),
    ],
)
def test_a_bad_file_stops_it_and_the_old_outputs_stay(content, message):
    run("mine")
    before = outputs()
    Path("my train.txt").write_text(TRAIN * 2)
    Path("dev.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        run("mine")
    assert outputs() == before


def test_a_dropped_test_split_leaves_nothing_behind():
    run("mine", {"mine": {**MINE["mine"], "test": "dev.txt"}})
    run("mine")
    assert not list(OUT.rglob("test*"))


def test_shared_sentences_get_a_warning(caplog):
    run("mine")
    assert "occur in" not in caplog.text
    Path("dev.txt").write_text(DEV + "\n# ::id copy\n# ::snt rain fell.\n(r / rain-01)", "utf-8")
    assert len(run("mine")["dev"]) == 3
    assert "1 of the 3 dev sentences also occur in train; the first is copy" in caplog.text


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize("name", ["r1", "r2", "r3"])
def test_a_release_is_read_in_name_order_without_its_unsplit_copy(ldc_release, name, packed):
    ldc_release(DATA, name, packed=packed)
    tables = run(name)
    for split, pairs in SPLITS.items():
        assert [(row["sentence"], row["graph"]) for row in tables[split]] == pairs
        assert set(column(tables[split], "corpus")) == {name}


def test_a_size_other_than_the_published_one_gets_a_warning(ldc_release, caplog, monkeypatch):
    monkeypatch.setitem(ldc.RELEASES["r2"].sizes, "dev", 2)
    ldc_release(DATA)
    run("r2")
    assert re.search("train split of r2 .* has 6 graphs.* has 36,521", caplog.text)
    assert "dev split" not in caplog.text


def test_a_release_unpacked_into_a_further_folder_by_a_mac(ldc_release):
    folder = ldc_release(DATA / "LDC2017T10", packed=False)
    (folder / "data/amrs/split/dev/._junk.txt").write_bytes(b"\0\5\26\7\xff")
    assert len(run("r2")["dev"]) == 2


def test_a_repacked_archive_gives_the_same_rows(ldc_release):
    ldc_release(DATA).rename("first.tgz")
    expected = run("r2", {"r2": {"path": "first.tgz"}})["dev"]
    files = {
        f"./{name.partition('/')[2]}": "\ufeff" + text.replace("\n", "\r\n")
        for name, text in release_files().items()
    }
    write_archive(DATA / "LDC2017T10.tar", {**files, "data/amrs/split/dev/._junk.txt": b"\xff"})
    rows = run("r2")["dev"]
    assert [{**row, "source": ""} for row in rows] == [{**row, "source": ""} for row in expected]


def test_no_member_of_an_archive_is_written(tmp_path):
    strays = {"../stray.txt": "x", str(tmp_path / "stray.txt"): "x"}
    write_archive(ARCHIVE, {**release_files(), **strays})
    before = set(tmp_path.rglob("*"))
    run("r2")
    assert {path.relative_to(tmp_path).parts[0] for path in set(tmp_path.rglob("*")) - before} == {
        "out"
    }


def test_a_link_in_an_archive_is_not_followed():
    DATA.mkdir()
    link = tarfile.TarInfo("top/data/amrs/split/training/a.txt")
    link.type, link.linkname = tarfile.SYMTYPE, str(Path("dev.txt").absolute())
    with tarfile.open(ARCHIVE, "w:gz") as archive:
        archive.addfile(link)
    with pytest.raises(InputError, match="is a link"):
        run("r2")


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: content[:-8] + bytes(8),
        lambda content: b"<html>Please log in</html>",
        lambda content: b"",
    ],
)
def test_a_damaged_archive_is_refused(ldc_release, damage):
    ARCHIVE.write_bytes(damage(ldc_release(DATA).read_bytes()))
    with pytest.raises(InputError, match="damaged, cut off or not a tar archive"):
        run("r2")
    assert not OUT.exists()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (release_files(splits={"train": SPLITS["train"]}), r"has no data/amrs/split/dev/\*.txt"),
        ({**release_files("r2"), **release_files("r3")}, "several releases"),
        (
            {"t/data/amrs/split/training/a.txt": b"# ::snt caf\xe9\n(c / cafe)"},
            "a.txt is not UTF-8",
        ),
        (
            release_files(splits={"train": [("Go", "(g / go-02 :ARG0 (g / goat))")]}),
            r"LDC2017T10.tgz/.*-bolt.txt, line 6, id train.1: the variable g is defined twice",
        ),
    ],
)
def test_a_fault_inside_an_archive_is_named(files, message):
    write_archive(ARCHIVE, files)
    with pytest.raises(InputError, match=message):
        run("r2")


@pytest.mark.parametrize(
    ("limit", "name", "packed"),
    [
        ("MAX_MEMBERS", "r2", True),
        ("MAX_ARCHIVE_BYTES", "r2", True),
        ("MAX_TEXT_BYTES", "r2", True),
        ("MAX_TEXT_BYTES", "r2", False),
        ("MAX_TEXT_BYTES", "mine", False),
    ],
)
def test_sizes_have_limits(ldc_release, monkeypatch, limit, name, packed):
    ldc_release(DATA, packed=packed)
    monkeypatch.setattr(ldc, limit, 5)
    with pytest.raises(InputError, match="limit of 5 "):
        run(name)


@pytest.mark.parametrize("packed", [True, False])
def test_a_releases_alignments_are_those_of_its_training_split(ldc_release, packed):
    ldc_release(DATA, packed=packed)
    sources = find_sources("mix", {"mix": {"train": ["dev.txt", "r2"], "dev": "r2"}}, DATA)
    write_ldc_alignments(sources, OUT / "isi.txt")
    records = list(read_records(OUT / "isi.txt"))
    assert [record.id for record in records] == [f"train.{number}" for number in range(1, 7)]
    assert records[0].tokens == ["The", "cat", "will", "sleep", "."]
    assert "sleep-01~e.3" in records[0].text


def test_ldc_alignments_need_a_release_that_has_them(ldc_release):
    with pytest.raises(ConfigError, match="has no LDC release"):
        write_ldc_alignments(find_sources("mine", MINE, DATA), OUT / "isi.txt")
    shutil.rmtree(ldc_release(DATA, packed=False) / "data/alignments")
    with pytest.raises(InputError, match="has no data/alignments/split/training"):
        write_ldc_alignments(find_sources("r2", {}, DATA), OUT / "isi.txt")
    assert not outputs()


def test_a_public_file_is_checked():
    DATA.mkdir()
    (DATA / "amr-bank-struct-v3.0.txt").write_text(TRAIN)
    with pytest.raises(ResourceError, match="not the published file"):
        run("lpp")


def test_the_demo_corpus_needs_no_data_and_gets_no_warning(caplog):
    tables = run("demo")
    assert set(tables) == {"train", "dev", "test"}
    assert not DATA.exists()
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_the_open_corpora_have_their_published_sizes(shared, caplog):
    tables = run("open", data_dir=shared / "data")
    assert {split: len(rows) for split, rows in tables.items()} == {
        "train": 1274 + 1000 + 1685,
        "dev": 145,
        "test": 143,
    }
    assert "published" not in caplog.text


def test_the_awkward_inputs(shared):
    shutil.copy(shared / "inputs/valid.amr", "dev.txt")
    rows = run("mine")["dev"]
    assert len(rows) == 15
    assert [record.text for record in read_records(OUT / "dev.gold.amr")] == column(rows, "graph")
    invalid = sorted(shared.glob("inputs/invalid/*"))
    assert len(invalid) == 8
    for path in invalid:
        with pytest.raises(InputError, match=rf"{path.name}, line \d+"):
            run("mine", {"mine": {"train": str(path), "dev": "dev.txt"}})
