import json

import httpx
import numpy as np
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter
from schemathesis import checks

import ifthen
from ifthen.web import api
from ifthen.web.app import create_app
from ifthen.web.requests import MAX_K, MAX_TAIL_LENGTH, MAX_TAILS, MAX_TEXTS

TEXT = "Alex thanked Taylor."
STORY = "Ana lost her keys. Sam found them."
LONG_TAIL = "a" * (MAX_TAIL_LENGTH + 1)


@pytest.fixture(scope="module")
def url(serve, reasoner, graph):
    return serve(create_app(reasoner, graph=graph))


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def viewing(serve, viewer):
    with httpx.Client(base_url=serve(create_app(viewer)), timeout=120, trust_env=False) as client:
        yield client


def documented(response):
    """Return a response's JSON, which must have no field that its route's type lacks."""
    assert response.status_code == 200, response.text
    (route,) = [route for route in api.router.routes if route.path == response.url.path]
    TypeAdapter(route.response_model).validate_python(response.json(), extra="forbid")
    return response.json()


@pytest.mark.parametrize(
    ("path", "body", "arguments"),
    [
        (
            "infer",
            {"text": TEXT, "relations": ["xIntent", "effects"], "k": 2},
            [TEXT, "-r", "xIntent,effects", "-k", 2],
        ),
        (
            "infer",
            {"text": TEXT, "relations": "oReact", "people": ["Taylor", "Alex"], "raw": True},
            [TEXT, "-r", "oReact", "--people", "Taylor,Alex", "--raw"],
        ),
        (
            "score",
            {"text": TEXT, "relation": "xIntent", "tails": ["to be polite", "to fly"]},
            [TEXT, "xIntent", "to be polite", "to fly"],
        ),
        (
            "choose",
            {"context": TEXT, "question": "How does Taylor feel?", "choices": ["glad", "sad"]},
            [TEXT, "How does Taylor feel?", "glad", "sad"],
        ),
        ("chain", {"text": TEXT, "depth": 1}, [TEXT, "--depth", 1]),
        (
            "chain",
            {"text": TEXT, "depth": 1, "to": "Taylor smiled."},
            [TEXT, "--depth", 1, "--to", "Taylor smiled."],
        ),
    ],
)
def test_answers_with_the_command_lines_json(client, cli, path, body, arguments):
    expected = json.loads(cli(path, *arguments, "--json", "--threads", 1).stdout)
    assert documented(client.post(f"/v1/{path}", json=body)) == expected


def test_story_is_the_librarys(client, reasoner):
    answer = documented(client.post("/v1/story", json={"text": STORY}))
    assert answer == reasoner.story(STORY).to_dict()
    assert answer["characters"] == ["Ana", "Sam"]
    corrected = client.post("/v1/story", json={"text": STORY, "people": {"Sam": None}})
    assert documented(corrected)["characters"] == ["Ana"]


def test_relations_are_the_command_lines(viewing, cli):
    assert documented(viewing.get("/v1/relations")) == json.loads(cli("relations", "--json").stdout)


def test_the_further_relations_are_answered_only_when_asked_for(viewing):
    def answered(**options):
        return list(
            documented(viewing.post("/v1/infer", json={"text": TEXT, **options}))["relations"]
        )

    assert answered() == [relation.name for relation in ifthen.RELATIONS]
    assert answered(relations=["isAfter", "xWant"]) == ["isAfter", "xWant"]
    assert len(answered(relations="all")) == 23


@pytest.mark.parametrize(
    "view",
    [{"about": "Taylor"}, {"about": "listener"}, {"context": ["Sam left.", "Taylor helped Alex."]}],
)
def test_about_and_context_reach_the_model(viewing, viewer, view):
    def answer(path, **body):
        return documented(viewing.post(f"/v1/{path}", json=body | view))

    assert answer("infer", text=TEXT) == viewer.infer(TEXT, **view).to_dict()
    assert answer("infer", text=TEXT) != viewer.infer(TEXT).to_dict()
    scored = viewer.score(TEXT, "xReact", "glad", **view)
    assert answer("score", text=TEXT, relation="xReact", tails=["glad"]) == [scored.to_dict()]
    assert answer("chain", text=TEXT, depth=1) == viewer.chain(TEXT, depth=1, **view).to_dict()


def test_vectors_are_the_librarys(serve, toy_model):
    reasoner = ifthen.load(toy_model, threads=1)
    body = {"texts": [TEXT, "Ana ran."], "relations": "xReact,xIntent", "about": ["Taylor", None]}
    answer = documented(httpx.post(f"{serve(create_app(reasoner))}/v1/embed", json=body))
    assert answer["relations"] == ["xReact", "xIntent"]
    assert reasoner.embed(**body) == pytest.approx(np.array(answer["vectors"]), abs=1e-4)


