import json
import re
import shlex
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from ifthen import Graph
from ifthen.annotation.tasks import KINDS
from tests.annotation.simulated import EVENTS, Clock, work
from tests.web.annotation.simulated import answer_in_browser, fill_in
from tests.web.browsing import PHONE

GUIDE = Path(__file__).parents[3] / "docs" / "atlas.md"
NOTES = """
She baked a cake. He missed the bus. She painted the fence. He lost the key. She opened a shop.
He washed the car. She wrote a letter. He broke his arm. She hugged him. Mary thanked John.
"""


def exported(site, folder):
    site.project.export(folder / "out.jsonl")
    rows = map(json.loads, (folder / "out.jsonl").read_text().splitlines())
    return [(row["relation"], row["tail"]) for row in rows]


def test_tasks_can_be_done_by_keyboard_on_a_phone(site, page, check_accessible, tmp_path):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key) if key[0].isupper() else page.keyboard.type(key)

    site.project.add(["PersonX hugs PersonY"])
    page.set_viewport_size(PHONE)
    page.goto(site.links["ann"])
    check_accessible(page)
    press("1", "n", "2", "Enter")
    expect(page.locator(".event")).to_have_text("PersonX hugs PersonY")
    page.wait_for_load_state()
    press("y", "to comfort", "Enter", "to greet", "Enter", "Enter", "warm", "Enter", "Enter", "n")
    check_accessible(page)
    press("Enter")
    expect(page.locator("h1")).to_have_text("Before and after")
    assert site.project.status().readings == 1
    assert exported(site, tmp_path) == [
        ("xIntent", "to comfort"),
        ("xIntent", "to greet"),
        ("xReact", "warm"),
        ("oReact", "none"),
    ]
    page.goto(site.owner)
    check_accessible(page)


def test_what_was_typed_outlasts_a_failed_request_a_reload_and_its_lease(site, page, monkeypatch):
    clock = Clock(monkeypatch)
    site.project.add(EVENTS[:1])
    page.goto(site.links["ann"])
    for no in page.locator('[value="no"]').all():
        no.check()
    typed = page.locator('[name="xReact"]').first
    typed.fill("proud")

    page.context.set_offline(True)
    typed.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("could not be sent")
    page.context.set_offline(False)
    page.reload()
    expect(typed).to_have_value("proud")

    clock.now += 3600
    work(site.project, "bob")
    page.click("button.primary")
    expect(page.get_by_role("alert")).to_contain_text("went to other people")
    expect(typed).to_have_value("proud")
    page.get_by_role("button", name="Skip").click()
    expect(page.locator("h1")).to_have_text("No tasks for you now")


@pytest.fixture
def writing(site, page):
    """Ann's page, at the first of eight writing tasks."""
    site.project.add(EVENTS)
    page.goto(site.links["ann"])
    return page


def field(page, relation):
    return page.locator(f'[name="{relation}"]').first


def choice(page, relation, value):
    return page.locator(f'[name="{relation}-applies"][value="{value}"]')


def test_what_is_typed_after_a_click_on_yes_or_no_lands_in_a_field(site, writing, tmp_path):
    writing.get_by_text("Yes", exact=True).first.click()
    writing.keyboard.type("nourish anyone")
    choice(writing, "xIntent", "yes").focus()
    writing.keyboard.type("not to go hungry")
    choice(writing, "xIntent", "no").click()
    writing.keyboard.type("happy")
    expect(choice(writing, "xIntent", "no")).to_be_checked()
    choice(writing, "xIntent", "yes").check()
    choice(writing, "oReact", "yes").focus()
    writing.keyboard.type("hungry")
    writing.get_by_role("button", name="Send").press("Control+Enter")
    expect(writing.get_by_role("status")).to_contain_text("saved. You have sent 1 so far")
    assert exported(site, tmp_path) == [
        ("xIntent", "nourish anyone"),
        ("xIntent", "not to go hungry"),
        ("xReact", "happy"),
        ("oReact", "hungry"),
    ]


def test_a_double_click_skips_one_task_which_comes_back_with_its_draft(site, writing):
    field(writing, "xReact").fill("proud")
    skip = writing.get_by_role("button", name="Skip")
    # Animations stand still, so that the second click is never too late.
    clock = writing.context.new_cdp_session(writing)
    clock.send("Animation.enable")
    clock.send("Animation.setPlaybackRate", {"playbackRate": 0})
    with writing.expect_navigation():
        skip.click()
    skip.click(force=True)
    clock.send("Animation.setPlaybackRate", {"playbackRate": 1})
    assert site.project.status().workers[0].skipped == 1
    writing.get_by_role("button", name="Undo").click()
    expect(field(writing, "xReact")).to_have_value("proud")
    assert site.project.status().workers[0].skipped == 0


