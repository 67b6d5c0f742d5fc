"""Everything that a GRU model is made of, and its files."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from ifthen.graph.words import words
from ifthen.knowledge import NONE
from ifthen.models.banded.tokens import UNKNOWN, Vocabulary
from ifthen.models.features.joined import Features, event_words
from ifthen.models.folder import Manifest, damaged
from ifthen.models.gru.config import WEIGHTS_FILE, WORDS_FILE, GruConfig
from ifthen.models.gru.network import GruNetwork


@dataclass(frozen=True)
class GruParts:
    """A network with its frozen inputs. `tails` has each relation's words, in decoder order."""

    network: GruNetwork
    features: Features
    events: Vocabulary
    tails: Mapping[str, Vocabulary]

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> Self:
        try:
            config = GruConfig.from_dict(manifest.config)
            network = GruNetwork(config)
            network.load_state_dict(load_file(folder / WEIGHTS_FILE))
            stored = json.loads((folder / WORDS_FILE).read_bytes())
            tails = {name: Vocabulary(stored["tails"][name]) for name in manifest.relations}
            features = Features.load(folder, config.features)
        except (KeyError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
            raise damaged(folder, "its manifest does not match its files") from error
        return cls(network.eval(), features, Vocabulary(stored["events"]), tails)

    def save(self, folder: Path) -> None:
        save_file(self.network.state_dict(), folder / WEIGHTS_FILE)
        tails = {name: vocabulary.words for name, vocabulary in self.tails.items()}
        stored = json.dumps({"events": self.events.words, "tails": tails})
        (folder / WORDS_FILE).write_text(stored, encoding="ascii")
        self.features.save(folder)

    @property
    def says_none(self) -> bool:
        return any(vocabulary.encode(NONE)[0] != UNKNOWN for vocabulary in self.tails.values())

    def overflow(self, event: str) -> str:
        """Return the end of an event that `words_of` leaves out."""
        room = self.network.config.window
        if len(event_words(event)) > room:
            for word in re.finditer(r"\S+", event):
                room -= len(words(word[0]))
                if room < 0:
                    return event[word.start() :]
        return ""

    def words_of(self, event: str) -> list[str]:
        return event_words(event)[: self.network.config.window]

    def word_ids(self, sentences: Sequence[Sequence[str]]) -> torch.Tensor:
        """Return the ids of all the sentences' words, end to end."""
        return torch.tensor([self.events.encode(word)[0] for each in sentences for word in each])
