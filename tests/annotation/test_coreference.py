import pytest

from ifthen.annotation.coreference import readings
from tests.annotation.simulated import answer, work

OWN, OTHERS = "PersonX breaks PersonX's arm", "PersonX breaks PersonY's arm"


def vote(project, **chosen):
    for worker, options in chosen.items():
        project.submit(worker, project.next_task(worker).key, chosen=options)


def events_written(project):
    return {task.event for _, task in work(project, "ed") if task.relations}


def test_two_mentions_have_two_readings():
    assert readings(OTHERS) == readings(OWN) == [OWN, OTHERS]


@pytest.mark.parametrize(("mentions", "expected"), [(1, 1), (3, 5), (4, 14)])
def test_readings_are_the_partitions_into_at_most_three_people(mentions, expected):
    found = [text.split() for text in readings(" ".join(["PersonY"] * mentions))]
    assert len({tuple(map(people.index, people)) for people in found}) == len(found) == expected
    assert all(list(dict.fromkeys(people)) == sorted(set(people)) for people in found)


def test_readings_of_one_event_share_a_vote(make_project):
    project = make_project([OWN, OTHERS])
    task = project.next_task("ann")
    assert (task.event, task.options) == ("Someone breaks someone's arm", (OWN, OTHERS))
    assert project.status().kinds["coreference"].tasks == 1


@pytest.mark.parametrize(
    ("votes", "kept"),
    [
        (([OWN], [OWN, OTHERS], []), {OWN}),
        (([OWN], [OWN, OTHERS], [OTHERS]), {OWN, OTHERS}),
        (([OWN], [OTHERS], []), set()),
    ],
)
def test_readings_with_two_votes_stay(make_project, votes, kept):
    project = make_project([OTHERS])
    vote(project, **dict(zip(["ann", "bob", "cy"], votes, strict=True)))
    assert project.status().readings == len(kept)
    assert events_written(project) == kept


def test_the_owner_hears_of_a_vote_with_no_majority_and_can_settle_it(make_project, cli, tmp_path):
    project = make_project([OTHERS, "PersonX naps"])
    vote(project, ann=[OWN], bob=[OTHERS])
    assert project.status().undecided == ()
    vote(project, cy=[])
    assert project.status().to_dict()["undecided"] == (
        {"event": "Someone breaks someone's arm", "voters": 3, "votes": {OWN: 1, OTHERS: 1}},
    )
    assert "no majority" in cli("annotate", "status", project.path).stdout
    work(project, "ann")
    exported = cli("annotate", "export", project.path, "--output", tmp_path / "out.csv")
    assert "Someone breaks someone's arm" in exported.stderr
    project.add([OTHERS], coreference=False)
    assert project.status().undecided == ()
    assert OTHERS in events_written(project)


def test_a_reading_comes_and_goes_with_an_excluded_vote(make_project):
    project = make_project([OTHERS])
    vote(project, ann=[OWN], bob=[OWN], cy=[])
    answer(project, "di", project.next_task("di"))
    before = project.status()
    project.exclude("ann")
    assert (project.status().events, project.status().set_aside) == (0, 2)
    project.reinstate("ann")
    assert project.status() == before


def test_an_event_added_as_written_outlasts_its_vote(make_project):
    project = make_project([OTHERS])
    vote(project, ann=[OWN], bob=[OWN], cy=[])
    assert project.add([OWN], coreference=False) == 0
    project.exclude("ann")
    assert project.status().events == 1


def test_too_many_mentions_are_taken_as_written(make_project, caplog):
    event = "PersonX tells PersonY that PersonY owes PersonX PersonX's pay"
    assert events_written(make_project([event])) == {event}
    assert "taken as written" in caplog.text
