"""Rebuild the derived word lists of `ifthen.text` from WordNet 3.0, SCOWL and Faker.

apt-get install wordnet-base scowl && pip install faker
python scripts/derive_word_lists.py /usr/share/wordnet /usr/share/dict/scowl
"""

import argparse
import textwrap
import unicodedata
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path

from ifthen.text.words.lexicon import has_ending_of
from ifthen.text.words.verbs import past_participle, present_participle

WORDS = Path(__file__).resolve().parents[1] / "src" / "ifthen" / "text" / "words" / "lists"
LOCALES = "en_US en_GB en_IN en_NG en_KE en_PK es_ES es_MX fr_FR it_IT nl_NL pl_PL pt_BR sv_SE"
PERSON = "18"  # WordNet's lexicographer file noun.person
EVERYDAY_THINGS = ("05", "06", "13", "20", "26")  # animal, artifact, food, plant, state
NAMED_THINGS = ("06", "10", "13", "15")  # artifact, communication, food, location
PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}


def rows(path):
    lines = path.read_text(encoding="latin-1").splitlines()
    return [line.split() for line in lines if line and not line.startswith(" ")]


def spellings(scowl, kind, size):
    """Return SCOWL's entries of one kind, up to a size (35 is "small", 50 "medium")."""
    paths = [
        path
        for dialect in ("english", "american", "british")
        for path in scowl.glob(f"{dialect}-{kind}.*")
        if int(path.suffix[1:]) <= size
    ]
    return {row[0] for path in paths for row in rows(path) if row[0].isalpha()}


def noun_senses(wordnet):
    """Map each noun to its senses, commonest first, as (lexicographer file, is capitalised)."""
    synsets = {row[0]: row for row in rows(wordnet / "data.noun")}
    senses = {}
    for lemma, _, count, *rest in rows(wordnet / "index.noun"):
        own = [synsets[offset] for offset in rest[-int(count) :]]
        senses[lemma] = [(row[1], lemma not in row[4 : 4 + 2 * int(row[3], 16) : 2]) for row in own]
    return senses


def dictionary(wordnet, scowl):
    """Return the sections of the dictionary, and the words that are frequent."""
    common = {word for word in spellings(scowl, "words", 40) if word.isascii() and len(word) > 1}
    lemmas = {part: {row[0] for row in rows(wordnet / f"index.{part}")} for part in PARTS}
    lists = {name: lemmas[part] & common for part, name in PARTS.items()}
    senses = noun_senses(wordnet)
    plain = {
        noun: [file for file, capital in found if not capital] for noun, found in senses.items()
    }
    lists["noun"] = {noun for noun in lists["noun"] if plain[noun]}
    rarer = spellings(scowl, "words", 50)
    lists["role"] = {
        noun
        for noun in rarer & plain.keys()
        if plain[noun][:1] == [PERSON]
        and (noun in common or noun.endswith(("ist", "ian", "er", "or", "man", "ant", "ee")))
    }
    uses = defaultdict(Counter)
    for key, _, count in rows(wordnet / "cntlist.rev"):
        lemma, sense = key.split("%")
        uses[lemma][sense[0].replace("5", "3")] += int(count)
    usual = {word: counts.most_common(1)[0][0] for word, counts in uses.items()}
    lists["mostly-verb"] = {w for w in lists["verb"] & lists["noun"] if usual.get(w) == "2"}
    lists["mostly-modifier"] = {w for w in lists["noun"] if usual.get(w) in ("3", "4")}
    capitals = {word.lower() for word in spellings(scowl, "upper", 50) if word.isascii()}
    proper = {
        noun
        for noun, ((file, capital), *_) in senses.items()
        if capital
        and noun.isalpha()
        and file != PERSON
        # A short, little-known place is too often somebody's name as well.
        and (len(noun) > 2 if noun in capitals else len(noun) > 6 and file in NAMED_THINGS)
    }
    lists["nationality"] = {word for word in capitals & lemmas["adj"] - common if len(word) > 2}
    lists["proper"] = proper | lists["nationality"]
    return lists, spellings(scowl, "words", 20) | uses.keys()


