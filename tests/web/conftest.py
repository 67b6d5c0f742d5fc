import subprocess
import sys
import threading
from contextlib import ExitStack
from dataclasses import asdict

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import ifthen
from ifthen.knowledge import QUESTIONS, Triple
from ifthen.models.folder import Manifest
from ifthen.training.baselines import build_baseline
from tests import toy
from tests.web.browsing import DESKTOP, MARKUP, chromium, serving

PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def serve():
    """`serve(app)` runs an app until the module's tests end, and returns its address."""
    with ExitStack() as stack:
        yield lambda app: stack.enter_context(serving(app))


@pytest.fixture
def launch(tmp_path):
    """`launch(*arguments)` starts ifthen as a process of its own, which prints its `url` first."""
    processes = []

    def start(*arguments):
        log = tmp_path / f"server-{len(processes)}.log"
        command = [sys.executable, "-m", "ifthen", *map(str, arguments)]
        with log.open("w") as stderr:
            process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True)
        processes.append(process)
        line = process.stdout.readline()
        assert "http://" in line, log.read_text()
        process.url, process.log = line[line.index("http://") :].split()[0], log
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def browser():
    # Not for the session: Playwright's event loop would get in the way of other modules' tests.
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A fresh page. A script error or a breach of the content security policy fails the test."""
    context = browser.new_context(viewport=DESKTOP, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert not faults


@pytest.fixture(scope="session")
def check_accessible():
    """`check_accessible(page)` fails on a violation of axe-core's rules, or sideways scrolling."""
    axe = Axe()

    def check(page):
        results = axe.run(page, options={"resultTypes": ["violations"], "preload": False})
        assert not results.violations_count, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check


@pytest.fixture(scope="module")
def graph(toy_triples, tmp_path_factory):
    """The toy graph, with markup in an event and a tail, and enough events for a second page."""
    folder = tmp_path_factory.mktemp("graph")
    more = {f"PersonX counts {number} sheep": {"xReact": ["sleepy"]} for number in range(21)}
    more[f"PersonX types {MARKUP}"] = {"xReact": [MARKUP]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IFTHEN_HOME", str(folder))  # A module's server caches its vectors there.
        graph = ifthen.Graph()
        graph.import_files([toy_triples, toy.write_triples(folder / "more.tsv", more)])
        yield graph


@pytest.fixture(scope="session")
def own_model(tmp_path_factory):
    """A baseline with relations of its own choosing, which takes no view and has no vectors."""
    answers = {"HinderedBy": "the oven is broken", "Smell": "yeast", "xReact": "proud"}
    triples = [Triple("PersonX bakes bread", *answer) for answer in answers.items()]
    build_baseline("most-frequent", triples, folder := tmp_path_factory.mktemp("own"), name="own")
    return ifthen.load(folder)


@pytest.fixture(scope="session")
def viewer(tmp_path_factory):
    """A baseline with all 23 relations, handed `about` and `context`. It answers by rule."""
    tails = {"isAfter": "PersonY helps PersonX", "ObjectUse": "keep dry", "xReact": "glad"}
    triples = [
        Triple("PersonX waits", name, tails.get(name, "to thank PersonY")) for name in QUESTIONS
    ]
    build_baseline("most-frequent", triples, folder := tmp_path_factory.mktemp("all"), name="all")
    return ifthen.Reasoner(ViewingModel(ifthen.load(folder).model))


class ViewingManifest(Manifest):
    reads_context = True


class ViewingModel:
    def __init__(self, model):
        self._model = model
        self.manifest = ViewingManifest(**asdict(model.manifest) | {"relations": (*QUESTIONS,)})

    def __getattr__(self, name):
        return getattr(self._model, name)


@pytest.fixture
def gated(reasoner):
    """The bundled model, which answers only while its gate is open."""
    model = GatedModel(reasoner.model)
    yield model
    model.gate.set()


class GatedModel:
    def __init__(self, model):
        self._model = model
        self.gate, self.entered, self.batches = threading.Event(), threading.Event(), []

    def __getattr__(self, name):
        return getattr(self._model, name)

    def generate(self, events, *arguments, **options):
        self.batches.append(list(events))
        self.entered.set()
        assert self.gate.wait(PATIENCE_MS / 1000)
        return self._model.generate(events, *arguments, **options)
