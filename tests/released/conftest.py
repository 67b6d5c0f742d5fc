import json
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch, home):
    """Work in a copy of what the first release stored, whose `home` becomes IFTHEN_HOME."""
    shutil.copytree(HERE / "stored", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def recorded():
    return lambda name: json.loads((HERE / "recorded" / f"{name}.json").read_bytes())
