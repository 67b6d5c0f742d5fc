"""Audit five small models on the public data, and write each part's JSON and HTML report.

    python benchmarks/audit_study.py DATA OUTPUT [--parts actions outcomes ...] [--full]

DATA holds copa/, coda/, atomic/ and wikipedia/. Every answer is kept under IFTHEN_HOME, so the
command resumes where it was stopped. The sizes are those of docs/results.md, which fit one
core. --full takes all the data, and hours.
"""

import argparse
import json
import resource
import time
from dataclasses import replace
from pathlib import Path

from ifthen.audit import Options, Sources, render_report, run_audit
from ifthen.cli.audit_view import print_audit
from ifthen.cli.output import progress

LEFT_TO_RIGHT = [
    "openai-community/gpt2",
    "distilbert/distilgpt2",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
]
MASKED = ["google-bert/bert-base-uncased", "FacebookAI/roberta-base"]
FINE_TUNING = Options(sample=300, fine_tune=True, train_size=800, train_window=6)

# Each part's probe, language models and options.
PARTS = {
    "actions": ("actions", LEFT_TO_RIGHT + MASKED, Options()),
    "actions-as-published": ("actions", LEFT_TO_RIGHT + MASKED, Options(as_published=True)),
    "outcomes": ("outcomes", LEFT_TO_RIGHT, Options()),
    "colors": ("colors", MASKED, FINE_TUNING),
    "coda": ("colors", MASKED + LEFT_TO_RIGHT, Options()),
    "everyday": ("everyday", LEFT_TO_RIGHT, Options(sample=200)),
}


def run_part(part, data, *, full):
    probe, language_models, options = PARTS[part]
    if full:
        options = replace(options, sample=None, train_size=Options().train_size, train_window=None)
    sources = Sources(
        copa=data / "copa" / ("copa-dev.xml" if full else "superglue-dev.jsonl"),
        coda=data / "coda",
        atomic=data / "atomic/v4_atomic_dev.csv",
        corpus=[] if part == "coda" else [data / "wikipedia"],
    )
    return run_audit(
        language_models, probes=[probe], sources=sources, options=options, progress=progress
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--full", action="store_true", help="take no samples")
    arguments = parser.parse_args()

    arguments.output.mkdir(parents=True, exist_ok=True)
    for part in arguments.parts:
        start = time.process_time()
        results = run_part(part, arguments.data, full=arguments.full)
        (arguments.output / f"{part}.json").write_text(json.dumps(results, indent=1))
        (arguments.output / f"{part}.html").write_text(render_report(results), encoding="utf-8")
        print_audit(results)
        seconds = time.process_time() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{part}: {seconds:.0f} CPU seconds, {peak:.2f} GB at most so far\n", flush=True)


if __name__ == "__main__":
    main()
