import pytest
import torch

from ifthen.models import devices


@pytest.mark.parametrize(("asked", "used"), [(None, 2), (3, 3)])
def test_torch_keeps_to_the_quota_unless_told_otherwise(monkeypatch, request, asked, used):
    before = torch.get_num_threads()
    request.addfinalizer(lambda: torch.set_num_threads(before))
    monkeypatch.setattr(devices, "usable_cores", lambda: 2)
    torch.set_num_threads(8)
    devices.use_threads(asked)
    assert torch.get_num_threads() == used
