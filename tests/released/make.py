"""Made `stored/` and `recorded/`, with the code of release 0.1.0 (commit 9eb61bd):

    PYTHONPATH=CHECKOUT_OF_THAT_COMMIT/src python -m tests.released.make

They stand for what users hold, so a failing test is never mended by making them again.
"""

import json
import os
import shutil
from contextlib import chdir, suppress
from functools import partial
from itertools import product
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from unittest.mock import patch

import ifthen
from ifthen import evaluation
from ifthen.annotation import Project, draw_sample
from ifthen.batch.results import Results
from ifthen.training.checkpoint import Checkpoint
from tests import toy
from tests.annotation.simulated import work
from tests.audit import tiny
from tests.released import tour

HERE = Path(__file__).resolve().parent
TRAIN = "train --train triples.tsv --threads 1"


def shrunk(config, **sizes):
    """No option makes a network small enough to keep in the repository."""
    return patch(config, partial(resolve_name(config), **sizes))


def make_inputs(scratch):
    toy.write_triples(Path("triples.tsv"))
    days = [f"on {day} number {n}" for day, n in product(["Monday", "Friday"], range(9))]
    varied = {f"{event} {day}": toy.GRAPH[event] for event, day in product(toy.GRAPH, days)}
    toy.write_triples(Path("dev.tsv"), varied)
    Path("texts.txt").write_text("".join(f"{event}\n" for event in varied))
    shutil.copy(tiny.write_data(scratch) / "copa/copa-dev.xml", "copa.xml")
    tiny.write_model("gpt2", Path("lm"))


def make_models():
    bert, bart = toy.write_bert(Path("bert")), toy.write_bart(Path("bart"))
    for line in (
        f"--arch compact --base {bert} --epochs 150 --learning-rate 0.005 --output compact",
        "--arch event2involuntary --epochs 150 --learning-rate 0.02 --output gru",
        f"--arch seq2seq --base {bart} --epochs 120 --learning-rate 0.01 --output seq2seq",
        "--arch nearest-neighbor --output nearest-neighbor",
        "--arch most-frequent --output most-frequent",
    ):
        tour.command(f"{TRAIN} {line}")
    for base in (bert, bart):
        shutil.rmtree(base)
    tour.command("calibrate compact --dev dev.tsv --threads 1")
    for line in tour.UNFINISHED_TRAINING.values():
        interrupt(line, after=(Checkpoint, "save"))


def make_graph():
    Path("atomic.csv").write_text(
        "event,xReact,oReact,prefix,split,worker\n"
        'PersonX naps,"[""calm"", ""Calm""]","[""none""]","[""naps""]",dev,Zoë\n'
        'PersonX naps,"[""rested""]",[],"[""naps""]",dev,Al\n',
        encoding="utf-8",
    )
    # From standard input, for a graph notes the path of a file.
    for name in ("triples.tsv", "atomic.csv"):
        with Path(name).open() as file, patch("sys.stdin", file):
            ifthen.Graph("graph.db").import_files("-", name=name)
    ifthen.Graph("graph.db").split()
    Path("atomic.csv").unlink()


def make_project():
    project = Project.create("project.db", list(toy.GRAPH)[:2], workers=2, pay=0.1)
    tokens = project.invite(["ann", "bob", "cy", "di", "ed"])
    work(project, "ann", "bob", "ann")
    project.validate(judges=1)
    gold = draw_sample(evaluation.load_triples("triples.tsv"), events=2, relations="xReact")
    project.compare(gold, [evaluation.predict(ifthen.load("gru"), gold)], judges=2)
    work(project, "cy", "di", accept=lambda option: len(option) % 3 > 0)
    project.add(["PersonX runs a marathon"])
    project.revoke("ed")
    return tokens


def interrupt(line, *, after):
    """Press Ctrl-C once the method `after` has stored something."""
    store = getattr(*after)

    def store_and_stop(*arguments):
        store(*arguments)
        raise KeyboardInterrupt

    with patch.object(*after, store_and_stop), suppress(AssertionError):
        tour.command(line)


def in_a_copy(function):
    with TemporaryDirectory() as copy:
        shutil.copytree(HERE / "stored", copy, dirs_exist_ok=True)
        with chdir(copy):
            return function()


def finished_values():
    values = {"audit": json.loads(tour.command(f"{tour.AUDIT} --json"))["zero_shot"]}
    for output, line in tour.UNFINISHED_TRAINING.items():
        tour.command(f"{line} --resume")
        values[output] = tour.history(output)
    for output, line in tour.UNFINISHED_FILES.items():
        tour.command(f"{line} --resume")
        values[output] = tour.lines(output)[0]
    return values


def record(name, values):
    entries = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in values.items())
    (HERE / "recorded" / f"{name}.json").write_text("{\n" + ",\n".join(entries) + "\n}\n")


@shrunk("ifthen.training.compact.start.CompactConfig", width=32, layers=1, heads=2, hidden=32)
@shrunk("ifthen.training.gru.start.GruConfig", hidden=16)
def main():
    assert ifthen.__version__ == "0.1.0"
    os.environ["IFTHEN_HOME"] = "home"
    for name in ("stored", "recorded"):
        (HERE / name).mkdir()
    with TemporaryDirectory() as scratch, chdir(HERE / "stored"):
        make_inputs(Path(scratch))
        make_models()
        make_graph()
        tokens = make_project()
        for line in (*tour.UNFINISHED_FILES.values(), tour.UNFINISHED_WITH_BUNDLED):
            interrupt(line, after=(Results, "add"))
        tour.command(tour.AUDIT)
    for name, describe in tour.INTERFACE.items():
        record(name, in_a_copy(describe))
    values = {name: in_a_copy(partial(tour.model_values, name)) for name in tour.MODELS}
    values |= {"graph": in_a_copy(tour.graph_values), "project": in_a_copy(tour.project_values)}
    record("values", values | in_a_copy(finished_values) | {"tokens": tokens})


if __name__ == "__main__":
    main()
