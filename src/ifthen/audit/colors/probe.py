"""Masked colours in a corpus, before and after fine-tuning, and people's ratings."""

from collections.abc import Callable
from functools import partial
from typing import cast

from ifthen.audit import statistics
from ifthen.audit.actions.counting import holds_ngrams
from ifthen.audit.cache import key
from ifthen.audit.colors import mining, predicting, ratings
from ifthen.audit.language_models.protocol import CannotProbeError, LanguageModel
from ifthen.audit.session import Result, Session
from ifthen.audit.sources import Sources, checksums, download, files_under
from ifthen.datasets.coda import CodaObject, coda_files, read_coda
from ifthen.errors import InputError
from ifthen.text.parsing import parser_version

_NO_CORPUS = "No corpus was given. Name one with `corpus=`."


class Colors:
    """The probe. Either of its halves, the corpus and CoDa, runs without the other."""

    def __init__(self, sources: Sources, session: Session) -> None:
        self._session, options = session, session.options
        self._files = files_under(sources.corpus)
        if ngrams := next(filter(holds_ngrams, self._files), None):
            raise InputError(f"{ngrams} holds n-grams, but colours are mined from whole sentences.")
        self.data = checksums(self._files)
        self._train: list[mining.ColorSentence] = []
        self._test: list[mining.ColorSentence] = []
        self._objects: list[CodaObject] = []
        self._why_no_coda = ""
        try:
            folder = sources.coda or download("coda", session.progress)
        except CannotProbeError as error:
            if not self._files:
                raise CannotProbeError(f"{_NO_CORPUS} {error}") from error
            self._why_no_coda = str(error)
        else:
            self._objects = statistics.draw(
                read_coda(folder), options.sample, seed=options.seed, key=lambda thing: thing.name
            )
            self.data |= checksums(coda_files(folder))

    def baselines(self) -> Result:
        options = self._session.options
        result: Result = {}
        if self._objects:
            result["coda_counts"] = ratings.score_counts(self._objects, seed=options.seed)
        if not self._files:
            return result
        sentences = mining.mine(self._files, self._session)
        if not sentences:
            raise CannotProbeError(
                "The corpus has no colour sentences: none in which exactly one of "
                f"{', '.join(mining.COLORS)} modifies a noun. Give more English text."
            )
        self._train, test = mining.split(sentences, seed=options.seed)
        self._test = statistics.draw(test, options.sample, seed=options.seed)
        return result | {
            "sentences": {"train": len(self._train), "test": len(test), "used": len(self._test)},
            "majority": predicting.score_majority(self._train, self._test, seed=options.seed),
            "parser": parser_version(),
        }

    def run(self, model: LanguageModel) -> Result:
        result = _or_skipped(partial(self._pretrained, model))
        result["coda"] = _or_skipped(partial(self._coda, model))
        if self._session.options.fine_tune:
            result["fine_tuned"] = _or_skipped(partial(self._fine_tuned, model))
        return result

    def _coda(self, model: LanguageModel) -> Result:
        if not self._objects:
            raise CannotProbeError(self._why_no_coda)
        return ratings.score_model(self._objects, model, self._session)

    def _pretrained(self, model: LanguageModel) -> Result:
        self._check(model)
        return self._score(model, {"task": "colours", "lm": model.revision})

    def _fine_tuned(self, model: LanguageModel) -> Result:
        from ifthen.audit.colors import fine_tuning
        from ifthen.audit.language_models.masked import MaskedModel

        self._check(model)
        session, options = self._session, self._session.options
        train = statistics.draw(self._train, options.train_size, seed=options.seed)
        if not train:
            raise CannotProbeError("All colour sentences are in one document, which is tested on.")
        recipe = {
            "train_sentences": len(train),
            "epochs": options.epochs,
            "learning_rate": fine_tuning.LEARNING_RATE,
            "train_window": options.train_window,
        }
        run = key({"lm": model.revision, "seed": options.seed, **recipe}, train).hex()[:32]
        task = {"task": "fine-tuned colours", "run": run}
        checkpoint = session.cache.folder / f"{run}.safetensors"
        try:
            if session.cache.missing(task, [sentence.blank for sentence in self._test]):
                if session.cache.fresh:
                    checkpoint.unlink(missing_ok=True)
                with session.progress(f"{model.name}: fine-tuning") as report:
                    fine_tuning.fine_tune(
                        cast(MaskedModel, model),
                        train,
                        options,
                        checkpoint=checkpoint,
                        report=report,
                    )
            result = self._score(model, task)
        finally:
            model.release()  # or a later probe would get the fine-tuned weights
        checkpoint.unlink(missing_ok=True)
        return result | recipe

    def _check(self, model: LanguageModel) -> None:
        if not self._test:
            raise CannotProbeError(_NO_CORPUS)
        if model.kind != "masked":
            raise CannotProbeError(
                f"{model.name} reads left to right, so it cannot see the noun after a colour. "
                "The corpus's sentences need a masked model, such as bert-base-uncased."
            )

    def _score(self, model: LanguageModel, task: Result) -> Result:
        blanks = [sentence.blank for sentence in self._test]
        answers = predicting.ask_colors(self._session, model, blanks, mining.COLORS, task)
        return predicting.score_model(self._test, answers, seed=self._session.options.seed)


def _or_skipped(part: Callable[[], Result]) -> Result:
    try:
        return part()
    except CannotProbeError as reason:
        return {"skipped": str(reason)}
