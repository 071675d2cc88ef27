"""Notices when student code calls a library function that the exercise forbids.

Each such function is wrapped before the program loads, so any alias gets the wrapper. A call
counts only while a job that forbids it runs, and only if the student's code made it.
"""

import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from inspect import isroutine
from types import FrameType, ModuleType
from typing import Any

from grader.sandbox.inside import calls
from grader.sandbox.inside.causes import GraderImport
from grader.sandbox.inside.channel import Channel

# Library functions that only pass a call on to what the student handed them.
_GO_BETWEENS = {
    "numpy": {
        "apply_along_axis",
        "apply_over_axes",
        "__call__",
        "_call_as_normal",
        "_vectorize_call",
        "_vectorize_call_with_signature",
        "_get_ufunc_and_otypes",
    },
    "torch.nn.modules.module": {"_call_impl", "_wrapped_call_impl", "inner"},
    "torch.nn.modules.container": {"forward"},
    "torch._functorch": {"wrapped", "vmap_impl", "_flat_vmap", "fn"},
}


class Tripwires:
    """Also an import hook, which wraps functions as their modules arrive."""

    def __init__(self, channel: Channel, units: Container[str], names: Iterable[str]) -> None:
        self._channel = channel
        self._units = units
        self._waiting = set(names)
        self._armed: set[str] = set()
        self._methods: dict[str, list[tuple[type, str]]] = {}  # of types that refuse wrappers
        self._wrap_what_is_loaded()
        sys.meta_path.insert(0, self)

    @contextmanager
    def armed(self, names: Sequence[str]) -> Iterator[None]:
        self._armed = {"grader", *names}
        if any(name in names for methods in self._methods.values() for _, name in methods):
            sys.setprofile(self._profile)
        try:
            yield
        finally:
            sys.setprofile(None)
            self._armed = set()

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] == "grader":
            self._report("grader", self._students_frame(sys._getframe()))
            raise GraderImport("the grader's own package cannot be used", name=name)
        if not any(waiting.startswith(name + ".") for waiting in self._waiting):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        execute = spec.loader.exec_module

        def execute_and_wrap(module: ModuleType) -> None:
            execute(module)
            self._wrap_what_is_loaded()

        vars(spec.loader)["exec_module"] = execute_and_wrap
        return spec

    def _wrap_what_is_loaded(self) -> None:
        for name in sorted(self._waiting):
            first, *rest = name.split(".")
            owner, target = None, sys.modules.get(first)
            for part in rest:  # through vars, because getattr would set off lazy imports
                owner = target
                is_module = isinstance(owner, ModuleType)
                target = vars(owner).get(part) if is_module else getattr(owner, part, None)
            if owner is not None and callable(target):
                self._waiting.remove(name)
                self._wrap(name, owner, rest[-1], target)

    def _wrap(self, name: str, owner: Any, attribute: str, target: Any) -> None:
        if isinstance(target, type):
            owner, attribute = target, "forward" if hasattr(target, "forward") else "__init__"
            target = getattr(owner, attribute)

        def wrapper(*args: Any, **kwargs: Any) -> Any:
            if name in self._armed:
                self._check(name, sys._getframe(1))
            return target(*args, **kwargs)

        wrapped = wraps(target)(wrapper) if isroutine(target) else _Proxy(target, wrapper)
        try:
            setattr(owner, attribute, wrapped)
        except TypeError:
            self._methods.setdefault(attribute, []).append((owner, name))
        # The private module that defines it is another way in.
        home = sys.modules.get(getattr(target, "__module__", None) or "")
        if home is not None and vars(home).get(attribute) is target:
            with suppress(TypeError, AttributeError):
                setattr(home, attribute, wrapped)

    def _check(self, name: str, caller: FrameType | None) -> None:
        while caller is not None and _is_go_between(caller):
            caller = caller.f_back
        if caller is None:
            return
        # The job's function may itself be the library's.
        if caller.f_code.co_filename in self._units or caller.f_globals is vars(calls):
            self._report(name, self._students_frame(caller))

    def _profile(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and function.__name__ in self._methods:
            for owner, name in self._methods[function.__name__]:
                if isinstance(function.__self__, owner):
                    self._check(name, frame)

    def _students_frame(self, frame: FrameType | None) -> FrameType | None:
        while frame is not None and frame.f_code.co_filename not in self._units:
            frame = frame.f_back
        return frame

    def _report(self, name: str, frame: FrameType | None) -> None:
        if name in self._armed:
            self._armed.remove(name)
            place = (frame.f_code.co_filename, frame.f_lineno) if frame else (None, None)
            self._channel.send("forbidden", name, *place)


class _Proxy:
    """Wraps a callable object, such as a ufunc, and keeps its attributes."""

    def __init__(self, target: object, call: Callable[..., Any]) -> None:
        self._target = target
        self._call = call

    @property
    def __call__(self) -> Callable[..., Any]:
        return self._call  # a property adds no frame between the caller and the wrapper

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_target"), name)


def _is_go_between(frame: FrameType) -> bool:
    if frame.f_globals is globals() or frame.f_code.co_filename == "<string>":  # eval
        return True
    module, function = str(frame.f_globals.get("__name__")), frame.f_code.co_name
    return any(module.startswith(at) and function in names for at, names in _GO_BETWEENS.items())
