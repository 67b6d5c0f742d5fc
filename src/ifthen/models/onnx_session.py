"""One ONNX graph on ONNX Runtime, with weights that are handed to it from memory."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from weakref import WeakSet

from numpy.typing import NDArray

from ifthen.errors import ModelError, first_line
from ifthen.models.threads import default_threads

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported

import onnxruntime

_ERRORS_ONLY = 3

Arrays = dict[str, NDArray[Any]]

_open_sessions: WeakSet[onnxruntime.InferenceSession] = WeakSet()


class Session:
    """Keeps no state, so threads may share it.

    It takes those of `weights` that the graph names. The runtime would refuse to open their files
    itself behind the links that installers make.
    """

    def __init__(
        self, path: Path, weights: Mapping[str, NDArray[Any]], threads: int | None
    ) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or default_threads()
        options.log_severity_level = _ERRORS_ONLY
        # The graphs are fused already. What is left is to turn the decoder's weights into floats.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.add_session_config_entry("session.disable_quant_qdq", "1")
        options.enable_mem_pattern = False  # shapes change at every step
        # The graphs take turns, and the threads of one must not spin while another works.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        graph = path.read_bytes()
        # In the file, a name stands after its length.
        names = [name for name in weights if bytes([len(name)]) + name.encode() in graph]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[name]) for name in names]
        options.add_external_initializers(names, values)
        try:
            self._session = onnxruntime.InferenceSession(
                graph, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # the runtime's errors share no other base
            raise _cannot_run(path, error) from error
        self._path = path
        self._outputs = [output.name for output in self._session.get_outputs()]
        _open_sessions.add(self._session)

    def __call__(self, inputs: Arrays) -> Arrays:
        try:
            outputs = self._session.run(self._outputs, inputs)
        except Exception as error:
            raise _cannot_run(self._path, error) from error
        return dict(zip(self._outputs, outputs, strict=True))


def _cannot_run(path: Path, error: Exception) -> ModelError:
    """The files have passed their checksums by now, so the fault is not theirs."""
    return ModelError(
        f"ONNX Runtime {onnxruntime.__version__} cannot run {path}, though the model's files are "
        f"intact: {first_line(error)}. If memory is not short, run: pip install -U onnxruntime"
    )


def _never_close_sessions() -> None:
    """A forked child has none of its parent's threads, and closing would wait for them forever."""
    import ctypes

    for session in _open_sessions:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_never_close_sessions)
