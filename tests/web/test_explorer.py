import json
import re
from pathlib import Path
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import ifthen
from ifthen.web.app import create_app
from ifthen.web.guards import Access
from tests.web.browsing import DESKTOP, MARKUP, PHONE

TEXT = "Alex insulted Taylor."
STORY = "Ana lost her keys. Sam found them. Ana thanked Sam."


@pytest.fixture(scope="module")
def url(serve, reasoner, graph):
    return serve(create_app(reasoner, graph=graph))


@pytest.fixture(scope="module")
def viewing(serve, viewer):
    return serve(create_app(viewer))


def views(page):
    return page.get_by_role("navigation", name="Whose view")


def visit(page, url, view="", /, **values):
    page.goto(f"{url}/#/{view}?{urlencode(values)}")
    title = next(iter(values.values()), None)
    if title:
        expect(page).to_have_title(f"{title[:80]} · ifthen")
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")


def download(page, kind):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {kind}").click()
    return Path(started.value.path()).read_text(encoding="utf-8")


def panel(page, name):
    return page.get_by_role("group", name=name, exact=True)


def look_in_both_styles(page, check_accessible):
    for size, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        check_accessible(page)


def test_a_sentence_by_keyboard_from_the_empty_page_to_the_next_event_and_back(
    page, url, reasoner, check_accessible
):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    visit(page, url)
    expect(page.locator(".examples a")).to_have_count(6)
    look_in_both_styles(page, check_accessible)

    page.get_by_role("textbox", name="Sentence").fill(TEXT)
    page.keyboard.press("Enter")
    inference = reasoner.infer(TEXT, k=3)
    count = sum(len(answer.tails) for answer in inference.relations.values())
    expect(page.locator(".leaf")).to_have_count(count)
    feelings = panel(page, "After: Taylor").get_by_role("group", name="How does Taylor feel?")
    # By name, since where the drawn text breaks into lines depends on the fonts at hand.
    names = [link.get_attribute("aria-label") for link in feelings.get_by_role("link").all()]
    tails = inference.relations["oReact"].tails
    assert names == [tail.text for tail in tails]
    room = float(feelings.locator(".leaf-box").first.get_attribute("width")) - 20
    bars = [float(bar.get_attribute("width")) for bar in feelings.locator(".strength").all()]
    assert max(bars) == pytest.approx(room) and min(bars) < room
    before, after = (panel(page, f"{side}: Alex").locator(".panel") for side in ("Before", "After"))
    lefts = [part.bounding_box()["x"] for part in (before, page.locator(".event-box"), after)]
    assert lefts == sorted(set(lefts))

    page.get_by_role("button", name="Download SVG").focus()
    page.keyboard.press("Tab")
    expect(views(page).get_by_role("link").first).to_be_focused()
    views(page).get_by_role("link").last.press("Tab")
    expect(page.locator(".leaf").first).to_be_focused()
    feelings.get_by_role("link").first.press("Enter")
    back = page.get_by_role("navigation", name="Earlier events").get_by_role("link", name=TEXT)
    expect(back).to_be_visible()
    expect(panel(page, "Before: Taylor")).to_be_visible()
    expect(page.locator("#results")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(panel(page, "Before: Alex")).to_be_visible()
    page.go_back()
    expect(back).to_be_visible()
    assert all(address.startswith(url) for address in asked)


def test_corrections_and_scores_are_in_the_address_and_the_downloads(
    page, url, reasoner, check_accessible
):
    visit(page, url, text=TEXT)
    page.get_by_role("button", name="Swap X and Y").click()
    expect(panel(page, "Before: Taylor")).to_be_visible()
    page.get_by_role("textbox", name="Your answer").fill("to make a point")
    page.keyboard.press("Enter")
    expect(page.locator(".scores")).to_contain_text("Why did Taylor do it? to make a point")
    expect(page.get_by_role("textbox", name="Your answer")).to_be_focused()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    page.reload()
    page.locator(".evidence .chips a", has_text="PersonX insults PersonY").click()
    expect(page.locator(".evidence table")).to_contain_text("guilty ×2")
    look_in_both_styles(page, check_accessible)

    saved, people = json.loads(download(page, "JSON")), ["Taylor", "Alex"]
    score = reasoner.score(TEXT, "xIntent", "to make a point", people=people)
    assert saved.pop("scores") == [score.to_dict()]
    assert len(saved.pop("evidence")) == 3
    assert saved == reasoner.infer(TEXT, k=3, people=people).to_dict()

    page.get_by_role("textbox", name="PersonX").fill("Robin")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("'Robin' is not in the text")
    expect(page.get_by_role("textbox", name="PersonX")).to_have_value("Robin")
    check_accessible(page)


def test_a_story_gives_each_character_a_timeline(page, url, reasoner, check_accessible):
    visit(page, url, "story")
    page.get_by_role("textbox", name="Story").fill(STORY)
    page.get_by_role("button", name="Read").click()
    story = reasoner.story(STORY)
    expect(page.locator(".happening h2")).to_have_text([event.text for event in story.events])
    look_in_both_styles(page, check_accessible)
    assert json.loads(download(page, "JSON")) == story.to_dict()

    page.get_by_role("link", name="Sam", exact=True).click()
    minds = [event.characters["Sam"] for event in story.events if "Sam" in event.characters]
    expect(page.locator(".mind")).to_have_count(len(minds))
    expect(page.locator(".mind")).to_contain_text([mind.feelings[0].text for mind in minds])


def test_the_graph_is_paged_searched_and_shown(page, url, graph, check_accessible):
    visit(page, url)
    page.get_by_role("link", name="Graph").click()
    expect(page.locator(".events a")).to_have_text(graph.events()[:20])
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".events a")).to_have_text(graph.events()[20:])

    page.get_by_role("searchbox").fill("bread")
    page.keyboard.press("Enter")
    expect(page.locator(".matches")).to_contain_text("xIntent to eat fresh bread ×2")
    look_in_both_styles(page, check_accessible)
    page.get_by_role("link", name="PersonX bakes bread").first.click()
    expect(page.locator(".answers")).to_contain_text("feed the family")
    look_in_both_styles(page, check_accessible)
    assert json.loads(download(page, "JSON")) == graph.show("PersonX bakes bread").to_dict()

    visit(page, url, "graph", query="zeppelin")
    page.get_by_role("link", name="Search by meaning").click()
    expect(page.locator(".events li").first).to_contain_text("alike")


