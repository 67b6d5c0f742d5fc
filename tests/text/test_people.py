import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifthen.errors import InputError
from ifthen.text.people import bind, parse_people

# Model-labelled sentences of every kind that binding has to handle.
LINES = Path(__file__).with_name("people.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("row", [json.loads(line) for line in LINES], ids=lambda row: row["text"])
def test_labelled_sentences(row):
    assert bind(row["text"]).people == row["people"]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        # Names that no list has, and what keeps other unknown words from being people.
        ("Zorblat thanked Quexil.", ["Zorblat", "Quexil"]),
        ("Quexil flew to Zorblat.", ["Quexil"]),
        ("Quexil stayed at Zorblat and yelled at Vrinda.", ["Quexil", "Vrinda"]),
        ("lol quexil ghosted me", ["quexil", "me"]),
        ("i ate biryani with farhan", ["i", "farhan"]),
        ("is quexil coming", ["quexil"]),
        ("Yoko teaches English to Pietro.", ["Yoko", "Pietro"]),
        ("i broke sarahs phone", ["i", "sarah"]),
        ("Paris thanked Sydney.", ["Paris", "Sydney"]),
        ("Paris is lovely in April.", []),
        ("Hurricane Katrina flooded the city.", []),
        # Where a name starts and ends.
        ("On Monday Kenji fired Boris.", ["Kenji", "Boris"]),
        ("Fatima gave Lars Anneke's number.", ["Fatima", "Lars", "Anneke"]),
        ("Ludwig van der Berg met Omar al-Farsi.", ["Ludwig van der Berg", "Omar al-Farsi"]),
        ("Mr. and Mrs. Patel adopted a puppy.", ["Mr. and Mrs. Patel"]),
        ("Emily Brooks met Tom Lake at Central Park.", ["Emily Brooks", "Tom Lake"]),
        ("TOM YELLED AT ANA", ["TOM", "ANA"]),
        ("Farah ❤️ Nikolai", ["Farah", "Nikolai"]),
        ("李明 thanked Alex.", ["李明", "Alex"]),
        # Names that are words.
        ("Mark the date on the calendar.", []),
        ("Will will call Hunter tomorrow.", ["Will", "Hunter"]),
        ("May I come?", ["I"]),
        ("i hope rose likes it", ["i", "rose"]),
        # Roles.
        ("The police officer fined the taxi driver.", ["The police officer", "the taxi driver"]),
        ("The baby monitor broke.", []),
        ("The vacuum cleaner broke.", []),
        ("The server crashed.", []),
        ("The server apologised.", ["The server"]),
        ("A group of teenagers helped customers.", ["teenagers", "customers"]),
        ("Tess is a nurse.", ["Tess"]),
        ("I'm a nurse.", ["I"]),
        ("Ewa's brother crashed Jonas' car.", ["Ewa's brother", "Jonas"]),
        ("Ida's former wife sold the flat.", ["Ida's former wife"]),
        ("My husband's first wife phoned me.", ["My husband's first wife", "me"]),
        ("Ida carried her 4 year old upstairs.", ["Ida", "her 4 year old"]),
        ("The class was cancelled.", []),
        ("The class cheered.", ["The class"]),
        ("Dot slipped on the stairs.", ["Dot"]),
        ("Ida joined the dots.", ["Ida"]),
        # Roles with no article, and counted ones.
        ("Ida watched joggers from the bench.", ["Ida", "joggers"]),
        ("Ida shared the prize with colleagues.", ["Ida", "colleagues"]),
        ("The bell rang and pupils ran outside.", ["pupils"]),
        ("Ida helped someone.", ["Ida", "someone"]),
        ("Ida greeted a couple of drunk sailors.", ["Ida", "a couple of drunk sailors"]),
        ("Ida rang a few neighbours.", ["Ida", "a few neighbours"]),
        # A possessive without its apostrophe, and plurals that only look like one.
        ("My girlfriends dog bit me.", ["My girlfriend", "me"]),
        ("I dented my brothers car.", ["I", "my brother"]),
        ("I lent my brothers money.", ["I", "my brothers"]),
        ("I called my sisters yesterday.", ["I", "my sisters"]),
        ("My friends love pizza.", ["My friends"]),
        # The main clause's subject comes first.
        ("After Tom left, Mirela cried.", ["Mirela", "Tom"]),
        ("While Zeynep slept Aldo cooked.", ["Aldo", "Zeynep"]),
        ("Once Ana left, Bo relaxed.", ["Bo", "Ana"]),
        ("Thanks to Imran, Bea passed.", ["Bea", "Imran"]),
        ("Last week, after Mo called, Zed resigned.", ["Zed", "Mo"]),
        ("Hi Tom, I lost the file.", ["I", "Tom"]),
        # Pronouns.
        ("She saw her at the mall.", ["She", "her"]),
        ("Maria borrowed his car.", ["Maria", "his"]),
        ("She bought the tickets and lost them.", ["She"]),
        ("My phone died so I went home.", ["I"]),
        ("“I quit,” Mina told the driver.", ["Mina", "the driver"]),
    ],
)
def test_people_in_order(text, people):
    assert list(bind(text).people.values()) == people


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("Alex repelled Taylor’s attack.", "PersonX repelled PersonY's attack"),
        ("Dev lost his keys", "PersonX lost PersonX's keys"),
        ("I dropped my phone", "PersonX dropped PersonX's phone"),
        ("The chef burned himself.", "PersonX burned themselves"),
        ("Because she was late, Ada ran.", "Because PersonX was late, PersonX ran"),
        ("I love pizza and eat it daily", "PersonX loves pizza and eats it daily"),
        ("Do you like me?", "Does PersonX like PersonY?"),
        ("I like pizza", "PersonX likes pizza"),
        ("I become ill", "PersonX becomes ill"),
        ("I get up and then go out", "PersonX gets up and then goes out"),
        ("My wife and I love it", "PersonX and PersonY love it"),
        ("I called Sam and I feel bad", "PersonX called PersonY and PersonX feels bad"),
        ("You guys are late", "PersonX is late"),
        ("We're late", "PersonX is late"),
        ("She's been crying", "PersonX has been crying"),
        ("She's sold the van", "PersonX has sold the van"),
        ("She's tired this week", "PersonX is tired this week"),
        ("My old cat saw a vet and she purred", "PersonX's old cat saw PersonY and she purred"),
        ("The kids don't swim", "PersonX doesn't swim"),
        ("My friend, Sam, left.", "PersonX left"),
        ("Ana, Ben, Cy and Dev met.", "PersonX, PersonY, PersonZ and Dev met"),
        ("It rained.", "It rained"),
        ("PersonX does n't call  PersonY.", "PersonX does n't call  PersonY."),
        ("person x eats ___", "PersonX eats ___"),
    ],
)
def test_event(text, event):
    assert bind(text).event == event


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        ("Xiaoming took Yanping to dinner.", "PersonX took PersonY to dinner"),
        ("Doomscrolling ruined Ana's night.", "Doomscrolling ruined PersonX's night"),
        ("Ana told Greg's landlord.", "PersonX told someone's landlord"),
        ("A couple of weeks ago, Ana left.", "PersonX left"),
        ("Shortly before noon on Thursday, Ana left.", "PersonX left"),
        ("On a cold winter night, Ana left.", "On a cold winter night, PersonX left"),
        ("At the funeral on Monday, Ana left.", "At the funeral on Monday, PersonX left"),
        ("Leila tipped the waiter.", "PersonX tipped the waiter"),
        ("Ana hugged her grandmother.", "PersonX hugged PersonX's grandmother"),
        ("ugh, i dont wanna go lol 😭", "PersonX doesn't want to go"),
        ("ur so mean", "PersonX is so mean"),
        ("i found ur keys", "PersonX found PersonY's keys"),
        ("ill call u tmrw", "PersonX will call PersonY tomorrow"),
        ("Ana fell ill", "PersonX fell ill"),
        ("PersonX naps.", "PersonX naps"),
        ("😀", "😀"),
    ],
)
def test_prompt(text, prompt):
    assert bind(text).prompt == prompt