def test_missing_and_overlong_answers_are_marked_and_nothing_is_cut(writing, check_accessible):
    writing.context.grant_permissions(["clipboard-read", "clipboard-write"])

    def paste(relation, text):
        writing.evaluate("text => navigator.clipboard.writeText(text)", text)
        field(writing, relation).press("Control+v")

    paste("xReact", "glad " * 70)
    expect(field(writing, "xReact")).to_have_value("glad " * 70)
    expect(writing.locator("#fault-xReact")).to_contain_text("the limit is 300")
    choice(writing, "oReact", "yes").check()
    writing.click("button.primary")
    marks = ["Answer Yes or No", "limit of 300", "has no answer"]
    expect(writing.locator(".fault")).to_contain_text(marks)
    expect(choice(writing, "xIntent", "yes")).to_be_focused()
    expect(field(writing, "oReact")).to_have_attribute("aria-invalid", "true")
    check_accessible(writing)

    paste("oReact", "hungry\r\ngrateful\n")
    expect(writing.locator('[name="oReact"]').nth(1)).to_have_value("grateful")
    expect(writing.locator("#fault-oReact")).to_be_empty()


def test_the_owners_tables_fit_a_phone_and_explain_their_terms(site, page):
    site.project.add([*EVENTS, "PersonX hugs PersonY"])
    work(site.project, "ann", accept=lambda _: False)
    page.set_viewport_size(PHONE)
    page.goto(site.owner)
    edges = page.locator("td").evaluate_all(
        "all => all.map(td => td.getBoundingClientRect().right)"
    )
    assert max(edges) <= PHONE["width"]
    expect(page.get_by_role("region", name="Progress")).to_contain_text("leased: places held")
    expect(page.get_by_role("region", name="no majority")).to_contain_text("Someone hugs someone")


class Team:
    """Simulated workers, who do the first task of each kind in the browser."""

    def __init__(self, page):
        self.page, self.url, self.tokens, self.kinds_in_browser = page, None, {}, set()

    def work(self):
        with httpx.Client(trust_env=False, timeout=60, follow_redirects=True) as client:
            while sum(self._work(client, worker) for worker in self.tokens):
                pass

    def _work(self, client, worker):
        link, done = f"{self.url}/work/{self.tokens[worker]}", 0
        shown = client.get(link).text
        while form := fill_in(shown, worker):
            kind, done = form["task"][0].rpartition("-")[0], done + 1
            if kind in self.kinds_in_browser:
                shown = client.post(link, data=form).raise_for_status().text
            else:
                self.kinds_in_browser.add(kind)
                self.page.goto(link)
                answer_in_browser(self.page, worker)
                shown = self.page.content()
        return done


@pytest.mark.slow
def test_the_guide_from_documents_to_a_verdict(cli, launch, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes").mkdir()
    Path("notes/week.txt").write_text(NOTES * 2)
    team, printed = Team(page), {}
    for line in "".join(re.findall(r"(?s)```sh\n(.*?)```", GUIDE.read_text())).splitlines():
        arguments = shlex.split(line)[1:]
        command = arguments[1]
        if command == "serve":
            team.url = launch(*arguments, "--port", 0).url
        else:
            finished = cli(*arguments)
            assert finished.code == 0, finished.stderr
            printed[command] = finished.stdout
            team.tokens |= re.findall(r"(\w+)\t\S+/work/(\w+)", finished.stdout)
        if command in ("serve", "validate", "exclude", "compare"):
            team.work()

    assert team.kinds_in_browser == set(KINDS)
    assert "100.0% are valid" in printed["quality"]
    last_words = {triple.tail.split()[-1] for triple in Graph("atlas.db").triples()}
    assert {"none", "ann", "bob", "di"} <= last_words and "cy" not in last_words
    results = json.loads(cli("annotate", "results", "team.db", "--json").stdout)
    assert (results["judges"], results["missing_answers"]) == (5, 0)
    names = [row["name"].split("@")[0] for row in results["systems"]]
    assert names == ["ifthen-compact", "ours", "gold"]
    assert "Precision@10" in printed["results"]
