from amrpipe.resources import downloads
from amrpipe.resources.lists import Verbalization, WordLists, load_lists

LISTS = {
    downloads.FRAMES_FILE: """\
glim-01  ARG0: glimmer, unlike ARG2: here  ARG1: thing glimmed  ARGM-LOC: place
glim-up-02
""",
    downloads.VERBALIZATIONS_FILE: """\
# An invented list
DO-NOT-VERBALIZE glimman TO person :ARG0-of glim-01
VERBALIZE glimless TO glim-01 :polarity -
MAYBE-VERBALIZE glimling TO thing :ARG1-of glim-01\x20
""",
    downloads.DERIVATIONS_FILE: """\
::DERIV-VERB "glime" ::DERIV-NOUN "glimation"
::DERIV-VERB "glim" ::DERIV-NOUN "glimation" ::DERIV-NOUN-ACTOR "glimmer"
::DERIV-VERB "snorf" ::DERIV-NOUN-ACTOR "snorfer"
""",
}


def test_reads_each_format(tmp_path, monkeypatch):
    for name, text in LISTS.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(downloads, "fetch_file", lambda name, folder: folder / name)
    assert load_lists(tmp_path) == WordLists(
        frames=["glim-01", "glim-up-02"],
        verbalizations=[
            Verbalization("glimless", ("glim-01", ":polarity", "-"), certain=True),
            Verbalization("glimling", ("thing", ":ARG1-of", "glim-01"), certain=False),
        ],
        derivations={"glimation": "glim"},
        actors={"glimmer": "glim", "snorfer": "snorf"},
    )


def test_without_a_folder_the_lists_are_empty():
    assert not any(vars(load_lists(None)).values())


def test_the_real_lists_are_read_whole(shared):
    lists = load_lists(shared / "data")
    assert (len(lists.frames), len(lists.verbalizations)) == (8733, 576)
    assert all(len(entry.path) % 2 for entry in lists.verbalizations)
    assert lists.derivations["abandonment"] == "abandon"
