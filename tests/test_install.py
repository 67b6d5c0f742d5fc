"""What a new user gets: ifthen installed with no extras, and run away from the checkout."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

CHECKOUT = Path(__file__).resolve().parents[1]

pytestmark = pytest.mark.slow


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)


def install(environment, *arguments):
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python"]
    installed = run(*pip, "install", "--quiet", "--no-compile", *arguments, cwd=environment)
    assert installed.returncode == 0, installed.stderr


def new_environment(folder):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return new_environment(tmp_path_factory.mktemp("environment"))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    built = run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, CHECKOUT, cwd=folder)
    assert built.returncode == 0, built.stderr
    (path,) = folder.glob("ifthen-*.whl")
    return path


def test_the_wheel_is_within_90_megabytes(wheel):
    assert wheel.stat().st_size <= 90e6


@pytest.fixture(scope="module", params=["wheel", "git"])
def ifthen(request, environment, wheel):
    source = wheel if request.param == "wheel" else f"git+{CHECKOUT.as_uri()}"
    run(sys.executable, "-m", "pip", "--python", environment, "uninstall", "-y", "ifthen", cwd="/")
    install(environment, source)
    return lambda *arguments: run(environment / "bin/ifthen", *arguments, cwd=environment)


def test_infer_answers_with_the_names_put_back(ifthen):
    finished = ifthen("infer", "Alex repelled Taylor's attack.", "-k", "10", "--json")
    assert (finished.returncode, finished.stderr) == (0, "")
    answer = json.loads(finished.stdout)
    assert answer["people"] == {"PersonX": "Alex", "PersonY": "Taylor"}
    assert [len(relation["tails"]) for relation in answer["relations"].values()] == [10] * 9
    tails = [tail for relation in answer["relations"].values() for tail in relation["tails"]]
    assert any("PersonY" in tail["template"] and "Taylor" in tail["text"] for tail in tails)
    assert not any("Person" in tail["text"] for tail in tails)


def test_the_servers_pages_are_installed(ifthen, environment):
    def files(folder):
        found = (path for path in folder.rglob("*.*") if path.suffix != ".pyc")
        return {path.relative_to(folder) for path in found}

    (installed,) = environment.glob("lib/*/site-packages/ifthen/web")
    assert files(installed) == files(CHECKOUT / "src/ifthen/web")


def test_a_missing_extra_gives_its_install_command(ifthen, toy_triples):
    finished = ifthen("train", "--arch", "compact", "--train", toy_triples, "--output", "model")
    assert finished.returncode == 2
    assert 'pip install ".[train]"' in finished.stderr


def at_lowest(requirement):
    (floor,) = (bound.version for bound in requirement.specifier if bound.operator == ">=")
    return f"{requirement.name}=={floor}"


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="the oldest releases have no wheels for it")
def test_the_lowest_allowed_versions_work(wheel, tmp_path):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    h5py = [line for line in project["optional-dependencies"]["train"] if line.startswith("h5py")]
    lowest = [at_lowest(Requirement(line)) for line in project["dependencies"] + h5py]
    install(new_environment(tmp_path), wheel, *lowest)

    def ifthen(*arguments):
        return run(tmp_path / "bin/ifthen", *arguments, cwd=tmp_path)

    shown = ifthen("infer", "Alex thanked Taylor.")
    assert (shown.returncode, shown.stderr) == (0, "")
    assert "Why did Alex do it?" in shown.stdout

    text = "Zoë left the café."
    (tmp_path / "in.csv").write_text(f"text\n{text}\n", encoding="utf-16")
    assert ifthen("infer", "--input", "in.csv", "--output", "out.jsonl").returncode == 0
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["text"] == text

    for mistake in (["--no-such-option"], ["Alex left.", "-r", "xWnat"]):
        refused = ifthen("infer", *mistake)
        assert refused.returncode == 2
        assert refused.stderr.startswith("error: ") and refused.stderr.count("\n") == 1

    stored = "import h5py; f = h5py.File('w.h5', 'w'); f['w'] = [1.5]; print(f['w'][()].sum())"
    assert run(tmp_path / "bin/python", "-c", stored, cwd=tmp_path).stdout == "1.5\n"
