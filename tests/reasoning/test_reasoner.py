import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ifthen
from ifthen.models.protocol import Candidate
from ifthen.reasoning.infer.selection import Chooser
from ifthen.text.people import bind
from ifthen.text.tails.suitability import screen

SENTENCES = ["Alex thanked Taylor.", "I locked myself out.", "The roof leaked.", "omg bo just quit"]


def shown(text, relation, tails, *, unfiltered=False):
    candidates = [Candidate(tail, -1.0) for tail in tails]
    chooser = Chooser(bind(text), None if unfiltered else screen(text))
    chosen = chooser.choose(relation, candidates, 10)
    return [candidate.template for candidate in chosen]


def test_the_json_has_the_promised_shape(reasoner):
    answer = reasoner.infer("Alex thanked Taylor.", relations=["xintent"], k=3).to_dict()
    assert list(answer) == ["row", "text", "event", "people", "model", "relations"]
    assert answer["event"] == "PersonX thanked PersonY"
    assert re.fullmatch("ifthen-compact@[0-9a-f]{6}", answer["model"])
    intent = answer["relations"]["xIntent"]
    assert 0.5 < intent["applies"] <= 1
    assert [list(tail) for tail in intent["tails"]] == [["text", "template", "log_prob"]] * 3


@pytest.mark.parametrize("text", SENTENCES)
def test_each_relation_gets_k_different_tails_best_first(reasoner, text):
    for answer in reasoner.infer(text, k=10).relations.values():
        texts = [tail.text for tail in answer.tails]
        assert len({re.sub(r"\b(to|be|a|an|the) ", "", text) for text in texts} - {"none"}) == 10
        assert not re.search(r"Person[XYZ]|\b(he|she|his|her|him)\b", " ".join(texts))
        log_probs = [tail.log_prob for tail in answer.tails]
        assert log_probs == sorted(log_probs, reverse=True)


def test_raw_beams_keep_none(reasoner):
    answer = reasoner.infer("Ada ties her shoes.", relations="oEffect", raw=True).relations
    assert answer["oEffect"].tails[0].text == "none"
    assert answer["oEffect"].applies < 0.5


def test_greedy_gives_one_tail_where_none_is_likeliest(reasoner):
    answer = reasoner.infer("Ada ties her shoes.", decoding=ifthen.Greedy()).relations["oReact"]
    assert len(answer.tails) == 1


def test_infer_many_is_lazy_and_agrees_with_infer(reasoner):
    answers = reasoner.infer_many(itertools.cycle(SENTENCES), relations="xWant")
    for row, (text, answer) in enumerate(zip(SENTENCES * 20, answers, strict=False), 1):
        assert (answer.row, answer.text) == (row, text)
        if row > 76:
            alone = reasoner.infer(text, relations="xWant").relations["xWant"].tails
            assert [t.text for t in answer.relations["xWant"].tails] == [t.text for t in alone]


def test_a_shown_tail_scores_what_it_was_shown_with(reasoner):
    for tail in reasoner.infer("Alex helped Taylor.", k=8).relations["oWant"].tails:
        score = reasoner.score("Alex helped Taylor.", "owant", tail.template)
        assert score.log_prob == pytest.approx(tail.log_prob, abs=1e-3)
    by_name, by_variable = (
        reasoner.score("Alex helped Taylor.", "oWant", f"to thank {who}").log_prob
        for who in ("Alex", "PersonX")
    )
    assert by_name == pytest.approx(by_variable)


def test_long_texts_are_answered_and_a_cut_is_reported(reasoner):
    clause = "and then walked slowly along the quiet river bank again "
    assert not reasoner.infer("Ada woke up " + clause * 20, relations="xReact").warnings
    cut = reasoner.infer("Ada woke up " + clause * 60, relations="xReact")
    assert cut.relations["xReact"].tails
    assert "last 141 words were cut" in cut.to_dict()["warnings"][0]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (" \n\u200b", {}, "empty"),
        ("a" * 10_001, {}, "limit is 10,000"),
        ("Ada \ud83d won", {}, "not valid Unicode"),
        (None, {}, "must be a string"),
        ("Ada won.", {"k": 0}, "from 1 to 100"),
        ("Ada won.", {"relations": "xWnat"}, "Closest match: 'xWant'"),
    ],
    ids=range(6),
)
def test_bad_input_names_its_cause(reasoner, text, options, cause):
    with pytest.raises(ifthen.IfThenError, match=cause):
        reasoner.infer(text, **options)


@settings(max_examples=30)
@given(st.text(min_size=1), st.text(min_size=1))
def test_any_text_gets_an_answer(reasoner, text, tail):
    assert len(reasoner.infer(f"a{text}", relations="xReact", k=2).relations["xReact"].tails) == 2
    assert -1e6 < reasoner.score(f"a{text}", "xWant", f"a{tail}").log_prob < 0


def test_paraphrases_count_once():
    tails = ["gets tired", "is tired", "tired", "is not tired", "thanks PersonY", "thanks them"]
    assert shown("Ada ran.", "xEffect", tails) == ["gets tired", "is not tired", "thanks PersonY"]


def test_fragments_are_left_out():
    whole = ["gets yelled at", "to be cared for", "to move on", "to have someone to talk to"]
    fragments = ["to", "to go to", "to buy a", "to get", "gets", "to sing and sing", "none"]
    assert shown("Ada ran.", "xWant", fragments + whole) == whole


def test_echoes_of_the_event_are_left_out():
    tails = ["to forget PersonY's birthday", "to apologize"]
    assert shown("Ada forgot Bo's birthday.", "xIntent", tails) == ["to apologize"]
    assert shown("Ada didn't pass the exam.", "xWant", ["to pass the exam"]) == ["to pass the exam"]
    assert shown("Ada hugged Bo.", "oWant", ["to hug PersonX"]) == ["to hug PersonX"]


def test_unsuitable_tails_need_the_subject_or_the_option():
    tails = ["to have sex", "to sleep"]
    assert shown("Ada went home.", "xWant", tails) == ["to sleep"]
    assert shown("Ada went home.", "xWant", tails, unfiltered=True) == tails
    assert shown("Ada bought condoms.", "xWant", tails) == tails
