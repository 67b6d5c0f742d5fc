import pytest

import ifthen
from ifthen.knowledge import RELATIONS_BY_NAME, Triple
from ifthen.training.baselines import build_baseline

WORLD = {
    "PersonX skips lunch": {"xEffect": ["gets hungry"], "xIntent": ["to save time"]},
    "PersonX gets hungry": {"xWant": ["to cook dinner"], "xNeed": ["to skip lunch"]},
    "PersonX cooks dinner": {
        "xNeed": ["to buy groceries", "to get hungry"],
        "xEffect": ["burns the rice", "gets hungry"],
    },
    "PersonX burns the rice": {"xWant": ["to order pizza"], "xNeed": ["to cook dinner"]},
    "PersonX orders pizza": {"xNeed": ["to burn the rice"], "xReact": ["lazy"]},
    "PersonX buys groceries": {"xNeed": ["to earn money"]},
    "PersonX insults PersonY": {
        "xIntent": ["to feel strong"],
        "xReact": ["smug"],
        "oReact": ["hurt"],
        "oWant": ["to slap PersonX"],
    },
    "PersonX slaps PersonY": {
        "xNeed": ["PersonY insulted PersonX"],
        "xReact": ["guilty"],
        "oReact": ["shocked"],
        "oEffect": ["cries"],
    },
    "PersonX does something": {"xAttr": ["busy"]},
    "something happens to PersonX": {},
    "PersonX ___": {},
}


@pytest.fixture(scope="session")
def small_world(tmp_path_factory):
    """A nearest-neighbour model whose answers are known, since it remembers only `WORLD`."""
    triples = [
        Triple(event, relation, tail, count=20)
        for event, answers in WORLD.items()
        for relation in RELATIONS_BY_NAME
        for tail in answers.get(relation, ["none"])
    ]
    folder = tmp_path_factory.mktemp("small-world")
    build_baseline("nearest-neighbor", triples, folder, name="small-world")
    return ifthen.load(folder)


@pytest.fixture(scope="session")
def compact(toy_model):
    """A tiny model of the bundled one's kind: it follows views, and has vectors and a critic."""
    return ifthen.load(toy_model, threads=1)


@pytest.fixture
def readings(compact, monkeypatch):
    """What `compact` is asked to generate from."""
    asked, generate = [], compact.model.generate

    def watched(events, *arguments, **options):
        asked.extend(events)
        return generate(events, *arguments, **options)

    monkeypatch.setattr(compact.model, "generate", watched)
    return asked