def test_markup_stays_text_in_the_page_and_the_picture(page, url):
    def check(shown):
        expect(page.locator(shown).first).to_contain_text("<script>")
        expect(page.locator("main script, main img")).to_have_count(0)

    name = "<script>Bo</script>"
    visit(
        page, url, text=f"{name} types {MARKUP} now \x01", PersonX=name, score="xWant", tail=MARKUP
    )
    for shown in (".event", ".name", ".scores", ".evidence .chips"):
        check(shown)
    picture = ElementTree.fromstring(download(page, "SVG"))
    tags = {element.tag.partition("}")[2] for element in picture.iter()}
    assert tags <= {"svg", "g", "rect", "circle", "path", "text", "tspan"}
    assert name in "".join(picture.itertext())
    assert all(text.get("fill").startswith("rgb") for text in picture.findall(".//{*}text"))

    visit(page, url, "graph", event=f"PersonX types {MARKUP}")
    check(".answers")
    visit(page, url, "story", text=f"Ana typed {name}.")
    check(".happening")


def test_waiting_failing_and_asking_for_a_token(page, serve, gated):
    url = serve(create_app(ifthen.Reasoner(gated), access=Access(token="sesame")))
    page.goto(f"{url}/#/?text=Ana+won")
    page.get_by_label("Token").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.locator("#results")).to_have_attribute("aria-busy", "true")
    gated.gate.set()
    expect(panel(page, "Before: Ana")).to_be_visible()
    expect(page.get_by_role("link", name="Graph")).to_be_hidden()

    page.context.set_offline(True)
    page.locator(".leaf").first.click()
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".trail")).to_contain_text("Ana won")


