import html
import json
import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from amrpipe.report.examples import best_and_worst
from amrpipe.report.gallery import draw_file
from amrpipe.report.page import write_report
from amrpipe.report.results import load_results

SENTENCE = (
    "<blink>Owls</blink> &amp; </svg><script>document.title='ran'</script><img src=x> {{7*7}}"
)
CONCEPT = "<blink>&lt;owl\\N>"
VARIANT = "_<blink>$\\frac$"

# The pages allow no scripts, so they are inspected from a page that frames them.
INSPECTOR = """<!DOCTYPE html><meta charset="utf-8"><pre></pre>
<iframe src="report.html" width="1280"></iframe><iframe src="report.html" width="400"></iframe>
<iframe src="gallery.html" width="400"></iframe><iframe src="gallery.svg"></iframe>
<script>
onload = () => {
  const facts = [...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
    const texts = selector => all(selector).map(element => element.textContent.trim());
    return {
      sections: texts("h2"), sentences: texts(".sentence, .caption"), nodes: texts(".node text"),
      names: texts("tbody th"), words: texts(".heat thead span"),
      foreign: all("blink, script, img:not(.plot)").length,
      images: all("img").map(image => image.naturalWidth > 0),
      brokenLinks: all("a").filter(link => !page.querySelector(link.hash)).length,
      overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
      labelsOutside: all(".node").filter(node =>
        node.lastElementChild.getBBox().width > node.firstElementChild.getBBox().width).length,
      marked: texts("#worst .edge:has([stroke-dasharray]) text"),
      sideBySide: all(".pair").every(
        ({children: [gold, predicted]}) => gold.offsetTop == predicted.offsetTop),
      heat: all(".heat td").map(cell => getComputedStyle(cell).backgroundColor),
    };
  });
  document.querySelector("pre").textContent = JSON.stringify(facts);
};
</script>"""


@pytest.fixture(scope="module")
def site(fabricate, tmp_path_factory):
    errors = {"full": [5, 6], "pre-align": [7], VARIANT: [1]}
    folder = tmp_path_factory.mktemp("site")
    fabricate(folder, "owls", errors, sentence=SENTENCE, animal=CONCEPT)
    write_report(folder, "owls", ["full", "pre-align"], folder / "report.html")
    for name in ("gallery.html", "gallery.svg"):
        draw_file(folder / "owls/data/dev.gold.amr", folder / name)
    return folder


@pytest.fixture(scope="module")
def browsed(site):
    """What Chromium finds in each frame, and the paths that it asked for."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    (site / "inspector.html").write_text(INSPECTOR)
    requested = set()

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requested.add(self.path)

    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        f"--user-data-dir={site / 'profile'}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # without which it will not start as root
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [chromium, *flags, "--dump-dom"]
        command.append(f"http://127.0.0.1:{server.server_port}/inspector.html")
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=180, check=True)
        finally:
            server.shutdown()
    return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", done.stdout)[1])), requested


def test_corpus_text_stays_text_in_the_browser(browsed):
    frames, _ = browsed
    for frame in frames:
        assert frame["foreign"] == 0
        assert set(frame["sentences"]) == {SENTENCE}
        assert CONCEPT in frame["nodes"]
    assert {CONCEPT, VARIANT} <= set(frames[0]["names"])
    assert frames[0]["words"] == SENTENCE.split()[:2]


def test_the_browser_shows_every_part_and_fetches_nothing(browsed):
    (wide, narrow, gallery, _), requested = browsed
    pages = {"/inspector.html", "/report.html", "/gallery.html", "/gallery.svg"}
    assert requested - {"/favicon.ico"} == pages
    assert len(wide["sections"]) == 7
    assert wide["images"] == [True] * 3
    assert wide["heat"] == ["rgba(23, 74, 140, 0.9)", "rgba(23, 74, 140, 0.1)"]
    assert wide["marked"] == [":ARG1", ":time"] * 5
    assert wide["sideBySide"]
    for frame in (wide, narrow, gallery):
        assert (frame["overflow"], frame["brokenLinks"], frame["labelsOutside"]) == (False, 0, 0)


def test_the_page_refers_to_nothing_outside_itself(site):
    page = (site / "report.html").read_text()
    assert all(link.startswith(("#", "data:")) for link in re.findall('(?:src|href)="(.*?)"', page))
    assert not re.search(r"<blink|<script|<link|url\(|@import", page)


def test_errors_are_broken_down_for_models_but_not_for_ablations(site):
    page = (site / "report.html").read_text()
    assert re.findall("<h3>(.*), seed 1</h3>", page) == ["full", html.escape(VARIANT)]
    assert ":ARG1 → :time (5)" in page


def test_the_best_and_the_worst_are_chosen_by_smatch(site):
    run = load_results(site, "owls", ["full"]).main.runs["full"]
    best, worst = best_and_worst(run, site / "owls/data/dev.gold.amr")
    assert [(e.name, e.smatch) for e in best] == [(f"owl.{n}", 1) for n in range(5, 10)]
    assert [e.name for e in worst] == [f"owl.{n}" for n in range(5)]
    assert worst[0].smatch == pytest.approx(8 / 9)


def test_the_least_results_still_make_a_page(fabricate, tmp_path, caplog):
    fabricate(tmp_path, "owls", {"best": [0], "fast": [0]}, test=False)
    for name in ("metrics.jsonl", "alignments.json"):
        for path in tmp_path.rglob(name):
            path.unlink()
    (tmp_path / "owls/fast/seed-1/dev.amr").unlink()
    seed = tmp_path / "owls/best/seed-1"
    (seed / "dev.amr").write_text((seed / "dev.amr").read_text().replace("fox)))", "fox))"))
    write_report(tmp_path, "owls", ["best"], tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    for text in ("no test split", "has an aligner", "No training has left", "Unreadable"):
        assert text in page
    assert "the errors of fast are left out" in caplog.text
