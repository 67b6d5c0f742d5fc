"""`nlp.add_pipe("ifthen")`, which puts each sentence's inference on it as `sentence._.ifthen`.

spaCy imports this module, by its entry point, whenever a pipeline is made.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ifthen.errors import InputError
from ifthen.reasoning.reasoner import Reasoner, load
from ifthen.reasoning.rows import batches

_DEFAULTS = {
    "model": None,
    "relations": None,
    "k": 5,
    "about": None,
    "context_sentences": 0,
    "unfiltered": False,
    "threads": None,
}

if not Span.has_extension("ifthen"):
    Span.set_extension("ifthen", default=None)


@Language.factory("ifthen", default_config=_DEFAULTS, requires=["doc.sents"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    relations: str | list[str] | None,
    k: int,
    about: str | None,
    context_sentences: int,
    unfiltered: bool,
    threads: int | None,
) -> "Inferrer":
    options = {"relations": relations, "k": k, "about": about, "unfiltered": unfiltered}
    return Inferrer(load(model, threads=threads), context_sentences, options)


class Inferrer:
    """Stores `Inference.to_dict()`, which a `DocBin` can keep. A bad sentence gets an `error`."""

    def __init__(self, reasoner: Reasoner, context_sentences: int, options: dict[str, Any]) -> None:
        if context_sentences < 0:
            raise InputError(f"context_sentences must be 0 or more, not {context_sentences}.")
        reasoner.infer_many([], context=["Checked at once."][:context_sentences], **options)
        self._reasoner, self._reach, self._options = reasoner, context_sentences, options

    def __call__(self, doc: Doc) -> Doc:
        (done,) = self.pipe([doc])
        return done

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        for batch in batches(docs, batch_size):
            placed = [
                (of_doc, at) for of_doc in map(_sentences, batch) for at in range(len(of_doc))
            ]
            results = self._reasoner.infer_many(
                (of_doc[at].text.strip() for of_doc, at in placed),
                contexts=([s.text for s in of[max(at - self._reach, 0) : at]] for of, at in placed),
                errors="record",
                **self._options,
            )
            for (of_doc, at), result in zip(placed, results, strict=True):
                of_doc[at]._.ifthen = result.to_dict() | {"row": at + 1}
            yield from batch


def _sentences(doc: Doc) -> list[Span]:
    return [sentence for sentence in doc.sents if sentence.text.strip()]
