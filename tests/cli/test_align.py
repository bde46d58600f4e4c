import json
import re
import subprocess
import sys
from pathlib import Path

import penman
import pytest
from typer.testing import CliRunner

from amrpipe.amr.isi import read_isi
from amrpipe.amr.jamr import read_jamr
from amrpipe.amr.records import iter_records, read_records
from amrpipe.cli.app import build_app
from amrpipe.errors import InputError

VALID = Path(__file__).parents[1] / "inputs/valid.amr"
STYLED = """# A licence.

# ::id a ::date 2020 ::preferred
# ::snt The ::alignments Boy sang.
#   a remark
(X1 / Sing-01   :arg0 (
\t\tb / boy )
  :ARG1-of X1)

# The end.

"""
TOO_LONG = f"# ::snt {'go ' * 600}\n(g / go-02~e.0)\n\n# ::snt Go\n(g / go-02)\n"


@pytest.fixture(params=["rules", "model"])
def aligner(request):
    if request.param == "rules":
        return ["--rules"]
    return ["--model", str(request.getfixturevalue("tiny_model"))]


@pytest.fixture
def align(tmp_path):
    def run(text, *flags):
        path = tmp_path / "my graphs.amr"
        path.write_bytes(text.encode())
        arguments = ["align", str(path), *flags]
        result = CliRunner().invoke(build_app(arguments), arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def records(text):
    return list(iter_records(text.split("\n"), "output"))


def test_nothing_changes_but_alignments(align, aligner):
    output = align(STYLED, *aligner)
    assert re.search(r"Sing-01~e\.\d", output)
    assert re.sub(r"~e\.[\d,]+|# ::tok .*\n", "", output) == STYLED


def test_awkward_records_each_give_one(align, aligner):
    text = VALID.read_text(encoding="utf-8")
    marked = align(text, *aligner)
    in_jamr = align(text, *aligner, "--alignment-format", "jamr")
    assert len(penman.loads(marked)) == len(penman.loads(in_jamr)) == 15
    for old, new, other in zip(read_records(VALID), records(marked), records(in_jamr), strict=True):
        assert new.outline() == other.outline() == old.outline()
        assert new.id == old.id
        assert new.tokens == (old.tokens or new.tokens)
        assert read_isi(new) == read_jamr(other)
    # Old alignments of either kind give way.
    assert align(in_jamr, *aligner) == align(marked, *aligner) == marked
    assert align(marked, *aligner, "--alignment-format", "jamr") == in_jamr


def test_old_headers_go_and_their_neighbours_stay(align):
    text = (
        "# ::id a ::alignments 0-1 ::preferred\n# ::tok Cats nap\n"
        "# ::alignments 0-1|0 ::annotator Aligner v.02 ::date 2016\n# ::node\t0\tnap-01\t0-1\n"
        "# ::rooted yes\n(n / nap-01~e.0 :ARG0~e.1 (c / cat~1))\n"
    )
    assert align(text, "--rules", "--alignment-format", "none") == (
        "# ::id a ::preferred\n# ::tok Cats nap\n# ::rooted yes\n(n / nap-01 :ARG0 (c / cat))\n\n"
    )


def test_windows_files_give_the_same(align):
    assert align("\ufeff" + STYLED.replace("\n", "\r\n"), "--rules") == align(STYLED, "--rules")


def test_json_gives_character_spans(align):
    text = '# ::snt To  New York!\n(c / city :name (n / name :op1 "New" :op2 "York") :mod (x / y))'
    fields = json.loads(align(text, "--rules", "--format", "jsonl"))
    assert [node["characters"] for node in fields["nodes"]] == [[4, 12]] * 4 + [None]
    assert '"York"~e.1,2' in fields["penman"]


def test_a_long_sentence_passes_through_unaligned(align, aligner, caplog):
    long, short = records(align(TOO_LONG, *aligner))
    assert long.metadata["alignment-refused"] == "more than 512 tokens"
    assert (long.text, short.text) == ("(g / go-02)", "(g / go-02~e.0)")
    assert "my graphs.amr, line 2: not aligned" in caplog.text
    with pytest.raises(InputError, match="line 2: more than 512 tokens"):
        align(TOO_LONG, *aligner, "--strict")


def test_a_file_can_be_aligned_in_place_and_a_fault_leaves_it_alone(align, tmp_path):
    path, broken = tmp_path / "my graphs.amr", STYLED + "# ::snt Go\n(g / go-02"
    expected = align(STYLED, "--rules")
    assert align(STYLED, "--rules", "-o", str(path)) == ""
    assert path.read_text() == expected
    with pytest.raises(InputError, match="closing bracket is missing"):
        align(broken, "--rules", "-o", str(path))
    assert path.read_text() == broken
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("flags", [[], ["--rules", "--model", "m"]])
def test_exactly_one_aligner_is_named(flags):
    result = CliRunner().invoke(build_app(["align"]), ["align", str(VALID), *flags])
    assert result.exit_code == 2
    assert "either --model DIR or --rules" in result.output


def test_rules_read_standard_input_without_torch():
    command = [sys.executable, "-X", "importtime", "-m", "amrpipe", "align", "--rules"]
    done = subprocess.run(command, input="# ::snt Go\n(g / go-02)", capture_output=True, text=True)
    assert done.stdout == "# ::snt Go\n# ::tok Go\n(g / go-02~e.0)\n\n"
    assert "torch" not in done.stderr
