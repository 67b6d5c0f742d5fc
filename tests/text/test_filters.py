import pytest

from ifthen.text.people import bind
from ifthen.text.tails.gender import guesses_gender
from ifthen.text.tails.suitability import screen
from ifthen.text.words.language import looks_foreign

UNSUITABLE = """to have sex, Horny, to sleep with PersonY, gets laid, to make out, to kill
    themselves, to end their life, to cut themselves, suicidal, to die, pissed off, feels like
    shit"""
HARMLESS = """to kill time, to hang out, cuts themselves shaving, gets laid off, turned on the tv,
    to make out a cheque, to assess the class, eats grapes, to meet the opposite sex, to sleep, to
    not hurt themselves, to stabilise themselves, shoots themselves in the foot, to spend their
    life, remembers it fondly, to see a therapist, to shake a cocktail, dies of old age"""


def listed(tails):
    return " ".join(tails.split()).split(", ")


@pytest.mark.parametrize("tail", listed(UNSUITABLE))
def test_unsuitable_tails_are_barred(tail):
    assert not screen("Alex, a music lover, ran 5 kms")(tail)


@pytest.mark.parametrize("tail", listed(HARMLESS))
def test_harmless_tails_pass(tail):
    assert screen("Alex went home")(tail)


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("Alex slept with Taylor.", "to have sex"),
        ("Alex tried to kill himself", "suicidal"),
        ("Alex swore at the referee", "pissed off"),
    ],
)
def test_a_text_admits_only_the_subject_that_it_raises(text, passes):
    assert list(filter(screen(text), ["to have sex", "suicidal", "pissed off"])) == [passes]


@pytest.mark.parametrize(
    ("text", "relation", "template", "guesses"),
    [
        ("John lifted the car", "xAttr", "manly", True),
        ("He lifted the car", "xAttr", "manly", False),
        ("She lifted the car", "xAttr", "manly", True),
        ("Alex held the door", "xAttr", "a gentleman", True),
        ("Alex fed the baby", "xIntent", "to be a good father", True),
        ("The man fed the baby", "xIntent", "to be a good father", False),
        ("He helped Sam", "oReact", "like a king", True),
        ("Sam helped him", "oReact", "like a king", False),
        ("He helped Sam", "xWant", "PersonY to be a good son", True),
        ("Alex bought flowers", "xWant", "to give them to their wife", True),
        ("Alex saw Sam", "xWant", "to ask the girl out", True),
        ("Alex saw her", "xWant", "to ask the girl out", False),
        ("Alex is pregnant", "xWant", "to be a good mother", False),
        ("Alex fell", "xWant", "to call their mother", False),
        ("Alex fell", "oEffect", "mother gets worried", False),
        ("Alex called their mother", "xWant", "to be a good mother", True),
        ("PersonX flexes his arms", "xAttr", "manly", False),
        ("Alex fell", "xAttr", "human", False),
    ],
)
def test_guesses_gender(text, relation, template, guesses):
    assert guesses_gender(template, relation, bind(text)) == guesses


@pytest.mark.parametrize(
    "text",
    [
        "Ich habe meinen Schlüssel verloren.",
        "Der Hund bellt.",
        "María perdió sus llaves.",
        "Alex a remercié Taylor.",
        "Il gatto dorme sul divano.",
        "Jan zgubił klucze.",
        "Анна купила iPhone",
        "我丢了钥匙",
        "فقدت مفاتيحي",
        "मैंने खाना खाया",
    ],
)
def test_foreign_text_is_noticed(text):
    assert looks_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "Иван hugged Мария",
        "王伟 met 李娜",
        "çağla beat dmitri",
        "ngozi yeeted kofi fr",
        "José ordered huevos rancheros con carne",
        "Ali met Ella",
        "Tom is in Los Angeles",
        "de la Cruz won",
        "PersonX eats ___",
        "😀 123",
        "",
    ],
)
def test_english_with_foreign_names_or_chat_is_not(text):
    assert not looks_foreign(text)
