"""Time one event, nine relations and ten tails against BART-large, in one run on all cores.

    python benchmarks/speed.py GOLD [--events N] [--peer-events N]

facebook/bart-large-cnn stands in for COMET-BART: the same network, and so the same cost. It gets
one batch of nine prompts, with 10 beams, 10 results and at most 8 new tokens. Each time is the
median over distinct events, after a warm-up. Needs `pip install ctranslate2`.
"""

import argparse
import os
import sys
import tempfile
import time
from random import Random
from statistics import median

import ctranslate2
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import ifthen
from ifthen.datasets.triples import read_triples

PEER = "facebook/bart-large-cnn"
BEAMS, NEW_TOKENS = 10, 8


def prompts(event):
    return [f"{event} {relation.name} [GEN]" for relation in ifthen.RELATIONS]


def on_transformers(tokenizer):
    model = AutoModelForSeq2SeqLM.from_pretrained(PEER, dtype=torch.float32)
    return lambda event: model.generate(
        **tokenizer(prompts(event), return_tensors="pt", padding=True),
        num_beams=BEAMS,
        num_return_sequences=BEAMS,
        max_new_tokens=NEW_TOKENS,
        max_length=None,
        min_length=0,
    )


def on_ctranslate2(tokenizer):
    with tempfile.TemporaryDirectory() as folder:
        converter = ctranslate2.converters.TransformersConverter(PEER)
        converter.convert(folder, quantization="int8", force=True)
        threads = torch.get_num_threads()
        translator = ctranslate2.Translator(folder, compute_type="int8", intra_threads=threads)
    return lambda event: translator.translate_batch(
        [tokenizer.tokenize(prompt, add_special_tokens=True) for prompt in prompts(event)],
        beam_size=BEAMS,
        num_hypotheses=BEAMS,
        max_decoding_length=NEW_TOKENS,
        min_decoding_length=0,
    )


def seconds(answer, events):
    times = []
    for event in events:
        start = time.perf_counter()
        answer(event)
        times.append(time.perf_counter() - start)
    return median(times[1:])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", help="where the events come from, such as v4_atomic_dev.csv")
    parser.add_argument("--events", type=int, default=200)
    parser.add_argument("--peer-events", type=int, default=3)
    arguments = parser.parse_args()

    events = sorted({triple.event for triple in read_triples(arguments.gold)})
    Random(0).shuffle(events)
    reasoner = ifthen.load()
    ours = seconds(lambda event: reasoner.infer(event, k=10), events[: arguments.events + 1])
    print(f"{reasoner.name}: {ours * 1000:.1f} ms on {os.cpu_count()} cores")

    tokenizer, met = AutoTokenizer.from_pretrained(PEER), True
    peers = ("transformers, fp32", on_transformers, 220), ("CTranslate2, int8", on_ctranslate2, 55)
    for name, prepare, target in peers:
        theirs = seconds(prepare(tokenizer), events[: arguments.peer_events + 1])
        print(f"{name}: {theirs:.2f} s, so {theirs / ours:.0f} times faster (target: {target})")
        met &= theirs / ours >= target
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
