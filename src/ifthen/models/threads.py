"""How many threads a model gets when nobody says."""

import math
import os
from pathlib import Path

MOST_THREADS = 4
"""A sentence's products are small. Past a few threads, waking them costs more than they save."""

_CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])  # versions 2 and 1


def default_threads() -> int:
    return min(usable_cores(), MOST_THREADS)


def usable_cores(cgroup: Path = _CGROUP) -> int:
    """Count the cores that this process may use, within its container's quota.

    loky and joblib do the same, but importing either would add a tenth to a first answer.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    for names in _QUOTA_FILES:
        try:
            quota, period = map(int, " ".join((cgroup / n).read_text() for n in names).split())
        except (OSError, ValueError):  # no such cgroup, or "max"
            continue
        if quota > 0:
            limits.append(math.ceil(quota / period))
    return min(limits)
