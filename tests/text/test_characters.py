"""Who counts as a story's character, and who is the same as whom."""

import pytest

from ifthen.text.discourse.passages import split_passage
from ifthen.text.people import bind
from ifthen.text.people.stories import read_scenes
from ifthen.text.tails.rendering import render


def characters(story, people=None):
    scenes = list(read_scenes(split_passage(story), people=people))
    return "|".join(dict.fromkeys(who.name for scene in scenes for who in scene.characters))


@pytest.mark.parametrize(
    ("story", "names"),
    [
        # Nobody in particular.
        ("Ida had lunch with colleagues. She went home.", "Ida"),
        ("Ida gave a speech. Everyone clapped. Many people cried.", "Ida"),
        ("Hugo entered a raffle. The winner would get a bike.", "Hugo"),
        ("Hugo needed a plumber. He fixed the tap himself.", "Hugo"),
        ("Ida dreamed of being a pilot or a surgeon. She studied hard.", "Ida"),
        ("Ida brought a doctor's note. She hoped to meet a nurse.", "Ida"),
        ("Otto begged for a knife. It was too sharp for a small boy.", "Otto"),
        ("Ida considered hiring a lawyer. She got a loan and not a lawyer.", "Ida"),
        ("Hugo ran faster than a boy. He covers if a waiter is ill.", "Hugo"),
        ("Ida waited in the dentist's office. She read a book.", "Ida"),
        # The same words, once they pick someone out.
        ("Ida had lunch with colleagues. They thanked her.", "Ida|colleagues"),
        ("Hugo needed a plumber. The plumber came at noon.", "Hugo|the plumber"),
        ("Ida screamed. Neighbours ran over.", "Ida|neighbours"),
        ("Ida sat in the dentist's office. The dentist was late.", "Ida|the dentist"),
        ("Ida watched as a man rode off.", "Ida|the man"),
        ("Everyone clapped.", "everyone"),
        # One person, spoken of in two ways.
        ("Bruno the baker overslept. He ran to work.", "Bruno"),
        ("Hanna lost a glove. Hannah went back for it.", "Hanna"),
        ("Tracy baked a pie. Tracey burnt it.", "Tracy"),
        ("Lynn baked a pie. Lynne burnt it.", "Lynn"),
        ("Daniel baked a pie. Danielle burnt it.", "Daniel|Danielle"),
        ("Ida met Robs sister. Rob was away.", "Ida|Rob's sister|Rob"),
        ("Hugo has a daughter. He named her Ida. Ida sleeps well.", "Hugo|Ida"),
        ("Someone took Ida's bike. Ida chased the thief. The culprit fell.", "someone|Ida"),
        ("Hanna met Hannah. They had tea.", "Hanna|Hannah"),
        ("Dan left early. Dana stayed.", "Dan|Dana"),
        ("Hugo met Peter at the pier. The two men went fishing.", "Hugo|Peter"),
        ("Ida called her friends. The girls went skating.", "Ida|Ida's friends"),
        ("Someone rang the bell. Ida let the person in.", "someone|Ida"),
        ("Ida's aunt came to stay. Hugo liked her aunt.", "Ida's aunt|Hugo"),
        ("Otto is a six year old boy. He hates peas.", "Otto"),
        ("The driver hit the man.", "the driver|the man"),
        ("Peter's son Otto fell. Otto called his dad.", "Otto|Peter"),
        ("Mary's son Otto fell. Otto called his dad.", "Otto|Otto's dad"),
        ("Hugo raced his brother. The boys tied.", "Hugo|Hugo's brother"),
        ("Ida's aunt baked. Ida ate one of her aunt's pies.", "Ida's aunt|Ida"),
        ("I wore the hat that Dad made. Dad smiled.", "I|Dad"),
        # Words for people that name things.
        ("Hugo lost his driver's licence on Valentine's Day.", "Hugo"),
        ("Ida sold her old Barbie doll. She bought DVDs.", "Ida"),
        ("Fridays are busy. Hugo loves Golden Corral.", "Hugo"),
        ("Hugo wore a professional looking suit. This suit was new.", "Hugo"),
        ("Hugo had a crush on Ida. He let his guard down.", "Hugo|Ida"),
    ],
)
def test_characters(story, names):
    assert characters(story) == names


def test_a_group_in_passing_is_followed_on_request():
    assert characters("Ida had lunch with colleagues.", ["colleagues"]) == "Ida|colleagues"


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("I'm Otto.", "PersonX is Otto"),
        ("My name is Ida.", "PersonX's name is Ida"),
        ("We last spoke in June.", "PersonX last spoke in June"),
        ("River slipped.", "PersonX slipped"),
        ("Rain fell.", "Rain fell"),
        ("Ida sings for tourists.", "PersonX sings for PersonY"),
        ("Ida owns a book for children.", "PersonX owns a book for children"),
        ("I woke my two sons.", "PersonX woke PersonY"),
        ("Well_comma_Otto left.", "Well, PersonX left"),
        ("Idaâ€™s cafÃ© shut &amp; she wept.", "PersonX's café shut & PersonX wept"),
    ],
)
def test_event(text, event):
    assert bind(text).event == event


def test_an_introduction_shows_a_model_no_name():
    binding = bind("I'm Otto.")
    assert "Otto" not in binding.reading + binding.prompt


@pytest.mark.parametrize(
    ("template", "tail"),
    [
        ("to comfort PersonY's niece", "to comfort my niece"),
        ("to comfort PersonY's niece PersonZ", "to comfort my niece"),
        ("to call PersonY's teacher", "to call my niece's teacher"),
    ],
)
def test_a_role_is_not_made_its_own_owner(template, tail):
    assert render(template, "xWant", bind("I upset my niece.")) == tail
