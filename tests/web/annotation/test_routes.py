import httpx
import pytest

from ifthen.errors import StorageError
from tests.annotation.simulated import EVENTS, Clock, work
from tests.web.annotation.simulated import fill_in

MARKUP = '"><script>alert(1)</script>'


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def form(site, client):
    """Ann's first task, filled in but not sent."""
    site.project.add(EVENTS)
    return fill_in(client.get(site.links["ann"]).text, "ann")


def answers(site):
    return sum(worker.answers for worker in site.project.status().workers)


def test_a_double_submit_counts_once(site, client, form):
    assert [client.post(site.links["ann"], data=form).status_code for _ in "12"] == [303, 303]
    assert answers(site) == 1


def test_a_wrong_or_revoked_link_opens_nothing(site, client, form):
    site.project.revoke("ann")
    for link in (site.links["ann"], site.links["bob"][:-1], f"{site.url}/work/é%00"):
        for response in (client.get(link), client.post(link, data=form)):
            assert response.status_code == 404 and "opens nothing" in response.text
            assert "Person" not in response.text
    assert answers(site) == 0


def test_a_worker_sees_neither_others_answers_nor_the_owners_page(site, client, form):
    client.post(site.links["ann"], data=form)
    as_bob = client.post(site.links["bob"], data={"task": form["task"]})
    assert as_bob.status_code == 422
    for page in (as_bob, client.get(site.links["bob"]), client.get(site.url)):
        assert "like ann" not in page.text and "/owner" not in page.text
    assert client.get(site.links["bob"].replace("/work/", "/owner/")).status_code == 404
    assert client.get(site.owner.replace("/owner/", "/work/")).status_code == 404
    assert "<td>ann</td>" in client.get(site.owner).text


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "null"])
def test_another_site_cannot_post(site, client, form, origin):
    assert client.post(site.links["ann"], data=form, headers={"Origin": origin}).status_code == 403
    assert answers(site) == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [({"xIntent-applies": []}, "Answer Yes or No"), ({"xIntent": [" "]}, "has no answer")],
)
def test_a_refused_form_comes_back_as_typed(site, client, form, change, message):
    response = client.post(site.links["ann"], data=form | change)
    assert response.status_code == 422 and message in response.text
    assert 'value="bakes like ann"' in response.text


def test_a_form_for_a_lost_task_comes_back_as_typed(site, client, monkeypatch):
    clock = Clock(monkeypatch)
    site.project.add(EVENTS)
    form = fill_in(client.get(site.links["ann"]).text, "ann")
    clock.now += 3600
    work(site.project, "bob")
    response = client.post(site.links["ann"], data=form)
    assert response.status_code == 409 and 'value="bakes like ann"' in response.text
    assert client.post(site.links["ann"], data=form | {"skip": "yes"}).status_code == 303


def test_without_scripts_an_answer_is_confirmed_and_a_skip_undone(site, client, form):
    def post(**fields):
        return client.post(site.links["ann"], data=fields, follow_redirects=True).text

    (key,) = form["task"]
    assert "Undo" in post(task=key, skip="yes")
    assert fill_in(post(resume=key), "ann") == form
    following = post(**form)
    assert "You have sent 1 so far" in following

    (key,) = fill_in(following, "ann")["task"]
    post(task=key, skip="yes")
    work(site.project, "bob")
    assert "gone to other people" in post(resume=key)


def test_a_form_that_could_not_be_stored_comes_back_as_typed(site, client, form, monkeypatch):
    def fail(*_):
        raise StorageError("/private/team.db: the disk is full.")

    monkeypatch.setattr("ifthen.annotation.leasing.record", fail)
    response = client.post(site.links["ann"], data=form)
    assert response.status_code == 503 and 'value="bakes like ann"' in response.text
    assert "private" not in response.text and answers(site) == 0


def test_a_vote_is_some_options_or_none_of_them(site, client):
    site.project.add(["PersonX hugs PersonY"])
    form = fill_in(client.get(site.links["ann"]).text, "ann")
    for change in ({"valid": []}, {"none": "yes"}, {"valid": "PersonX wins"}):
        assert client.post(site.links["ann"], data=form | change).status_code == 422
    assert answers(site) == 0


def test_answers_stay_text_on_every_page(site, client, form):
    refused = client.post(site.links["ann"], data=form | {"xIntent": [], "xReact": MARKUP})
    client.post(site.links["ann"], data=form | {"xIntent": "to eat <b>now</b>"})
    site.project.validate()
    site.project.invite([MARKUP])
    while (task := site.project.next_task("bob")).kind != "validation":
        site.project.skip("bob", task.key)
    for page in (refused, client.get(site.links["bob"]), client.get(site.owner)):
        assert "&lt;" in page.text and "<b>" not in page.text and "<script>" not in page.text


def test_serve_tells_of_links_that_lead_elsewhere_and_invite_follows_it(
    cli, launch, client, tmp_path
):
    path = tmp_path / "team.db"
    cli("annotate", "create", path)
    cli("annotate", "invite", path, "ann")
    server = launch("annotate", "serve", path, "--port", 0)
    assert "links of ann lead to http://127.0.0.1:8100" in server.log.read_text()
    link = cli("annotate", "invite", path, "bob").stdout.split()[-1]
    assert link.startswith(server.url) and "No tasks" in client.get(link).text
    elsewhere = cli("annotate", "invite", path, "cy", "--url", "http://127.0.0.1:8100")
    assert f"last ran at {server.url}" in elsewhere.stderr