def rare_words(wordnet, scowl):
    """Return words too rare for the dictionary, which are listed only to tell them from names."""
    things = {
        noun
        for noun, ((file, capital), *_) in noun_senses(wordnet).items()
        if file in EVERYDAY_THINGS and not capital and noun.isalpha()
    }
    words = spellings(scowl, "words", 60) | (things & spellings(scowl, "words", 80))
    endings = ("s", "es", "d", "ed", "ing", "ly")
    return {
        word
        for word in words - spellings(scowl, "words", 40)
        if word.isascii() and len(word) > 3
        if not any(word.endswith(end) and word.removesuffix(end) in words for end in endings)
    }


def shrink(lists, frequent):
    """Leave out what `ifthen.text.words.lexicon` finds in another section or works out by rule.

    Cutting by frequency does harm: "mall", "scary" and "homework" are rare in both sources.
    """
    participles = {form(v) for v in lists["verb"] for form in (past_participle, present_participle)}
    for part in ("noun", "adjective"):
        lists[part] -= participles - frequent
    lists["adverb"] -= {f"{adjective}ly" for adjective in lists["adjective"]}
    lists["adjective"] -= {f"un{w}" for w in lists["adjective"] | participles if len(w) > 5}
    lists["noun"] -= lists["role"] | lists["mostly-verb"] | lists["mostly-modifier"]
    lists["verb"] -= lists["mostly-verb"]
    for part in PARTS.values():
        lists[part] = {word for word in lists[part] if not has_ending_of(word, part)}
    lists["noun-and-verb"] = lists["noun"] & lists["verb"]
    for part in ("noun", "verb"):
        lists[part] -= lists["noun-and-verb"]


def names_in(locale, sex):
    provider = import_module(f"faker.providers.person.{locale}").Provider
    names = (
        unicodedata.normalize("NFKD", name) for name in getattr(provider, f"first_names_{sex}", ())
    )
    bare = (name.encode("ascii", "ignore").decode().lower() for name in names)
    return {name for name in bare if name.isalpha() and len(name) > 2}


def given_names(words, known):
    """List names without those that are also words or places, by sex where two locales agree.

    Return with them the older names.
    """
    locales = LOCALES.split()
    female, male = (
        Counter(name for locale in locales for name in names_in(locale, sex))
        for sex in ("female", "male")
    )
    # The "en" list spans a century of births, so it holds even John as a girl's name. It may
    # second another locale, but not contradict one.
    older = {sex: names_in("en", sex) for sex in ("female", "male")}
    feminine = {
        name for name in female.keys() - male if female[name] + (name in older["female"]) > 1
    }
    masculine = {name for name in male.keys() - female if male[name] + (name in older["male"]) > 1}
    dated = {*older["female"], *older["male"]} - words
    lists = {
        "feminine": feminine,
        "masculine": masculine,
        "often-feminine": (older["female"] - older["male"] - male.keys() - feminine) & known,
        "often-masculine": (older["male"] - older["female"] - female.keys() - masculine) & known,
    }
    lists["either"] = {*female, *male, *(dated & known)}.difference(*lists.values())
    return {group: names - words for group, names in lists.items()}, dated


def write(name, source, lists):
    lines = [f"# Derived from {source} by scripts/derive_word_lists.py. See NOTICE."]
    for section, words in lists.items():
        lines += [
            "",
            f"[{section}]",
            *textwrap.wrap(" ".join(sorted(words)), 100, break_on_hyphens=False),
        ]
    (WORDS / f"{name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("wordnet", type=Path)
    parser.add_argument("scowl", type=Path)
    folders = parser.parse_args()
    english, frequent_words = dictionary(folders.wordnet, folders.scowl)
    famous = {word.lower() for word in spellings(folders.scowl, "upper", 50)}
    capitalised = spellings(folders.scowl, "upper", 70)
    capitalised |= spellings(folders.scowl, "proper-names", 95)
    taken = (english["proper"] & famous) | spellings(folders.scowl, "words", 40)
    given, older_names = given_names(taken, {word.lower() for word in capitalised})
    english["proper"] -= older_names.union(*given.values())
    shrink(english, frequent_words)
    write("dictionary", "WordNet 3.0 and SCOWL", english)
    rare = rare_words(folders.wordnet, folders.scowl) - older_names.union(*given.values(), famous)
    write("rare", "WordNet 3.0 and SCOWL", {"word": rare})
    write("given-names", "Faker", given)
