"""Where torch runs, and on how many threads."""

import torch

from ifthen.errors import InputError
from ifthen.models.threads import usable_cores


def choose_device(name: str) -> torch.device:
    """Return the device of this name. "auto" is the accelerator if there is one."""
    if name == "auto":
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        return accelerator or torch.device("cpu")
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0].partition(". ")[0]
        raise InputError(
            f"The device {name!r} cannot be used: {reason}. Try `device=` cpu."
        ) from error
    return device


def use_threads(threads: int | None = None) -> None:
    """By default, only hold torch to a container's quota: it counts the cores of the host."""
    torch.set_num_threads(threads or min(torch.get_num_threads(), usable_cores()))


def device_of(network: torch.nn.Module) -> torch.device:
    return next(network.parameters()).device
