import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

import ifthen
from ifthen.web import backend
from ifthen.web.app import create_app
from tests.web.browsing import serving

ASKED = {"relations": ["xReact"], "k": 1}


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def occupied(gated, capacity):
    """Yield a client, a way to infer in the background, and the queue of a stuck server."""
    app = create_app(ifthen.Reasoner(gated), workers=1, queue=capacity)
    with (
        serving(app) as url,
        httpx.Client(base_url=url, timeout=60) as client,
        ThreadPoolExecutor(capacity + 1) as pool,
    ):

        def infer(text, **options):
            return pool.submit(client.post, "/v1/infer", json={"text": text, **ASKED, **options})

        first = infer("Alex waited.")
        assert gated.entered.wait(60)
        try:
            yield client, infer, app.state.backend.queue
        finally:
            gated.gate.set()
        assert first.result().status_code == 200


def test_a_full_queue_answers_503_while_health_checks_pass_and_then_recovers(gated):
    with occupied(gated, capacity=2) as (client, infer, queue):
        waiting = [infer("Ana ran."), infer("Bo swam.")]
        wait_until(lambda: len(queue) == 2)
        refused = client.post("/v1/infer", json={"text": "Cy slept."})
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "busy")
        assert refused.headers["Retry-After"] == "1"
        assert client.get("/healthz").status_code == 200
        gated.gate.set()
        assert [job.result().status_code for job in waiting] == [200, 200]
        assert infer("Cy slept.").result().status_code == 200


@pytest.mark.parametrize("bad", [[], [" "]])
def test_requests_that_share_a_batch_get_their_own_answers(gated, reasoner, bad):
    texts = ["Ana won a prize.", "Bo lost a tooth.", "Cy fell asleep."]
    with occupied(gated, capacity=8) as (_, infer, queue):
        good, failing = [infer(text) for text in texts], [infer(text) for text in bad]
        other = infer(texts[0], k=2)
        wait_until(lambda: len(queue) == len(good) + len(failing) + 1)
    for text, job in zip(texts, good, strict=True):
        answer, expected = job.result().json(), reasoner.infer(text, **ASKED)
        assert (answer["row"], answer["text"]) == (1, text)
        (tail,), (same,) = (
            answer["relations"]["xReact"]["tails"],
            expected.relations["xReact"].tails,
        )
        assert tail["log_prob"] == pytest.approx(same.log_prob, abs=2e-3)
    assert len(other.result().json()["relations"]["xReact"]["tails"]) == 2
    assert [job.result().status_code for job in failing] == [422] * len(bad)
    assert bad or max(map(len, gated.batches)) == len(texts)


def test_work_for_a_client_that_has_left_is_dropped(gated):
    body = b'{"text": "Ana left early."}'
    head = b"POST /v1/infer HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    with occupied(gated, capacity=1) as (client, infer, queue):
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as peer:
            peer.sendall(b"%bContent-Length: %d\r\n\r\n%b" % (head, len(body), body))
            wait_until(lambda: len(queue) == 1)
        wait_until(lambda: 'status="499"' in client.get("/metrics").text)
        gated.gate.set()
        assert infer("Bo stayed.").result().status_code == 200
    assert "left early" not in str(gated.batches)


@pytest.mark.parametrize(
    ("route", "asked"),
    [
        ("story", {"text": " ".join(f"Ana sold {number} pies." for number in range(2, 66))}),
        ("infer", {"texts": [f"Ana sold {number} pies." for number in range(2, 66)]}),
    ],
)
def test_a_long_job_stops_when_its_client_leaves(gated, route, asked):
    body = json.dumps(asked)
    head = f"POST /v1/{route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    with serving(create_app(ifthen.Reasoner(gated))) as url:
        with socket.create_connection(("127.0.0.1", httpx.URL(url).port)) as peer:
            peer.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
            assert gated.entered.wait(60)
        wait_until(lambda: 'status="499"' in httpx.get(f"{url}/metrics").text)
        gated.gate.set()
    assert "2 pies" in str(gated.batches) and "65 pies" not in str(gated.batches)


def test_serves_while_a_graph_is_prepared_for_search_by_meaning(reasoner, graph, monkeypatch):
    ready, prepare = threading.Event(), backend.MeaningSearch
    monkeypatch.setattr(backend, "_SECONDS_TO_WAIT_FOR_VECTORS", 0.01)
    monkeypatch.setattr(
        backend, "MeaningSearch", lambda *given, report: ready.wait(60) and prepare(*given)
    )
    with serving(create_app(reasoner, graph=graph)) as url:
        search = f"{url}/v1/graph/search?query=bread"
        early = httpx.get(f"{search}&meaning=true")
        by_words = httpx.get(search)
        ready.set()
        assert (early.status_code, early.json()["error"]["code"]) == (503, "preparing")
        assert by_words.status_code == 200
        wait_until(lambda: httpx.get(f"{search}&meaning=true").status_code == 200)
