"""Uses everything in `stored/`, from a copy of it that is the working folder.

The first release recorded what these functions gave, and the tests ask them again.
"""

import io
import json
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from fastapi.testclient import TestClient

import ifthen
from ifthen import evaluation
from ifthen.annotation import Project
from ifthen.cli.app import run
from ifthen.web.app import create_app
from tests import toy
from tests.released import interface

MODELS = ("compact", "gru", "seq2seq", "nearest-neighbor", "most-frequent")
TEXT = "Ada insulted Bo."
STORY = "Ada was hungry. Ada baked bread. Ada ate the bread."
QUESTION = {"context": TEXT, "question": "How does Ada feel?", "choices": ["guilty", "tired"]}

_MODEL = "--model compact --threads 1"
UNFINISHED_TRAINING = {
    f"{kind}-run": f"train --from {kind} --train triples.tsv --epochs 3 --batch-size 2 "
    f"--threads 1 --output {kind}-run"
    for kind in ("compact", "gru")
}
UNFINISHED_FILES = {
    "inferred.jsonl": f"infer --input texts.txt -r xReact -k 1 {_MODEL} --output inferred.jsonl",
    "scored.jsonl": f"score --input dev.tsv {_MODEL} --output scored.jsonl",
}
UNFINISHED_WITH_BUNDLED = "infer --input texts.txt -r xReact -k 1 --output bundled.jsonl"
AUDIT = "audit outcomes --lm lm --copa copa.xml --free-outcomes 0"

_COMMANDS = (
    f"infer '{TEXT}' {_MODEL}",
    f"infer '{TEXT}' --evidence --graph graph.db {_MODEL}",
    f"infer --input triples.tsv --output out.jsonl {_MODEL}",
    f"score '{TEXT}' xReact guilty {_MODEL}",
    f"choose --input question.jsonl {_MODEL}",
    f"chain '{TEXT}' -r xIntent {_MODEL}",
    "story story.txt --threads 1",  # with the bundled model, which finds links in it
    "relations",
    "evaluate --gold triples.tsv --model most-frequent --model nearest-neighbor",
    "evaluate --gold triples.tsv --predictions out.jsonl",
    "graph sources --graph graph.db",
    "graph stats --graph graph.db",
    "graph show 'PersonX bakes bread' --graph graph.db",
    "graph search bread --graph graph.db",
    "graph search bread --meaning --graph graph.db --model compact",
    "graph overlap triples.tsv --graph graph.db",
    "graph import triples.tsv --graph new.db",
    "graph split --graph new.db",
    "annotate status project.db",
    "annotate quality project.db",
    "annotate results project.db",
    "calibrate most-frequent --dev dev.tsv",
    AUDIT,
)
_BODIES = {
    "infer": {"text": TEXT},
    "score": {"text": TEXT, "relation": "xReact", "tails": ["guilty"]},
    "choose": QUESTION,
    "chain": {"text": TEXT, "relations": ["xIntent"]},
    "story": {"text": STORY},
}
_ADDRESSES = (
    "/healthz",
    "/v1/relations",
    "/v1/graph/relations",
    "/v1/graph/events",
    "/v1/graph/search?query=bread",
    "/v1/graph/search?query=bread&meaning=true",
    "/v1/graph/show?text=PersonX+bakes+bread",
    "/v1/graph/show",  # an error
)


def command(line):
    """Run a command line, which must succeed, and return what it printed."""
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        code = run(shlex.split(line))
    assert code == 0, f"{line}: {stderr.getvalue()}"
    return stdout.getvalue()


def lines(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def command_keys():
    Path("story.txt").write_text(STORY)
    Path("question.jsonl").write_text(json.dumps(QUESTION | {"label": 0}))
    described = {
        f"ifthen {line}": interface.keys(json.loads(command(f"{line} --json")))
        for line in _COMMANDS
    }
    command(f"score --input triples.tsv --output scores.jsonl {_MODEL}")
    return described | {name: interface.keys(lines(name)) for name in ("out.jsonl", "scores.jsonl")}


def server():
    app = create_app(ifthen.load("compact", threads=1), graph=ifthen.Graph("graph.db"))
    with TestClient(app, base_url="http://127.0.0.1") as client:
        described = interface.routes(client.get("/openapi.json").json())
        replies = {address: client.get(address) for address in _ADDRESSES}
        replies |= {f"/v1/{to}": client.post(f"/v1/{to}", json=b) for to, b in _BODIES.items()}
        described |= {page: {} for page in ("/", "/metrics") if client.get(page).is_success}
    return described | {
        f"{reply.status_code} from {address}": interface.keys(reply.json())
        for address, reply in replies.items()
    }


def result_attributes():
    reasoner, graph = ifthen.load("compact", threads=1), ifthen.Graph("graph.db")
    project = Project("project.db")
    gold = evaluation.select_gold(evaluation.load_triples("triples.tsv"))
    results = {
        "infer": reasoner.infer(TEXT),
        "score": reasoner.score(TEXT, "xReact", "guilty"),
        "choose": reasoner.choose(*QUESTION.values()),
        "chain": reasoner.chain(TEXT, relations="xIntent"),
        "story": reasoner.story(STORY),
        "infer_file": ifthen.infer_file(reasoner, "triples.tsv", "out.jsonl"),
        "Graph.sources": graph.sources(),
        "Graph.show": graph.show("PersonX bakes bread"),
        "Graph.search": graph.search("bread"),
        "Graph.stats": graph.stats(),
        "Graph.check_split": graph.check_split(),
        "Graph.import_files": graph.import_files("dev.tsv"),
        "Project.status": project.status(),
        "Project.quality": project.quality(),
        "Project.results": project.results(),
        "evaluate": evaluation.evaluate(gold, evaluation.predict(reasoner, gold)),
    }
    return {name: interface.attributes(result) for name, result in results.items()}


INTERFACE = {
    "python": interface.python_names,
    "results": result_attributes,
    "commands": interface.commands,
    "json": command_keys,
    "server": server,
}


def model_values(folder):
    """What the weights say of events, which no reading of people or choice of tails changes."""
    reasoner = ifthen.load(folder, threads=1)
    triples = [
        ifthen.Triple(e, r, tails[0]) for e in toy.GRAPH for r, tails in toy.GRAPH[e].items()
    ]
    inferences = list(reasoner.infer_many(toy.GRAPH, k=1, raw=True))
    answers = [answer for inference in inferences for answer in inference.relations.values()]
    scores = list(reasoner.score_many(triples))
    return {
        "name": reasoner.name,
        "relations": list(reasoner.relations),
        "tails": [answer.tails[0].template for answer in answers],
        "applies": [answer.applies for answer in answers],
        "log_probs": [score.log_prob for score in scores],
        "plausibilities": [score.plausibility for score in scores],
    }


def graph_values():
    graph = ifthen.Graph("graph.db")
    graph.export("graph.jsonl", provenance=True)
    graph.export("atomic.jsonl", format="atomic")
    return {"triples": lines("graph.jsonl"), "answers": lines("atomic.jsonl")}


def project_values():
    project = Project("project.db")
    project.export("answers.jsonl")
    reports = ("status", "quality", "results")
    values = {name: json.loads(command(f"annotate {name} project.db --json")) for name in reports}
    return values | {"answers": lines("answers.jsonl")}


def history(folder):
    epochs = json.loads(Path(folder, "ifthen.json").read_bytes())["training"]["history"]
    return [{"epoch": epoch["epoch"], "train_loss": epoch["train_loss"]} for epoch in epochs]
