import pytest

from ifthen.text.words import verbs


@pytest.mark.parametrize(
    "forms",
    [
        "walk walks walked walked walking",
        "bake bakes baked baked baking",
        "try tries tried tried trying",
        "play plays played played playing",
        "stop stops stopped stopped stopping",
        "repel repels repelled repelled repelling",
        "visit visits visited visited visiting",
        "call calls called called calling",
        "kiss kisses kissed kissed kissing",
        "invite invites invited invited inviting",
        "die dies died died dying",
        "console consoles consoled consoled consoling",
        "sing sings sang sung singing",
        "go goes went gone going",
        "forget forgets forgot forgotten forgetting",
        "be is was been being",
    ],
)
def test_a_verb_is_inflected_and_found_again(forms):
    base, *inflected = forms.split()
    rules = verbs.third_person, verbs.past_tense, verbs.past_participle, verbs.present_participle
    assert [rule(base) for rule in rules] == inflected
    assert {verbs.base_form(form) for form in forms.split()} == {base}
