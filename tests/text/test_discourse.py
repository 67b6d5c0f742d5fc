import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifthen.text.discourse.passages import split_passage
from ifthen.text.people import bind, bind_together
from ifthen.text.people.stories import read_scenes


def scenes(text):
    return list(read_scenes(split_passage(text)))


def casts(text):
    return [[who.name for who in scene.cast] for scene in scenes(text)]


@pytest.mark.parametrize(
    ("text", "events"),
    [
        ("Ana woke up late and missed the bus.", "Ana woke up late|Ana missed the bus."),
        ("Sam was hungry, so he made soup.", "Sam was hungry|he made soup."),
        ("When it rained, we left.", "it rained|we left."),
        ("Bo cooked, ate a bit, and slept.", "Bo cooked|Bo ate a bit|Bo slept."),
        ("Bo was angry and stopped calling.", "Bo was angry|Bo stopped calling."),
        ("Bo fell; the kids laughed.", "Bo fell|the kids laughed."),
        ("Bo left and two days later Ana rang.", "Bo left|two days later Ana rang."),
        ("Bo got up, brushed his teeth and left.", "Bo got up|Bo brushed his teeth|Bo left."),
        ("Bo lit a fire and cooked dinner.", "Bo lit a fire|Bo cooked dinner."),
        ("We are proud and give Bo a bike.", "We are proud|We give Bo a bike."),
        ("# The Gift\nChapter 1: Home\nBo left.", "Bo left."),
        ("Bo ate toast and fried eggs.", "Bo ate toast and fried eggs."),
        ("Bo worked on Monday and Tuesday.", "Bo worked on Monday and Tuesday."),
        ("Bo likes cats and dogs.", "Bo likes cats and dogs."),
        ("Bo was tired and bored.", "Bo was tired and bored."),
        ("Tom and Lisa swam.", "Tom and Lisa swam."),
        ("Bo will stay if it rains and Ana calls.", "Bo will stay if it rains and Ana calls."),
    ],
)
def test_compound_sentences_are_split(text, events):
    assert [scene.text for scene in scenes(text)] == events.split("|")


def test_abbreviations_end_no_sentence():
    first, second = "Mr. Li met Dr. J. Patel at 3 p.m. on Friday.", "Was it late?"
    assert [scene.text for scene in scenes(f"{first} {second}")] == [first, second]


def test_wrapping_and_lists_change_nothing():
    first, second = "Ana walked all the way to the station in the rain.", "She was late."
    expected = [first, second]
    for text in (f"{first.replace(' in ', chr(10) + 'in ')}\r\n{second}", f"- {first}\n- {second}"):
        assert [scene.text for scene in scenes(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ben upset Lily. She cried. He hugged her.", "Ben Lily|Lily|Ben Lily"),
        ("Ana Diaz sang. Tom met Ms Diaz. Ana left.", "Ana Diaz|Tom Ana Diaz|Ana Diaz"),
        ("Ana fell. Sam saw her. Her mother came.", "Ana|Sam Ana|Ana's mother"),
        ("A waiter came. Eve paid the waiter.", "the waiter|Eve the waiter"),
        ("Her brother Sam rang. Her brother left.", "Sam|Sam"),
        ("Tom met Lisa. They danced.", "Tom Lisa|Tom Lisa"),
        ("I called my sister. We talked.", "I my sister|I my sister"),
        ("Tom bought apples. He ate them.", "Tom|Tom"),
        ("After she left, Ana slept.", "Ana|Ana"),
        ("After losing her keys, Ana cried.", "Ana"),
        ("Dr. Li came. Tom thanked the doctor.", "Dr. Li|Tom Dr. Li"),
        ("My mother rang. My mum was ill.", "my mother|my mother"),
        ("Ana thanked Emma because she helped.", "Ana Emma|Emma"),
        ("PersonX hit PersonY. PersonY fell.", "PersonX PersonY|PersonY"),
    ],
)
def test_people_stay_the_same(text, expected):
    assert [" ".join(cast) for cast in casts(text)] == expected.split("|")


def test_a_dialogue_knows_who_is_i_and_you():
    said = scenes("Ana: I lost your keys.\nBen (sighing): I forgive you. Did you look?")
    assert [scene.speaker.name for scene in said] == ["Ana", "Ben", "Ben"]
    assert [[who.name for who in scene.cast] for scene in said[:2]] == [
        ["Ana", "Ben"],
        ["Ben", "Ana"],
    ]
    assert [scene.is_talk for scene in said] == [False, False, True]
    assert said[2].as_speech().people == {"PersonX": "Ben", "PersonY": "Ana"}


def test_quoted_speech_goes_to_its_speaker():
    text = "“I passed!” said Maria. Her father smiled. He said, “I love you.”"
    assert casts(text) == [["Maria"], ["Maria's father"], ["Maria's father", "Maria"]]


@pytest.mark.parametrize(
    ("text", "talking"),
    [
        ('"I hate you," said Jill. "You lied."\nJack shrugged.', "Jill Jack|Jill Jack|"),
        ('"Are you ready?" Tom asked.\n"No," the woman said.', "Tom the woman|the woman Tom"),
        ('Tom waited. "I quit," Ana said, and she left.', "|Ana Tom||"),
        ("Ana: Hi.\nTom: Hi.\nEve: Ana, wait. I need you.", "Ana Tom|Tom Ana|Eve Ana|Eve Ana"),
        ("Ana:\nI won.\n\nTom:\nI lost.", "Ana Tom|Tom Ana"),
        ("1/3/24, 9:32 PM - Ana: I won\n1/3/24, 9:33 PM - Tom: I lost", "Ana Tom|Tom Ana"),
        ("Ana: I won. (She dances.)\nTom: I lost.", "Ana Tom||Tom Ana"),
        ('Ana said: "I beat you."\nTom said: "I lost."', "Ana Tom|Tom Ana"),
    ],
)
def test_speech_has_a_speaker_and_a_listener(text, talking):
    pairs = [[who.name for who in (s.speaker, s.listener) if who] for s in scenes(text)]
    assert [" ".join(pair) for pair in pairs] == talking.split("|")


def test_a_name_set_off_by_commas_is_still_the_subject():
    (scene,) = scenes("My boss, Carol, warned me.")
    assert scene.subject.name == "Carol"


def test_a_second_text_speaks_of_the_people_of_the_first():
    first = bind("A waiter insulted Mary.")
    second = bind_together(first, "She slapped him.")
    assert list(second.cast.values()) == [first.cast["PersonY"], first.cast["PersonX"]]


def test_a_long_paragraph_of_speech_is_read():
    assert len(scenes('"Hi," I said. Ana met Bo, and he smiled. ' * 100)) == 300


PIECES = "Ana Bo he she they I we you it her and but so , . ? \" : \n ran said the dog boss 😀 's"


@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=25).map(" ".join) | st.text())
def test_any_text_can_be_read(text):
    for scene in scenes(text):
        assert set(scene.bind().people.values()) == {who.name for who in scene.cast}
