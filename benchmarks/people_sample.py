"""Print a random draw of public texts and stories with their people, for someone to judge.

python benchmarks/people_sample.py FOLDER [--seed N]
"""

import argparse
import random
from pathlib import Path

import measuring

from ifthen.text.discourse.passages import split_passage
from ifthen.text.people import bind
from ifthen.text.people.stories import read_scenes


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds the files that measuring.py names")
    parser.add_argument("--seed", type=int, default=90417)
    arguments = parser.parse_args()
    folder, draw = arguments.folder, random.Random(arguments.seed).sample

    sentences = measuring.story_sentences(folder)
    texts = [
        *draw([text for text, _ in measuring.own_events(folder)], 50),
        *draw(measuring.situations(folder), 50),
        *draw(sentences, 100),
        *draw(measuring.turns(folder), 100),
    ]
    for number, text in enumerate(texts, 1):
        binding = bind(text)
        print(f"text {number}: {text}\n  {binding.event}\n  {binding.people}")

    stories = [" ".join(sentences[start : start + 4]) for start in range(0, len(sentences), 4)]
    for number, story in enumerate(draw(stories, 100), 1):
        scenes = list(read_scenes(split_passage(story)))
        characters = dict.fromkeys(who.name for scene in scenes for who in scene.characters)
        print(f"story {number}: {story}\n  {list(characters)}")


if __name__ == "__main__":
    main()
