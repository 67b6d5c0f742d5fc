"""`Reasoner`: the way into ifthen from Python."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, overload

from ifthen.errors import InputError
from ifthen.knowledge import Triple, default_relations, select_relations
from ifthen.models.decoding import Beam, Decoding
from ifthen.models.loading import load_model
from ifthen.models.protocol import Model
from ifthen.progress import Report
from ifthen.reasoning.checks import check_chain, check_k
from ifthen.reasoning.embed import Vectors, embed_all
from ifthen.reasoning.infer.generation import Answerer
from ifthen.reasoning.infer.inferences import infer_rows
from ifthen.reasoning.infer.results import Inference
from ifthen.reasoning.plausibility import Judge
from ifthen.reasoning.references import ModelReference
from ifthen.reasoning.rows import (
    About,
    Contexts,
    Errors,
    Failure,
    batches,
    check_errors,
    raising,
    refuse_table,
    with_views,
)
from ifthen.reasoning.score import Score, check_threshold, score_rows
from ifthen.reasoning.views import Context, People, View

# What `infer` does not need is imported on first use, to keep the first answer quick.
if TYPE_CHECKING:
    from ifthen.datasets.questions import Question
    from ifthen.reasoning.chain.results import Chain
    from ifthen.reasoning.choose.results import Decision, Decisions
    from ifthen.reasoning.story.results import Story

StoryPeople = Sequence[str] | Mapping[str, str | None]

_BEAM = Beam()
_QUESTIONS_PER_BATCH = 32


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    threads: int | None = None,
    prompt: str | None = None,
) -> "Reasoner":
    """Load the bundled model, or the one in a folder or on the Hugging Face hub.

    Args:
        model: One of ifthen's, or a COMET checkpoint as transformers saves it.
        threads: Default: the cores that this process may use, up to four.
        prompt: What a COMET checkpoint was trained on, such as " {event}{relation}[GEN]".
            Default: the one that its tokenizer points to.
    """
    return Reasoner(load_model(model, threads=threads, prompt=prompt), threads=threads)


class Reasoner:
    """Answers questions about everyday sentences with one model. Threads may share it.

    It pickles as a reference to its model's folder, which each process loads once.

    Attributes:
        name: The model's name with a digest of its content.
        relations: Those that are answered when none is named.
        all_relations: Every relation that the model has.
    """

    def __init__(self, model: Model, *, threads: int | None = None) -> None:
        self.model = model
        self._threads = threads
        self.name = model.manifest.label
        self.all_relations = model.manifest.relations
        self.relations = default_relations(self.all_relations)
        self._judge = Judge(model)

    def __repr__(self) -> str:
        return f"<Reasoner {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (ModelReference.to(self.model, self._threads),)

    def select(self, relations: str | Iterable[str] | None) -> tuple[str, ...]:
        """Return the relations that a `relations` argument stands for, in the order answered."""
        if relations is None:
            return self.relations
        return select_relations(relations, self.all_relations)

    def infer(
        self,
        text: str,
        *,
        relations: str | Iterable[str] | None = None,
        k: int = 5,
        about: str | None = None,
        context: Context = None,
        people: People | None = None,
        decoding: Decoding = _BEAM,
        raw: bool = False,
        unfiltered: bool = False,
    ) -> Inference:
        """Infer what came before a sentence, what follows, and how its people feel.

        Args:
            text: A sentence, or an event with PersonX, PersonY and PersonZ for its people.
            relations: Relation or group names in any case, or "all". Default: `self.relations`.
            k: How many different tails to give for each relation.
            about: Whose view to take: anyone in the text or context, "speaker" or "listener".
            context: Earlier sentences or turns, oldest first. The answers are about `text`.
            people: Who is who, in place of the guess: names in the order X, Y, Z, or by variable.
            decoding: `Beam()`, `Greedy()` or `Sample()`.
            raw: Give the decoder's own output, with its repeats and "none".
            unfiltered: Keep sexual, self-harm and profane tails that the text did not call for.
        """
        check_k(k)
        selected = self.select(relations)
        answerer = Answerer(self._judge, selected, k, decoding, raw=raw, unfiltered=unfiltered)
        (inference,) = infer_rows(self.model, answerer, [(text, View(people, about, context))])
        if isinstance(inference, Failure):
            raise InputError(inference.error)
        return inference

    @overload
    def infer_many(
        self, texts: Iterable[str], *, relations: str | Iterable[str] | None = ..., k: int = ...,
        about: About = ..., context: Context = ..., contexts: Contexts = ...,
        people: People | None = ..., decoding: Decoding = ..., raw: bool = ...,
        unfiltered: bool = ..., errors: Literal["raise"] = ...,
    ) -> Iterator[Inference]: ...  # fmt: skip

    @overload
    def infer_many(
        self, texts: Iterable[str], *, relations: str | Iterable[str] | None = ..., k: int = ...,
        about: About = ..., context: Context = ..., contexts: Contexts = ...,
        people: People | None = ..., decoding: Decoding = ..., raw: bool = ...,
        unfiltered: bool = ..., errors: Errors,
    ) -> Iterator[Inference | Failure]: ...  # fmt: skip

    def infer_many(
        self,
        texts: Iterable[str],
        *,
        relations: str | Iterable[str] | None = None,
        k: int = 5,
        about: About = None,
        context: Context = None,
        contexts: Contexts = None,
        people: People | None = None,
        decoding: Decoding = _BEAM,
        raw: bool = False,
        unfiltered: bool = False,
        errors: Errors = "raise",
    ) -> Iterator[Inference | Failure]:
        """Like `infer` for each text: lazy, batched and in order. Options are checked at once.

        `about` may hold a person for each text. `context` is shared by all, and `contexts` holds
        one for each. With `errors="record"` a bad row gives a `Failure` in place of raising.
        """
        if isinstance(texts, str):
            raise InputError("infer_many takes several texts. For one, call infer.")
        refuse_table(texts)
        check_k(k)
        check_errors(errors)
        selected = self.select(relations)
        answerer = Answerer(self._judge, selected, k, decoding, raw=raw, unfiltered=unfiltered)
        rows = with_views(texts, self.model, people, about, context, contexts)
        results = infer_rows(self.model, answerer, rows)
        return raising(results) if errors == "raise" else results

    def embed(
        self,
        texts: Iterable[str],
        relations: str | Iterable[str] | None = None,
        *,
        about: About = None,
        context: Context = None,
        contexts: Contexts = None,
        people: People | None = None,
        errors: Errors = "raise",
    ) -> Vectors:
        """Return float32 of shape (texts, relations, width), with both in the order asked.

        The options are those of `infer_many`. With `errors="record"` a bad row is logged, and
        keeps its place as NaN.
        """
        refuse_table(texts)
        check_errors(errors)
        texts = [texts] if isinstance(texts, str) else texts
        rows = with_views(texts, self.model, people, about, context, contexts)
        return embed_all(self.model, self.select(relations), rows, errors)

    def score(
        self,
        text: str,
        relation: str,
        tail: str,
        *,
        about: str | None = None,
        context: Context = None,
        people: People | None = None,
    ) -> Score:
        """Score a tail of your own. It may speak of the people by name or by variable."""
        rows = [(Triple(text, relation, tail), View(people, about, context))]
        (score,) = score_rows(self._judge, rows, plausibility=True)
        return score

    def score_many(
        self,
        triples: Iterable[Triple],
        *,
        about: About = None,
        context: Context = None,
        contexts: Contexts = None,
        people: People | None = None,
        plausibility: bool = True,
        min_plausibility: float | None = None,
    ) -> Iterator[Score]:
        """Like `score` for each triple: lazy, batched and in order. Views are as for `infer_many`.

        Without `plausibility` it gives log-probabilities alone, several times faster. With
        `min_plausibility` it gives only the scores that reach it, and `row` tells which they are.
        """
        refuse_table(
            triples, 'Pass map(ifthen.Triple, table["event"], ...) with its three columns.'
        )
        check_threshold(self._judge, min_plausibility)
        rows = with_views(triples, self.model, people, about, context, contexts)
        if min_plausibility is None:
            return score_rows(self._judge, rows, plausibility=plausibility)
        scores = score_rows(self._judge, rows, plausibility=True)
        return (score for score in scores if (score.plausibility or 0) >= min_plausibility)

    def choose(self, context: str, question: str, choices: Sequence[str]) -> "Decision":
        """Pick the likeliest answer to a question in words, to "cause", "effect" or a relation."""
        from ifthen.datasets.questions import Question

        (decision,) = self.choose_many([Question(context, question, choices)])
        return decision

    def choose_many(self, questions: Iterable["Question"]) -> Iterator["Decision"]:
        """Like `choose` for each question: lazy, batched and in order."""
        from ifthen.reasoning.choose.decisions import decide

        for batch in batches(enumerate(questions, 1), _QUESTIONS_PER_BATCH):
            yield from decide(self._judge, batch)

    def choose_file(
        self,
        source: str | os.PathLike[str],
        *,
        split: str | None = None,
        encoding: str | None = None,
        first_label: int | None = None,
        report: Report | None = None,
    ) -> "Decisions":
        """Answer COPA, Social IQa or a table of your own. A bad row does not stop the others.

        Args:
            source: A file, Social IQa's zip or folder, or "-" for standard input.
            split: Which part of that zip or folder. Default: dev.
            encoding: Overrides the default, which is UTF-8 or what a byte-order mark says.
            first_label: The label of the first choice, 0 or 1. Default: what the labels show.
            report: Called now and then with the rows done and their total.
        """
        from ifthen.datasets.questions import read_questions
        from ifthen.reasoning.choose.decisions import decide_rows
        from ifthen.reasoning.choose.results import Decisions

        rows = read_questions(source, split=split, encoding=encoding, first_label=first_label)
        items: list[Decision | Failure] = []
        for batch in batches(enumerate(rows, 1), _QUESTIONS_PER_BATCH):
            items += decide_rows(self._judge, batch)
            if report:
                report(len(items), len(rows))
        return Decisions(self.name, tuple(items))

    def chain(
        self,
        text: str,
        *,
        relations: str | Iterable[str] | None = None,
        depth: int = 2,
        k: int = 2,
        to: str | None = None,
        about: str | None = None,
        context: Context = None,
        people: People | None = None,
        unfiltered: bool = False,
        report: Report | None = None,
    ) -> "Chain":
        """Follow a sentence's causes backward and its effects forward, or find paths to another.

        Args:
            text: A sentence, or an event.
            relations: Which to follow, such as "effects". Default: all causes and effects, with
                isAfter and isBefore.
            depth: Steps in each direction, or with `to` the most events between the two.
            k: Branches at each step, or with `to` how many paths.
            to: A later event. Its pronouns may refer to the people in `text`.
            about: Whose causes and effects to follow, as for `infer`.
            context: What came before `text`.
            people: Who is who in `text`.
            unfiltered: Keep sexual, self-harm and profane tails that the text did not call for.
            report: Called now and then with a count of the work done, and None for its total.
        """
        from ifthen.reasoning.causality import EARLIER, LATER, knows_sentences
        from ifthen.reasoning.chain.search import Chainer

        check_chain(depth, k, is_tree=to is None)
        start = View(people, about, context).bind(text, self.model)
        selected = self.select(relations)
        if relations is None and knows_sentences(self.model):
            selected = tuple(dict.fromkeys((*selected, EARLIER, LATER)))
        chainer = Chainer(self._judge, start, selected, unfiltered=unfiltered, report=report)
        return chainer.trees(depth, k) if to is None else chainer.paths(to, depth, k)

    def story(
        self,
        text: str,
        *,
        k: int = 3,
        people: StoryPeople | None = None,
        unfiltered: bool = False,
        report: Report | None = None,
    ) -> "Story":
        """Give each character's motives, feelings and wants at each event, and link the events.

        Args:
            text: Prose, or a dialogue with a line such as "Ana: Hello." for each turn.
            k: How many motives, feelings and wants to give.
            people: Corrects who is in it: names that are characters, or a mapping from a name
                that was found to the right one, or to None for what is no person.
            unfiltered: Keep sexual, self-harm and profane tails that the text did not call for.
            report: Called after each event with the number done and their total.
        """
        from ifthen.reasoning.story.timeline import follow_story

        check_k(k)
        return follow_story(
            self._judge, text, k=k, people=people, unfiltered=unfiltered, report=report
        )


def restore(reference: ModelReference) -> Reasoner:
    """Return this process's reasoner for a model, loading it the first time."""
    return _restored(reference, os.getpid())


@lru_cache(maxsize=2)
def _restored(reference: ModelReference, process: int) -> Reasoner:
    """A forked child must load its own, since the threads of its parent's do not come along."""
    return Reasoner(reference.load(), threads=reference.threads)