def test_each_text_of_a_batch_may_have_its_own_view(viewing, viewer):
    about, contexts = [None] * 8 + ["Taylor", "Robin"], ["Sam left."] + [None] * 9
    body = {"texts": [TEXT] * 10, "about": about, "contexts": contexts, "relations": "xReact"}
    rows = documented(viewing.post("/v1/infer", json=body))
    assert rows == [row.to_dict() for row in viewer.infer_many(**body, errors="record")]
    assert rows[8]["people"]["PersonX"] == "Taylor" and "Alex, Taylor" in rows[9]["error"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("infer", {"text": TEXT, "about": "Taylor"}, "cannot use"),
        ("embed", {"texts": [TEXT]}, "vectors"),
    ],
)
def test_a_model_that_cannot_do_what_is_asked_says_so(serve, own_model, path, body, cause):
    error = httpx.post(f"{serve(create_app(own_model))}/v1/{path}", json=body).json()["error"]
    assert error["code"] == "unusable_model" and cause in error["message"]


@pytest.mark.parametrize(
    ("path", "arguments"),
    [
        ("search?query=bread", ["search", "bread"]),
        (
            "search?query=proud&within=tails&relations=xReact&limit=1&offset=1",
            ["search", "proud", "--in", "tails", "-r", "xReact", "--limit", 1, "--offset", 1],
        ),
        ("search?query=cooking&meaning=true", ["search", "cooking", "--meaning"]),
        ("show?text=Ana baked bread", ["show", "Ana baked bread"]),
        ("show?text=PersonX burns bread", ["show", "PersonX burns bread"]),
    ],
)
def test_graph_answers_with_the_command_lines_json(client, cli, graph, path, arguments):
    expected = json.loads(cli("graph", *arguments, "--graph", graph.path, "--json").stdout)
    assert documented(client.get(f"/v1/graph/{path}")) == expected


def test_pages_through_events(client, graph):
    first = documented(client.get("/v1/graph/events?limit=3"))
    rest = documented(client.get("/v1/graph/events?limit=100&offset=3"))
    assert first["events"] + rest["events"] == graph.events()
    assert (first["more"], rest["more"]) == (True, False)


def test_a_bad_text_in_a_batch_fails_its_own_row(client):
    body = {"texts": [TEXT, " ", "Ana ran."], "relations": "xReact", "k": 1}
    rows = documented(client.post("/v1/infer", json=body))
    assert [(row["row"], row["text"]) for row in rows] == list(enumerate(body["texts"], 1))
    assert [row.get("error") for row in rows] == [None, "The text is empty.", None]


@pytest.mark.parametrize(
    ("body", "status", "code", "cause"),
    [
        (b'{"text": ', 400, "invalid_json", "Expecting value"),
        (b'{"text": "caf\xe9"}', 400, "invalid_json", "not UTF-8"),
        pytest.param(b"[" * 100_000, 400, "invalid_json", "nested", id="deep"),
        (b"", 422, "invalid_input", "body is missing"),
        (b"[]", 422, "invalid_input", "must be a JSON object"),
        (b'{"text": "a", "k": NaN}', 422, "invalid_input", "k: "),
        ({}, 422, "invalid_input", 'either "text"'),
        ({"text": 1}, 422, "invalid_input", "text: Input should be a valid string"),
        ({"text": ""}, 422, "invalid_input", "empty"),
        ({"text": "a" * 10_001}, 422, "invalid_input", "at most 10,000 characters, and has"),
        ({"text": TEXT, "about": ["Alex"]}, 422, "invalid_input", "one item for each"),
        ({"texts": [TEXT], "contexts": []}, 422, "invalid_input", "one item for each"),
        ({"text": TEXT, "context": [1]}, 422, "invalid_input", "context.0: "),
        ({"text": "Ana \ud800"}, 422, "invalid_input", "lone surrogate"),
        ({"texts": ["Ana \ud800"]}, 422, "invalid_input", "lone surrogate"),
        ({"text": TEXT, "\ud800": 1}, 422, "invalid_input", "lone surrogate"),
        ({"text": TEXT, "relations": ["\udc00"]}, 422, "invalid_input", "lone surrogate"),
        ({"text": TEXT, "people": {"\ud800": "a"}}, 422, "invalid_input", "lone surrogate"),
        ({"text": TEXT, "relations": [1]}, 422, "invalid_input", "relations.0: "),
        ({"text": TEXT, "relations": 1}, 422, "invalid_input", "relations: "),
        ({"text": TEXT, "relations": ["xWnat"]}, 422, "unknown_relation", "'xWant'"),
        ({"texts": [TEXT], "relations": ["xWnat"]}, 422, "unknown_relation", "'xWant'"),
        ({"text": TEXT, "people": ["Bo"]}, 422, "invalid_input", "'Bo' is not in the text"),
        ({"text": TEXT, "k": "3"}, 422, "invalid_input", "k: "),
        ({"text": TEXT, "k": True}, 422, "invalid_input", "k: "),
        ({"text": TEXT, "k": MAX_K + 1}, 422, "invalid_input", str(MAX_K)),
        ({"texts": [TEXT] * (MAX_TEXTS + 1)}, 422, "invalid_input", str(MAX_TEXTS)),
        ({"text": TEXT, "model": "other"}, 422, "invalid_input", "Unknown field 'model'"),
        (dict.fromkeys(range(101)), 422, "invalid_input", "more than 100 fields"),
        ({"text": TEXT, "people": dict.fromkeys(range(101))}, 422, "invalid_input", "100 fields"),
    ],
)
def test_bad_input_is_refused_with_its_cause(client, body, status, code, cause):
    content = body if isinstance(body, bytes) else json.dumps(body)
    response = client.post(
        "/v1/infer", content=content, headers={"Content-Type": "application/json"}
    )
    error = response.json()["error"]
    assert (response.status_code, error["code"]) == (status, code)
    assert cause in error["message"]


