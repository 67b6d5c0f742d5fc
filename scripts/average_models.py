"""Average the weights of compact models that were trained one from another.

    python scripts/average_models.py OUTPUT MODEL... [--bits 6]

Each run favours its own data, and their mean keeps more of all of it. Give the latest model last:
words that only later ones know are averaged over those.
"""

import argparse
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import torch

from ifthen.models.folder import read_training_events, write_manifest, write_training_events
from ifthen.models.loading import open_model
from ifthen.training.compact.adapting import load_parts
from ifthen.training.compact.graphs import write_graphs


def average(networks):
    """Return the last network, with the mean of all their parameters."""
    with torch.no_grad():
        for *earlier, last in zip(*(network.parameters() for network in networks), strict=True):
            counts = torch.ones_like(last)
            for weight in earlier:
                last[: len(weight)] += weight
                counts[: len(weight)] += 1
            last /= counts
    return networks[-1]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--bits", type=int, default=8)
    arguments = parser.parse_args()

    models, output = [open_model(name) for name in arguments.models], arguments.output
    network = average([load_parts(model).network for model in models])
    network.config = replace(network.config, bits=arguments.bits)
    folder, manifest = models[-1]
    shutil.copytree(folder, output, ignore=shutil.ignore_patterns("weights-*", "calibration.*"))
    write_graphs(network.config, network.save(output), output)
    write_training_events(output, set().union(*(read_training_events(m.folder) for m in models)))
    write_manifest(
        output,
        name=output.name,
        kind=manifest.kind,
        relations=manifest.relations,
        config=asdict(network.config),
        training=manifest.training | {"averaged": [m.manifest.label for m in models]},
    )


if __name__ == "__main__":
    main()
