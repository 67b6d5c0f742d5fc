"""Where torch runs."""

import torch

from ifthen.errors import InputError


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


def device_of(network: torch.nn.Module) -> torch.device:
    return next(network.parameters()).device
