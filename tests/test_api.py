import inspect
import re

import pytest

import ifthen
from tests import toy

NAME = re.compile(r"\b[A-Z]\w+")
PLAIN = {"Any", "Iterator", "Path", "None", "Vectors", "DataFrame"}


def test_every_exported_name_exists():
    assert all(getattr(ifthen, name) is not None for name in ifthen.__all__)


@pytest.mark.parametrize("owner", [ifthen, ifthen.Reasoner, ifthen.Graph, ifthen.MeaningSearch])
def test_what_a_public_function_returns_is_public(owner):
    functions = inspect.getmembers(owner, inspect.isfunction)
    returned = {
        name
        for called, function in functions
        if not called.startswith("_")
        for name in NAME.findall(str(function.__annotations__["return"]))
    }
    assert returned and returned - PLAIN <= set(ifthen.__all__)


def test_a_model_is_trained_and_calibrated_from_python(tmp_path):
    things = "bread soup jam tea rice pie cake stew fudge pasta salad curry".split()
    graph = {
        f"PersonX {verb} {thing}": {"xWant": [f"to taste the {thing}", f"to share the {thing}"]}
        for verb in ("buys", "orders", "serves")
        for thing in things
    }
    triples = toy.write_triples(tmp_path / "triples.tsv", graph)
    folder = ifthen.train(triples, tmp_path / "model", arch="nearest-neighbor")
    with pytest.raises(ifthen.ModelError, match="no critic"):
        ifthen.load(folder).score_many([], min_plausibility=0.5)
    assert ifthen.calibrate(folder, triples).report["auc"] > 0.5
    assert (
        0 < ifthen.load(folder).score("Al buys tea.", "xWant", "to taste the tea").plausibility < 1
    )
    with pytest.raises(ifthen.InputError, match="`epochs=` must be a number from"):
        ifthen.train(triples, tmp_path / "other", arch="compact", epochs=0)
