import json

import pytest

from ifthen.audit.language_models.loading import open_language_model
from ifthen.audit.negation import negate
from ifthen.audit.outcomes import support
from ifthen.datasets.copa import read_copa
from ifthen.text.parsing import load_parser
from tests.audit.tiny import COPA


@pytest.mark.parametrize(
    ("sentence", "negated"),
    [
        ("She lost her umbrella.", "She did not lose her umbrella."),
        ("He walks to work.", "He does not walk to work."),
        ("The road was closed.", "The road was not closed."),
        ("They have finished the wall.", "They have not finished the wall."),
        ("I can swim.", "I cannot swim."),
        ("We had a picnic.", "We did not have a picnic."),
        ("The cake got burned.", "The cake did not get burned."),
        ("He slipped and fell.", "He did not slip and fall."),
        ("She quietly closed the door.", "She did not quietly close the door."),
        ("The dog didn't bark.", "The dog barked."),
        ("I can't see.", "I can see."),
        ("Rain.", "It is not true that rain."),
    ],
)
def test_negation(sentence, negated):
    assert negate(load_parser()(sentence)) == negated


def test_the_cause_always_comes_first(data):
    (tea, _), (_, bucket), _ = support(read_copa(data / "copa/copa-dev.xml"))
    assert tea.causal == [
        "The kettle boiled. So Ann made tea.",
        "The kettle boiled. As a result, Ann made tea.",
        "The kettle boiled. As one would expect, Ann made tea.",
        "The kettle boiled. Ann made tea.",
    ]
    assert len(set(bucket.disconfirmed)) == 12
    assert "I spilled the bucket. Yet, somehow the floor was not wet." in bucket.disconfirmed


def test_the_statement_of_lowest_mean_loss_wins(audit, lm, data):
    result = audit("outcomes", "--lm", lm("gpt2"), "--data", data / "copa/copa-dev.xml")
    model = open_language_model(lm("gpt2"))
    supports = support(read_copa(data / "copa/copa-dev.xml"))
    for method, with_contrast in (("zero_shot", 0), ("zero_shot_de", 1)):
        right = 0
        for item, choices in zip(result["items"], supports, strict=True):
            owners = {
                statement: choice
                for choice, own in enumerate(choices)
                for statement in own.causal + own.disconfirmed * with_contrast
            }
            _, best = min(zip((s.mean_loss for s in model.score([*owners])), owners, strict=True))
            assert (item[method]["statement"], item[method]["choice"]) == (best, owners[best])
            right += owners[best] == item["label"]
        low, high = result[method]["interval"]
        assert low <= result[method]["accuracy"] == right / 3 <= high
    assert result["majority"]["accuracy"] == 2 / 3
    assert len(result["free_outcomes"]) == 2 * 3


def test_both_layouts_give_the_same_items(data, tmp_path):
    columns = ("premise", "choice1", "choice2", "question", "label")
    rows = (json.dumps(dict(zip(columns, item, strict=True))) + "\n" for item in COPA)
    (tmp_path / "dev.jsonl").write_text("".join(rows))
    assert read_copa(tmp_path / "dev.jsonl") == read_copa(data / "copa/copa-dev.xml")


def test_hidden_labels_give_choices_but_no_accuracy(audit, cli, lm, tmp_path):
    item = {"premise": "It rained.", "choice1": "I ran.", "choice2": "I sang.", "question": "cause"}
    (tmp_path / "test.jsonl").write_text(json.dumps(item | {"label": -1}))
    arguments = ("outcomes", "--lm", lm("gpt2"), "--data", tmp_path / "test.jsonl")
    result = audit(*arguments)
    assert result["zero_shot"]["accuracy"] is None
    assert result["items"][0]["zero_shot"]["choice"] in (0, 1)
    assert "no labels" in cli("audit", *arguments).stdout


@pytest.mark.parametrize("architecture", ["gpt", "xlnet"])
def test_gpt_and_xlnet(audit, lm, data, architecture):
    options = ("--data", data, "--sample", 1, "--free-outcomes", 0, "--lm", lm(architecture))
    for flags in ([], ["--as-published"]):
        (item,) = audit("outcomes", *options, *flags)["items"]
        assert min(item["zero_shot_de"]["losses"]) > 0


def test_own_events_are_seeded_and_need_no_copa(audit, lm):
    def outcomes(*flags):
        result = audit("outcomes", "--lm", lm("gpt2"), "--event", "I tripped", "--force", *flags)
        return {row["decoding"]: row["outcome"] for row in result["free_outcomes"]}

    first, other = outcomes(), outcomes("--seed", 1)
    assert first == outcomes()
    assert [name for name in first if first[name] != other[name]] == ["top-k 10", "top-p 0.9"]


def test_a_masked_model_is_skipped_with_the_reason(audit, lm, data):
    assert (
        "needs a left-to-right" in audit("outcomes", "--lm", lm("bert"), "--data", data)["skipped"]
    )
