"""`Reasoner`: the way into ifthen from Python."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import TYPE_CHECKING, TypeVar

from ifthen.errors import InputError
from ifthen.knowledge import Triple, default_relations, find_relation, select_relations
from ifthen.models.decoding import Beam, Decoding
from ifthen.models.loading import load_model
from ifthen.models.protocol import Model
from ifthen.reasoning.checks import check_chain, check_k, check_text, warnings_for
from ifthen.reasoning.infer.generation import Answerer
from ifthen.reasoning.infer.results import Inference
from ifthen.reasoning.plausibility import Judge
from ifthen.reasoning.score import Score
from ifthen.text.people import Binding, bind, parse_people
from ifthen.text.tails.rendering import to_template

# What `infer` does not need is imported on first use, to keep the first answer quick.
if TYPE_CHECKING:
    from ifthen.datasets.questions import Question
    from ifthen.reasoning.chain.results import Chain
    from ifthen.reasoning.choose.results import Decision, Decisions
    from ifthen.reasoning.story.results import Story

People = str | Sequence[str] | Mapping[str, str]
Report = Callable[[int, int | None], None]
Item = TypeVar("Item")

_BEAM = Beam()
_TEXTS_PER_BATCH = 64
_TRIPLES_PER_BATCH = 512
_QUESTIONS_PER_BATCH = 32


def load(model: str | os.PathLike[str] | None = None, *, threads: int | None = None) -> "Reasoner":
    """Load the bundled model, or the one in a folder or on the Hugging Face hub.

    `threads` defaults to all the cores that this process may use.
    """
    return Reasoner(load_model(model, threads=threads))


class Reasoner:
    """Answers questions about everyday sentences with one model. Threads may share it.

    Attributes:
        name: The model's name with a digest of its content.
        relations: Those that are answered when none is named.
        all_relations: Every relation that the model has.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.name = model.manifest.label
        self.all_relations = model.manifest.relations
        self.relations = default_relations(self.all_relations)
        self._judge = Judge(model)

    def __repr__(self) -> str:
        return f"<Reasoner {self.name}>"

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
            people: Who is who, in place of the guess: names in the order X, Y, Z, or by variable.
            decoding: `Beam()`, `Greedy()` or `Sample()`.
            raw: Give the decoder's own output, with its repeats and "none".
            unfiltered: Keep sexual, self-harm and profane tails that the text did not call for.
        """
        (inference,) = self.infer_many(
            [text],
            relations=relations,
            k=k,
            people=people,
            decoding=decoding,
            raw=raw,
            unfiltered=unfiltered,
        )
        return inference

    def infer_many(
        self,
        texts: Iterable[str],
        *,
        relations: str | Iterable[str] | None = None,
        k: int = 5,
        people: People | None = None,
        decoding: Decoding = _BEAM,
        raw: bool = False,
        unfiltered: bool = False,
    ) -> Iterator[Inference]:
        """Like `infer` for each text: lazy, batched and in order. Options are checked at once."""
        if isinstance(texts, str):
            raise InputError("infer_many takes several texts. For one, call infer.")
        check_k(k)
        selected = self.select(relations)
        answerer = Answerer(self._judge, selected, k, decoding, raw=raw, unfiltered=unfiltered)
        return self._infer(texts, people, answerer)

    def score(self, text: str, relation: str, tail: str, *, people: People | None = None) -> Score:
        """Score a tail of your own. It may speak of the people by name or by variable."""
        (score,) = self.score_many([Triple(text, relation, tail)], people=people)
        return score

    def score_many(
        self, triples: Iterable[Triple], *, people: People | None = None, plausibility: bool = True
    ) -> Iterator[Score]:
        """Like `score` for each triple: lazy, batched and in order.

        Without `plausibility` it gives log-probabilities alone, several times faster.
        """
        rows = count(1)
        for batch in _batches(triples, _TRIPLES_PER_BATCH):
            bindings = {text: _bind(text, people) for text in {triple.event for triple in batch}}
            warnings = {text: warnings_for(bindings[text], self.model) for text in bindings}
            asked = [self._as_model_reads(triple, bindings[triple.event]) for triple in batch]
            scores = self._judge.score(asked, plausibility=plausibility)
            for triple, read, (log_prob, plausible) in zip(batch, asked, scores, strict=True):
                yield Score(
                    row=next(rows),
                    text=triple.event,
                    event=bindings[triple.event].event,
                    relation=read.relation,
                    tail=triple.tail,
                    log_prob=log_prob,
                    plausibility=plausible,
                    warnings=warnings[triple.event],
                    binding=bindings[triple.event],
                )

    def choose(self, context: str, question: str, choices: Sequence[str]) -> "Decision":
        """Pick the likeliest answer to a question in words, to "cause", "effect" or a relation."""
        from ifthen.datasets.questions import Question

        (decision,) = self.choose_many([Question(context, question, choices)])
        return decision

    def choose_many(self, questions: Iterable["Question"]) -> Iterator["Decision"]:
        """Like `choose` for each question: lazy, batched and in order."""
        from ifthen.reasoning.choose.decisions import decide

        for batch in _batches(enumerate(questions, 1), _QUESTIONS_PER_BATCH):
            yield from decide(self._judge, batch)

    def choose_file(
        self,
        source: str | os.PathLike[str],
        *,
        split: str | None = None,
        encoding: str | None = None,
        report: Report | None = None,
    ) -> "Decisions":
        """Answer COPA, Social IQa or a table of your own. A bad row does not stop the others.

        Args:
            source: A file, Social IQa's zip or folder, or "-" for standard input.
            split: Which part of that zip or folder. Default: dev.
            encoding: Overrides the default, which is UTF-8 or what a byte-order mark says.
            report: Called now and then with the rows done and their total.
        """
        from ifthen.datasets.questions import read_questions
        from ifthen.reasoning.choose.decisions import decide_rows
        from ifthen.reasoning.choose.results import Decisions, Failure

        rows = read_questions(source, split=split, encoding=encoding)
        items: list[Decision | Failure] = []
        for batch in _batches(enumerate(rows, 1), _QUESTIONS_PER_BATCH):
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
        people: People | None = None,
        unfiltered: bool = False,
    ) -> "Chain":
        """Follow a sentence's causes backward and its effects forward, or find paths to another.

        Args:
            text: A sentence, or an event.
            relations: Which to follow, such as "effects". Default: all causes and effects.
            depth: Steps in each direction, or with `to` the most events between the two.
            k: Branches at each step, or with `to` how many paths.
            to: A later event. Its pronouns may refer to the people in `text`.
            people: Who is who in `text`, as for `infer`.
            unfiltered: Keep sexual, self-harm and profane tails that the text did not call for.
        """
        from ifthen.reasoning.chain.search import Chainer

        check_chain(depth, k, is_tree=to is None)
        start = _bind(text, people)
        selected = self.select(relations)
        chainer = Chainer(self._judge, selected, unfiltered=unfiltered)
        return chainer.trees(start, depth, k) if to is None else chainer.paths(start, to, depth, k)

    def story(
        self, text: str, *, k: int = 3, unfiltered: bool = False, report: Report | None = None
    ) -> "Story":
        """Give each character's motives, feelings and wants at each event, and link the events.

        Args:
            text: Prose, or a dialogue with a line such as "Ana: Hello." for each turn.
            k: How many motives, feelings and wants to give.
            unfiltered: Keep sexual, self-harm and profane tails that the text did not call for.
            report: Called after each event with the number done and their total.
        """
        from ifthen.reasoning.story.timeline import follow_story

        check_k(k)
        return follow_story(self._judge, text, k=k, unfiltered=unfiltered, report=report)

    def _infer(
        self, texts: Iterable[str], people: People | None, answerer: Answerer
    ) -> Iterator[Inference]:
        rows = count(1)
        for batch in _batches(texts, _TEXTS_PER_BATCH):
            bindings = [_bind(text, people) for text in batch]
            for binding, answers in zip(bindings, answerer.answer(bindings), strict=True):
                yield Inference(
                    row=next(rows),
                    text=binding.text,
                    event=binding.event,
                    people=binding.people,
                    model=self.name,
                    relations=answers,
                    warnings=warnings_for(binding, self.model),
                    binding=binding,
                )

    def _as_model_reads(self, triple: Triple, binding: Binding) -> Triple:
        check_text(triple.tail, "tail")
        relation = find_relation(triple.relation, self.all_relations)
        return Triple(binding.prompt, relation, to_template(triple.tail, binding))


def _bind(text: str, people: People | None) -> Binding:
    check_text(text)
    return bind(text, parse_people(people) if isinstance(people, str) else people)


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