def test_a_model_of_ones_own_shows_its_own_relations(page, serve, own_model):
    visit(page, serve(create_app(own_model)), text="Ana cooked rice for Bo.")
    expect(page.locator(".leaf")).to_have_count(3)
    expect(panel(page, "Other relations").get_by_role("link")).to_have_count(1)
    expect(views(page).get_by_role("link")).to_have_text(["XAna", "YBo"])
    expect(page.get_by_text("What came before", exact=True)).to_be_hidden()
    views(page).get_by_role("link", name="Bo").click()
    expect(panel(page, "After: Bo")).to_be_visible()
    panel(page, "What could prevent it? HinderedBy").get_by_role("link").click()
    expect(page.get_by_role("textbox", name="Sentence")).to_have_value("the oven is broken")


def test_anyones_view_can_be_taken_in_a_context(page, viewing, viewer, check_accessible):
    text = "Alex introduced Taylor to Robin."
    visit(page, viewing, text=text)
    page.locator(".event .name", has_text="Robin").click()
    expect(panel(page, "Before: Robin")).to_be_visible()
    views(page).get_by_role("link", name="Taylor").press("Enter")
    expect(panel(page, "Before: Taylor")).to_be_visible()
    expect(views(page).get_by_role("link", name="Taylor")).to_be_focused()
    views(page).get_by_role("link", name="The listener").click()
    expect(panel(page, "Before: the listener")).to_be_visible()

    page.get_by_text("What came before", exact=True).click()
    page.get_by_role("textbox", name="Context").fill("Robin was new.\nNobody spoke.")
    held = []
    page.route("**/explorer/scene", lambda route: held.append(route), times=1)
    with page.expect_request("**/explorer/scene"):
        page.get_by_role("button", name="Infer").click()
    earlier_field = page.get_by_role("textbox", name="Your answer").element_handle()
    earlier_field.fill("to say hello")  # while the new view loads
    held.pop().continue_()
    earlier_field.wait_for_element_state("hidden")
    page.keyboard.press("Enter")
    expect(page.locator(".scores")).to_contain_text("Why did the listener do it?")
    look_in_both_styles(page, check_accessible)
    view = {"about": "listener", "context": ["Robin was new.", "Nobody spoke."]}
    saved = json.loads(download(page, "JSON"))
    assert saved.pop("scores") == [viewer.score(text, "xIntent", "to say hello", **view).to_dict()]
    assert saved == viewer.infer(text, k=3, **view).to_dict()


@pytest.mark.parametrize(
    ("text", "relation", "context"),
    [(TEXT, "xReact", TEXT), (TEXT, "xNeed", ""), ("Can you pass the salt?", "xReact", "")],
)
def test_an_event_is_the_context_of_what_follows_it(page, viewing, text, relation, context):
    visit(page, viewing, text=text)
    page.get_by_role("group", name=relation).get_by_role("link").click()
    expect(page.locator(".trail")).to_be_visible()
    expect(page.locator("#context")).to_have_value(context)


def test_the_further_relations_are_shown_when_chosen(page, viewing, check_accessible):
    visit(page, viewing, text=TEXT)
    expect(page.locator(".question-box")).to_have_count(9)
    page.get_by_label("Which questions").select_option("All 23 questions")
    expect(page.locator(".question-box")).to_have_count(23)
    look_in_both_styles(page, check_accessible)
    page.get_by_label("Which questions").select_option("Events around it")
    expect(page.locator(".question-box")).to_have_count(7)
    panel(page, "Earlier").get_by_role("link", name="Taylor helps Alex").click()
    expect(page).to_have_title("Taylor helps Alex · ifthen")

    visit(page, viewing, text="umbrella", relations="physical")
    page.set_viewport_size(PHONE)
    expect(panel(page, "As a thing")).to_have_count(1)
    expect(page.get_by_role("group", name="What is it used for?")).to_contain_text("keep dry")


