import subprocess
import sys
from threading import Event, Timer

import pytest

from amrpipe.errors import InputError
from amrpipe.inference import arrivals
from amrpipe.inference.arrivals import as_they_come


def test_a_fast_source_fills_its_batches(monkeypatch):
    monkeypatch.setattr(arrivals, "_PATIENCE", 60)
    assert list(as_they_come(range(7), 3)) == [[0, 1, 2], [3, 4, 5], [6]]
    assert list(as_they_come([], 3)) == []


def test_a_slow_source_is_not_waited_for_and_its_fault_comes_in_its_place():
    answered = Event()

    def source():
        yield "first"
        answered.wait(60)
        yield "second"
        raise InputError("not UTF-8")

    batches = as_they_come(source(), 3)
    assert next(batches) == ["first"]
    answered.set()
    assert next(batches) == ["second"]
    with pytest.raises(InputError, match="not UTF-8"):
        next(batches)


def test_parse_answers_each_line_and_can_stop_while_its_input_is_open(tiny_model):
    command = [sys.executable, "-m", "amrpipe", "parse", "--model", tiny_model, "--strict"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--format", "jsonl"], bufsize=0, **pipes) as process:
        watchdog = Timer(120, process.kill)
        watchdog.start()
        try:
            for line in (b"Birds sing.", b"Cats nap."):
                process.stdin.write(line + b"\n")
                assert line in process.stdout.readline()
            process.stdin.write(b"go " * 513 + b"\n")
            assert process.wait() == 1
        finally:
            watchdog.cancel()
        assert process.stderr.read() == b"amrpipe: standard input, line 3: more than 512 tokens\n"
