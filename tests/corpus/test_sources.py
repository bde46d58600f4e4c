import subprocess
import sys
from pathlib import Path

import pytest

from amrpipe.corpus.sources import find_sources
from amrpipe.errors import ConfigError, InputError, ResourceError
from amrpipe.resources.downloads import PUBLIC_FILES

DATA = Path("data")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.txt", "d.txt"):
        Path(name).touch()


def names(sources):
    return {split: [part.corpus for part in parts] for split, parts in sources.splits.items()}


def test_open_is_a_mixture_that_an_entry_can_change():
    sources = find_sources("open", {"open": {"epochs": 3, "train": None}}, DATA)
    assert sources.corpora == ["lpp", "dialogue", "massive"]
    assert len(sources.downloads) == 3
    assert sources.local_files == []

    sources = find_sources("open", {"open": {"train": ["lpp", "dialogue"]}}, DATA)
    assert names(sources) == {"train": ["lpp", "dialogue"], "dev": ["lpp"], "test": ["lpp"]}
    assert "massive_amr.txt" not in sources.downloads


@pytest.mark.parametrize("name", ["lpp", "bio", "open"])
def test_every_download_is_a_known_file(name):
    assert set(find_sources(name, {}, DATA).downloads) <= set(PUBLIC_FILES)


def test_a_users_corpus_mixes_files_and_corpora(ldc_release):
    archive = ldc_release(DATA, "r3")
    corpora = {
        "mine": {"train": ["r3", "a.txt"], "dev": "d.txt"},
        "more": {"train": ["mine", "dialogue"], "dev": "mine", "test": "bio"},
    }
    mine = find_sources("mine", corpora, DATA)
    assert names(mine) == {"train": ["r3", "a.txt"], "dev": ["d.txt"]}
    assert mine.local_files == [Path("a.txt"), Path("d.txt"), archive]
    more = find_sources("more", corpora, DATA)
    assert more.corpora == ["r3", "a.txt", "dialogue"]
    assert more.downloads == ["amr-release-test-bio.txt", "amr_dialogue_corpus.penman"]


def test_a_built_in_corpus_can_add_to_itself():
    sources = find_sources("lpp", {"lpp": {"train": ["lpp", "a.txt"]}}, DATA)
    assert sources.corpora == ["lpp", "a.txt"]


@pytest.mark.parametrize(
    ("name", "entry", "error", "message"),
    [
        ("lp", {}, ConfigError, "no corpus lp. Did you mean lpp?"),
        ("R2", {}, ConfigError, "Did you mean r2?"),
        ("massive", {}, ConfigError, "massive has no dev split"),
        ("mine", {"dev": "d.txt"}, ConfigError, "mine has no train split"),
        ("mine", {"train": [], "dev": "d.txt"}, ConfigError, "mine has no train split"),
        ("mine", {"train": "a.txt", "dev": "dialogue"}, ConfigError, "dialogue, which has no dev"),
        ("mine", {"train": "mine"}, ConfigError, "mine -> mine"),
        ("mine", {"train": "loop"}, ConfigError, "mine -> loop -> mine"),
        ("mine", {"train": "dialog"}, InputError, r"mine.train names dialog.*mean dialogue\?"),
        ("mine", {"train": "."}, InputError, "names the folder"),
    ],
)
def test_a_bad_entry_is_refused(name, entry, error, message):
    with pytest.raises(error, match=message):
        find_sources(name, {"mine": entry, "loop": {"train": "mine"}}, DATA)


def test_nesting_has_a_limit():
    corpora = {f"c{number}": {"train": f"c{number + 1}"} for number in range(2000)}
    with pytest.raises(ConfigError, match="more than 32"):
        find_sources("c0", corpora, DATA)


@pytest.mark.parametrize(
    ("name", "release"), [("r1", "LDC2015E86"), ("r2", "LDC2017T10"), ("r3", "LDC2020T02")]
)
def test_a_missing_release_says_what_to_get_where_to_put_it_and_what_works(name, release):
    with pytest.raises(ResourceError) as caught:
        find_sources(name, {}, DATA)
    for needed in (release, str(DATA.absolute()), f"corpora.{name}.path", "results/lpp/"):
        assert needed in str(caught.value)


@pytest.mark.parametrize("packed", [True, False])
def test_each_release_is_told_from_the_others(ldc_release, packed):
    paths = {name: ldc_release(DATA, name, packed=packed) for name in ("r1", "r2", "r3")}
    for name, path in paths.items():
        assert find_sources(name, {}, DATA).splits["dev"][0].path == path


@pytest.mark.parametrize(
    "name", ["LDC2016E25_DEFT_Phase_2_AMR_Annotation_R2.tgz", "ldc2017t10 (1).TAR.GZ"]
)
def test_an_archive_is_found_by_pattern(ldc_release, name):
    archive = ldc_release(DATA).rename(DATA / name)
    for decoy in (f"._{name}", "LDC2016E25.md5", "LDC2016E25.tgz.part"):
        (DATA / decoy).touch()
    (DATA / "LDC2016E25").mkdir()
    assert find_sources("r2", {}, DATA).local_files == [archive]


def test_a_folders_files_are_the_inputs(ldc_release):
    ldc_release(DATA)
    folder = ldc_release(DATA, packed=False)
    assert find_sources("r2", {}, DATA).local_files == sorted(folder.glob("data/amrs/split/*/*"))


def test_a_stated_path_wins_and_nothing_stands_in_for_it(ldc_release):
    ldc_release(DATA)
    archive = ldc_release(Path("elsewhere")).rename("any name")
    assert find_sources("r2", {"r2": {"path": "any name"}}, DATA).local_files == [archive]
    with pytest.raises(ResourceError, match="is gone, which does not exist"):
        find_sources("r2", {"r2": {"path": "gone"}}, DATA)
    with pytest.raises(ResourceError, match="has no data/amrs/split/"):
        find_sources("r2", {"r2": {"path": "elsewhere"}}, DATA)


def test_the_snakefile_can_import_it_cheaply():
    code = "import sys, amrpipe.corpus.sources; print(*{'pyarrow', 'requests'} & set(sys.modules))"
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()