def test_the_trail_leads_back_to_the_scores_and_the_place_on_the_page(page, viewing):
    page.set_viewport_size(PHONE)
    visit(page, viewing, text=TEXT, score="xWant", tail="to apologise")
    leaf = page.get_by_role("group", name="oWant").get_by_role("link")
    leaf.scroll_into_view_if_needed()
    left_at = page.evaluate("scrollY")
    assert left_at > 0
    for go_back in (page.locator(".trail a").click, page.go_back):
        leaf.click()
        expect(page.locator(".trail")).to_be_in_viewport()
        go_back()
        expect(page.locator(".scores")).to_contain_text("to apologise")
        assert page.evaluate("scrollY") == left_at


def test_infer_keeps_the_names_that_were_typed_while_the_text_has_them(page, viewing):
    def infer(text):
        page.get_by_role("textbox", name="Sentence").fill(text)
        page.get_by_role("button", name="Infer").click()
        expect(page).to_have_title(f"{text} · ifthen")

    visit(page, viewing, text=TEXT)
    page.get_by_role("textbox", name="PersonX").fill("Taylor")
    page.get_by_role("textbox", name="PersonY").fill("Alex")
    for text, first in (
        ("Alex praised Taylor.", "Taylor"),
        ("Alex hugged Taylor.", "Taylor"),
        ("Bo won.", "Bo"),
    ):
        infer(text)
        expect(panel(page, f"Before: {first}")).to_be_visible()


def test_a_storys_event_opens_with_its_characters_and_what_came_before(page, viewing):
    visit(page, viewing, "story", text="Omar studied all night. He passed the exam.")
    page.get_by_role("link", name="He passed the exam").click()
    expect(page.get_by_role("textbox", name="Sentence")).to_have_value(re.compile("^Omar passed"))
    expect(page.get_by_role("textbox", name="Context")).to_have_value(re.compile("^Omar studied"))
    expect(panel(page, "Before: Omar")).to_be_visible()


def test_a_storys_people_can_be_merged_dropped_added_and_restored(page, viewing, check_accessible):
    def correct(name, right, characters):
        page.get_by_role("combobox", name=name, exact=True).fill(right)
        page.keyboard.press("Enter")
        if characters:
            expect(page.locator(".chips a:has(.badge)")).to_have_text(
                [n[0] + n for n in characters]
            )

    visit(page, viewing, "story", text="Liz met Sam. Beth fed the teapot. Omar left.")
    page.get_by_text("Correct who is who").click()
    correct("Beth", "Liz", ["Liz", "Sam", "Omar"])
    correct("Omar", "", ["Liz", "Sam"])
    correct("Someone missed", "Robin", None)
    expect(page.get_by_role("alert")).to_contain_text("'Robin' is not in the story")
    correct("Robin", "", ["Liz", "Sam"])
    correct("Someone missed", "the teapot", None)
    expect(page.locator(".chips")).to_contain_text("teapot")
    look_in_both_styles(page, check_accessible)
    page.reload()
    correct("Omar", "Omar", None)
    expect(page.locator(".chips a")).to_contain_text(["Liz", "Sam", "teapot", "Omar"])


@pytest.mark.parametrize(("view", "box"), [("", "Sentence"), ("story", "Story")])
def test_blank_and_overlong_texts_are_explained(page, viewing, view, box):
    visit(page, viewing, view)
    for text, message in (
        ("  ", "is empty."),
        ("a" * 10_001, "too long: it may have at most 10,000"),
    ):
        page.get_by_role("textbox", name=box, exact=True).fill(text)
        page.locator(".primary:visible").click()
        expect(page.get_by_role("alert")).to_contain_text(message)


def test_the_graph_keeps_its_filter_answers_questions_and_says_where_it_ends(page, url, graph):
    visit(page, url, "graph")
    page.get_by_label("Relation").select_option("xIntent")
    expect(page.locator(".events a")).to_have_text(graph.events(relations="xIntent"))
    page.get_by_role("searchbox").fill("Why do people bake bread?")
    page.keyboard.press("Enter")
    expect(page.locator(".matches")).to_contain_text("xIntent to eat fresh bread ×2")
    visit(page, url, "graph", query="Why do people make baguettes?")
    expect(page.locator("#results")).to_contain_text("closest in meaning")
    visit(page, url, "graph", query="sheep", page=9)
    page.get_by_role("link", name="Go to the first page").click()
    expect(page.locator(".events a")).to_have_count(20)
