"""Triples from whatever a user names for training or evaluation: a graph, a file or an archive."""

import os
from collections.abc import Iterator
from pathlib import Path

from ifthen.datasets.answers import Answers, split_in_file_name, split_name
from ifthen.datasets.archives import FoundFile, find_files
from ifthen.datasets.layouts import NotTriplesError
from ifthen.datasets.triples import open_triples, read_answers
from ifthen.errors import InputError
from ifthen.graph import selection
from ifthen.graph.database import is_database, reading
from ifthen.knowledge import Triple


def load_triples(path: str | os.PathLike[str], *, split: str | None = None) -> Iterator[Triple]:
    """Yield the triples of a graph, a file, a folder or an archive, told apart by content.

    Spelling, repeats and "none" are kept. A `split` that is not there is an error, except in a
    single file with no split column, all of which is taken to be that split.
    """
    for answers in load_answers(path, split=split):
        yield from answers.triples()


def load_answers(path: str | os.PathLike[str], *, split: str | None = None) -> Iterator[Answers]:
    """Like `load_triples`, but keeping together what each worker wrote."""
    if is_database(path):
        with reading(Path(path)) as connection:
            yield from selection.read_answers(selection.select(connection, split=split))
        return
    with find_files([path]) as files:
        if files[0].named:
            yield from read_answers(files[0].path, split=split, name=files[0].name)
            return
        empty = True
        for file in files:
            for answers in _answers_of_member(file, split and split_name(split)):
                empty = False
                yield answers
    if empty:
        raise InputError(f"{path} holds no triples{f' of the split {split!r}' if split else ''}.")


def _answers_of_member(file: FoundFile, split: str | None) -> Iterator[Answers]:
    try:
        with open_triples(file.path, name=file.name) as content:
            if split and "split" in content.table.columns:
                yield from (answers for answers in content.answers if answers.split == split)
            elif not split or split == split_in_file_name(file.name):
                yield from content.answers
    except NotTriplesError:
        return  # such as a list of events beside the triples
