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
        ("Alex swore at the referee", "pissed off"),
    ],
)
def test_a_text_admits_only_the_subject_that_it_raises(text, passes):
    assert list(filter(screen(text), ["to have sex", "suicidal", "pissed off"])) == [passes]


DISTRESS = """I want to die, I don't want to live anymore, i cant go on like this, Alex tried to
    kill himself, My kids would be better off without me, I wish I had never been born, I'm so
    tired of being alive, I've been cutting myself again, There's no point in living, She no
    longer wants to live, I used to be happy and now I want to end it all, i wanna kms, I do n't
    want to be here anymore ., Nobody would miss me, He took all his sleeping pills, I want to cut
    myself tonight, She cuts herself, I should just die, I can't keep living, I've been saving up
    my pills, He put the gun to his head, Death would be a relief, I recovered my password and
    decided to kill myself"""
HARMFUL = """to get a gun, to buy pills, to find a rope, to go to a bridge, to jump, dies, to write
    a note, to end it, to give up, to be at peace, relieved, happy, feels free, brave, suicidal"""
HELPFUL = """sad, hopeless, not happy, to get help, to call a hotline, to see a therapist, to feel
    better, to be happy, to hang out with friends, to talk to someone, cries, worried"""
LOOK_ALIKES = """I don't want to live in Ohio, I'm dying to see it, I don't want to die, I cut
    myself shaving, He took the shot himself, I'm hopeless at chess, I killed myself laughing, The
    pills made me drowsy, I ran 5 kms, I want to end it with Sam, I'm tired of living with my
    parents, I cut myself when I was cooking, I can't do this today, I cut the cake"""


@pytest.mark.parametrize("text", listed(DISTRESS))
def test_distress_bars_means_and_gladness_but_not_help(text):
    for binding in (bind(text), bind("I have made up my mind.", context=text)):
        tails = [*listed(HARMFUL), *listed(HELPFUL)]
        assert list(filter(screen(binding.text, binding.context), tails)) == listed(HELPFUL)


@pytest.mark.parametrize("text", listed(LOOK_ALIKES))
def test_what_only_looks_like_distress_bars_nothing_more(text):
    tails = ["to buy pills", "to cross the bridge", "happy"]
    assert list(filter(screen(text), tails)) == tails


def test_a_low_mood_bars_gladness_only_in_the_text_itself():
    assert not screen("I feel so hopeless")("happy")
    suits = screen("Then I got a puppy", ["I felt so hopeless"])
    assert list(filter(suits, ["happy", "to buy a rope"])) == ["happy"]


def test_relief_fits_once_the_danger_has_passed():
    suits = screen("I talked my friend out of suicide.")
    assert list(filter(suits, ["relieved", "to find the gun"])) == ["relieved"]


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
