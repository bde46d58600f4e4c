import json

import pytest

from amrpipe.corpus.tables import GRAPHS, write_table
from amrpipe.scoring.runs import average_seeds, score_seed
from amrpipe.training.metrics_log import MetricsLog

SENTENCES = 12


def _graph(number, animal, role):
    return f"(s / see-01 :ARG0 (o / {animal} :quant {number}) {role} (r / run-02 :ARG0 (f / fox)))"


def _write_graphs(path, sentence, animal, wrong=0):
    graphs = [_graph(n, animal, ":time" if n < wrong else ":ARG1") for n in range(SENTENCES)]
    records = [f"# ::id owl.{n}\n# ::snt {sentence}\n{graph}" for n, graph in enumerate(graphs)]
    path.write_text("\n\n".join(records) + "\n")


def _write_log(path, corpus, variant, seed):
    start = {"training": "t", "time": 0, "settings": {}, "fingerprint": "", "code_version": ""}
    epochs = [
        {"epoch": n, "losses": {"kl": 900 / n**5, "root": float("nan")}, "dev": {"smatch": n / 9}}
        for n in (1, 2, 3)
    ]
    MetricsLog({**start, "corpus": corpus, "variant": variant, "seed": seed}, epochs).write(path)


@pytest.fixture(scope="session")
def fabricate():
    """Make a results folder. `errors` gives, for each seed of each variant, how many of the 12
    sentences have one wrong triple out of 9."""

    def make(results, corpus, errors, *, test=True, sentence="Owls see foxes run.", animal="owl"):
        data, splits = results / corpus / "data", ["dev", "test"] if test else ["dev"]
        row = {"id": "1", "sentence": "Owls run.", "graph": "(o / owl)", "corpus": corpus}
        write_table(data / "corpus/train.parquet", [{**row, "source": "s", "line": 1}], GRAPHS)
        for split in splits:
            _write_graphs(data / f"{split}.gold.amr", sentence, animal)
        for variant, seeds in errors.items():
            folders = [results / corpus / variant / f"seed-{n + 1}" for n in range(len(seeds))]
            for seed, (folder, wrong) in enumerate(zip(folders, seeds, strict=True), 1):
                folder.mkdir(parents=True, exist_ok=True)
                for split in splits:
                    _write_graphs(folder / f"{split}.amr", sentence, animal, wrong)
                score_seed(folder, data, folder / "scores.json", corpus=corpus, variant=variant)
                _write_log(folder / "metrics.jsonl", corpus, variant, seed)
                words = sentence.split()[:2]
                heat = {"id": sentence, "words": words, "nodes": [animal], "weights": [[0.9, 0.1]]}
                alignments = {"version": 1, "sentences": [] if variant == "pre-align" else [heat]}
                (folder / "alignments.json").write_text(json.dumps(alignments))
            average_seeds([f / "scores.json" for f in folders], folders[0].parent / "scores.json")
        return results

    return make