@pytest.mark.parametrize(
    ("path", "body", "limit"),
    [
        ("score", {"text": TEXT, "relation": "xWant", "tails": ["a"] * (MAX_TAILS + 1)}, MAX_TAILS),
        ("score", {"text": TEXT, "relation": "xWant", "tails": [LONG_TAIL]}, MAX_TAIL_LENGTH),
        (
            "choose",
            {"context": TEXT, "question": "cause", "choices": ["a", LONG_TAIL]},
            MAX_TAIL_LENGTH,
        ),
    ],
)
def test_tails_that_would_take_long_to_score_are_refused(client, path, body, limit):
    response = client.post(f"/v1/{path}", json=body)
    assert response.status_code == 422
    assert f"at most {limit} " in response.json()["error"]["message"]


def test_other_refusals_have_the_same_shape(client):
    refusals = {
        "not_json": client.post("/v1/infer", data={"text": TEXT}),
        "method_not_allowed": client.get("/v1/infer"),
        "not_found": client.get("/static/%2e%2e/app.py"),
        "invalid_input": client.get("/v1/graph/show?text=bread&graph=other.db"),
    }
    for code, response in refusals.items():
        assert (response.status_code // 100, response.json()["error"]["code"]) == (4, code)


def test_works_without_a_graph(serve, reasoner):
    url = serve(create_app(reasoner))
    health = {"status": "ok", "version": ifthen.__version__, "model": reasoner.name, "graph": False}
    assert httpx.get(f"{url}/healthz").json() == health
    assert httpx.head(f"{url}/healthz").status_code == 200
    response = httpx.get(f"{url}/v1/graph/search?query=bread")
    assert (response.status_code, response.json()["error"]["code"]) == (404, "missing_graph")


def test_metrics_count_requests_under_known_routes_only(client):
    client.post("/v1/infer", json={"text": ""})
    client.get("/a-private-thought")
    metrics = client.get("/metrics").text
    assert 'ifthen_requests_total{route="/v1/infer",status="422"}' in metrics
    assert "ifthen_queue_length 0.0" in metrics
    assert "private" not in metrics


@pytest.fixture(scope="module")
def openapi(url):
    return schemathesis.openapi.from_url(f"{url}/openapi.json")


@pytest.mark.parametrize("route", api.router.routes, ids=lambda route: route.path)
@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_generated_requests_get_the_documented_answers(openapi, route, mode, data):
    (method,) = route.methods
    takes_input = route.dependant.body_params or route.dependant.query_params
    how = mode if takes_input else schemathesis.GenerationMode.POSITIVE
    case = data.draw(openapi[route.path][method].as_strategy(generation_mode=how))
    assume(len(repr(case.query)) < 5_000)  # uvicorn hangs up on an address of over 64 KB
    if (
        isinstance(case.body, dict)
        and route.name == "chain"
        and case.body.get("depth", 2) in (2, 3, 4)
    ):
        case.body["depth"] = 1  # Deeper searches take long, and give answers of the same shape.
    case.call_and_validate(
        timeout=120,
        checks=[
            checks.not_a_server_error,
            checks.status_code_conformance,
            checks.content_type_conformance,
            checks.response_schema_conformance,
        ],
    )
