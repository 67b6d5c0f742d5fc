"""ATOMIC's model comparison: the four GRU systems, the baselines and the bundled model.

    python benchmarks/paper_models.py TRAIN DEV WORK [--vectors FILE] [--base ENCODER] [--plot SVG]

WORK keeps each model and its predictions. A second run trains and predicts only what is missing,
goes on with an interrupted run, and notices a new bundled model.
"""

import argparse
import json
import resource
import sys
import time
from dataclasses import replace
from pathlib import Path

import ifthen
from ifthen.evaluation import TrainingData, compare, evaluate, read_predictions, select_gold
from ifthen.files.writing import write_table
from ifthen.graph.sources import load_triples
from ifthen.models.folder import MANIFEST
from ifthen.training import run
from ifthen.training.observer import Observer
from ifthen.training.request import Request

SYSTEMS = ("9enc9dec", "event2involuntary", "event2personxy", "event2prepost")
BASELINES = ("most-frequent", "nearest-neighbor")
BUNDLED = "ifthen-compact"
# BLEU-2 on the test split, as Bosselut et al. (2019) reprint it.
PUBLISHED = dict(zip(SYSTEMS, (10.01, 9.67, 9.24, 9.93), strict=True)) | {"nearest-neighbor": 6.61}
BLEU_MARGIN, EPOCH_SECONDS, GIGABYTES = 1.0, 300, 4


def train(arch, arguments):
    """Train one model unless it is there, and log what each epoch cost."""
    output = arguments.work / arch
    if (output / MANIFEST).exists():
        return
    log_file, started = arguments.work / f"{arch}.epochs.jsonl", []

    def on_step(done, total):
        started[:] = started or [time.process_time()]

    def on_epoch(result):
        cost = {
            "epoch": result.epoch,
            "dev_loss": result.dev_loss,
            # A run that was killed after an epoch's last step resumes with no step to time.
            "cpu_seconds": time.process_time() - started.pop() if started else 0,
            "gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
        }
        with log_file.open("a" if result.epoch > 1 else "w") as log:
            print(json.dumps(cost), file=log)
        print(arch, cost, file=sys.stderr)

    gru = {"vectors": arguments.vectors, "base": arguments.base, "patience": 1, "threads": 1}
    request = Request(
        arch=arch,
        train=(arguments.train,),
        dev=arguments.dev,
        output=output,
        resume=True,
        **(gru if arch in SYSTEMS else {}),
    )
    run.train(request, Observer(on_step=on_step, on_epoch=on_epoch))


def predictions(name, gold, work):
    """Return a model's ten raw beams for each gold pair whose relation it has."""
    reasoner = ifthen.load(name if name == BUNDLED else work / name)
    path = work / f"{reasoner.name}.{gold.digest}.jsonl"
    if not path.exists():
        rows = (
            (inference.text, relation, [tail.template for tail in answer.tails])
            for inference in reasoner.infer_many(gold.events, k=10, raw=True)
            for relation, answer in inference.relations.items()
        )
        write_table(path, ("head", "relation", "generations"), rows)
    return replace(read_predictions(path, gold), name=reasoner.name, decoding="raw-beams")


def print_scores(scores):
    relations = list(scores[BUNDLED].by_relation)
    print_row("model", *relations)
    print_row(*["---"] * (len(relations) + 1))
    for name, of_model in scores.items():
        found = of_model.by_relation
        print_row(f"`{name}`", *(f"{found[r].bleu2:.1f}" if r in found else "" for r in relations))
    print()
    print_row("model", "BLEU-2", "published", "hit@10", "BLEU-2 gain", "hit@10 gain")
    print_row(*["---"] * 6)
    for name, of_model in scores.items():
        gains = compare(of_model, scores["9enc9dec"]).values() if name in SYSTEMS[1:] else ()
        cells = [f"{g.value:+.2f} ({g.interval[0]:+.2f} to {g.interval[1]:+.2f})" for g in gains]
        bleu, hit = f"{of_model.overall.bleu2:.2f}", f"{of_model.overall.hit_at_10:.1f}"
        print_row(f"`{name}`", bleu, PUBLISHED.get(name, ""), hit, *(cells or ["", ""]))
    print(f"\nGains are over 9enc9dec, on the pairs that both answer.\n{scores[BUNDLED].recipe}\n")


def print_costs(work):
    """Print what training took, and return whether every epoch kept to the limits."""
    print_row("model", "epochs", "best dev loss", "CPU seconds an epoch, at most", "peak GB")
    print_row(*["---"] * 5)
    cheap = True
    for arch in SYSTEMS:
        epochs = [*map(json.loads, (work / f"{arch}.epochs.jsonl").read_text().splitlines())]
        loss = min(epoch["dev_loss"] for epoch in epochs)
        seconds, memory = (max(e[key] for e in epochs) for key in ("cpu_seconds", "gigabytes"))
        print_row(f"`{arch}`", len(epochs), f"{loss:.3f}", f"{seconds:.0f}", f"{memory:.1f}")
        cheap &= seconds <= EPOCH_SECONDS and memory <= GIGABYTES
    return cheap


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|")


def plot(scores, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    names = list(scores)
    for axes, measure, title in zip(
        panels, ("bleu2", "hit_at_10"), ("BLEU-2", "hit@10 (%)"), strict=True
    ):
        values = [getattr(scores[name].overall, measure) for name in names]
        axes.plot(values, names, "o", label="dev, with its 95% interval")
        axes.hlines(names, *zip(*(scores[name].intervals[measure] for name in names), strict=True))
        axes.set_xlabel(title)
        axes.grid(axis="y", color="0.9")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].plot(PUBLISHED.values(), list(PUBLISHED), "x", color="0.3", label="published, test")
    panels[0].invert_yaxis()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def meets_targets(scores):
    """Hold hit@10 to `event-blind`: the raw beams of `most-frequent` waste places on repeats."""
    blind = scores["event-blind"]
    return all(
        scores[arch].overall.bleu2 >= PUBLISHED[arch] - BLEU_MARGIN
        and compare(scores[arch], blind)["hit_at_10"].value > 0
        for arch in SYSTEMS
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("train", type=Path, help="such as ATOMIC's v4_atomic_trn.csv")
    parser.add_argument("dev", type=Path, help="such as ATOMIC's v4_atomic_dev.csv")
    parser.add_argument("work", type=Path, help="a folder for the models and their predictions")
    parser.add_argument("--vectors", type=Path, help="GloVe's file, or other word vectors")
    parser.add_argument("--base", help="ELMo's folder, or a Hugging Face encoder")
    parser.add_argument("--plot", type=Path, help="default: comparison.svg in WORK")
    arguments = parser.parse_args()

    work = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    for arch in (*SYSTEMS, *BASELINES):
        train(arch, arguments)
    gold = select_gold(load_triples(arguments.dev))
    names = (*BASELINES, *SYSTEMS, BUNDLED)
    blind = TrainingData(load_triples(arguments.train, split="train")).event_blind(gold)
    scores = {blind.name: evaluate(gold, blind)}
    scores |= {name: evaluate(gold, predictions(name, gold, work)) for name in names}
    print_scores(scores)
    plot(scores, arguments.plot or work / "comparison.svg")
    met = print_costs(work) and meets_targets(scores)
    print(f"\nTargets {'met' if met else 'MISSED'}.")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