@pytest.mark.parametrize(
    ("text", "people", "event"),
    [
        ("Taylor was thanked by Alex", ["alex", "Taylor"], "PersonY was thanked by PersonX"),
        ("Kindle lost his bone", {"y": "Kindle"}, "PersonY lost PersonY's bone"),
        ("Will will go", ["Will"], "PersonX will go"),
        ("Ana met Ana María", ["Ana", "Ana María"], "PersonX met PersonY"),
        ("I lost my keys", ["I"], "PersonX lost PersonX's keys"),
        ("Sam Lee left and Sam cried", ["Sam Lee"], "PersonX left and PersonX cried"),
        ("PersonX thanks Bo", {"y": "Bo"}, "PersonX thanks PersonY"),
        ("Alex hit Bo", ["Bo"], "Alex hit PersonX"),
        ("Alex hit Bo", [], "Alex hit Bo"),
        ("Ma’ayan left", ["Ma'ayan"], "PersonX left"),
    ],
)
def test_named_people_override_the_guess(text, people, event):
    assert bind(text, people).event == event


@pytest.mark.parametrize(
    ("people", "message"),
    [
        (["Tailor"], "'Tailor' is not in the text.*Closest match: 'Taylor'"),
        (["Al"], "not in the text"),
        (["Alex", "alex"], "two people"),
        (["a", "b", "c", "d"], "three people at most"),
        ({"PersonW": "Alex"}, "Unknown variable"),
        ({"PersonX": " "}, "needs a name"),
    ],
)
def test_wrong_people_are_refused(people, message):
    with pytest.raises(InputError, match=message):
        bind("Alex thanked Taylor", people)


def test_a_variable_in_the_text_is_not_given_to_someone_else():
    with pytest.raises(InputError, match="already has a PersonX"):
        bind("PersonX thanks Taylor", ["Taylor"])


def test_both_spellings_of_the_option():
    expected = {"PersonX": "Alex", "PersonY": "Ana María"}
    assert parse_people("Alex, Ana María") == expected
    assert parse_people("PersonY=Ana María, personx = Alex") == expected


@pytest.mark.parametrize("option", ["", " , ", "PersonX=Alex,Taylor", "X=Alex,PersonX=Bo"])
def test_unclear_option_is_refused(option):
    with pytest.raises(InputError):
        parse_people(option)


PIECES = "I her his Ana Will the my boss 's ’ , . \" lol 😀 and met Dr. van ur im İ s' @ - \n"


@given(st.text() | st.lists(st.sampled_from(PIECES.split(" ")), max_size=12).map(" ".join))
def test_any_text_binds_to_its_own_words(text):
    binding = bind(text)
    assert binding.people.keys() <= binding.cast.keys()
    assert bool(binding.prompt) == bool(text.strip())
    assert all(variable in binding.event for variable in binding.people)
    assert "\n" not in binding.reading


def test_the_longest_text_works():
    assert bind("Ana met her boss and he smiled. " * 310).people["PersonX"] == "Ana"
    assert bind("a" * 10_000).people == {}


def test_nothing_heavy_is_imported():
    code = (
        "import sys; from ifthen.text import people; from ifthen.text.tails import rendering;"
        "people.bind('Ana ran'); print({'numpy', 'spacy', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
