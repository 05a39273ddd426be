"""Reading arbitrary Python objects and code: their attributes, their names, and who wrote them."""

import pickle
import random
import sys
import sysconfig
from array import array
from collections import deque
from collections.abc import Iterable
from functools import lru_cache
from types import CellType, CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any

import cloudpickle

MUTABLE_CONTAINERS = (list, dict, set, deque, bytearray, array)

# A base class from one of these packages gives an instance no state but its attributes.
_PLAIN_PACKAGES = ("casino", "abc", "typing")


class UserCode:
    """Tells a user's code from that of this library, the standard library and installed packages.

    :param strategies: Their packages count as the user's, even if they are installed.
    """

    def __init__(self, strategies: Iterable[object] = ()) -> None:
        modules = [str(getattr(strategy, "__module__", "")) for strategy in strategies]
        packages = {_package_of(module) for module in modules}
        self._own_packages = packages - {"casino", *sys.stdlib_module_names}
        self._is_plain: dict[type, bool] = {}

    def includes(self, code: Any) -> bool:
        """Whether a function, a class or a module is the user's."""
        if isinstance(code, FunctionType):
            # A decorator may have replaced its __module__, but not its globals.
            module = code.__globals__.get("__name__") or ""
        elif isinstance(code, ModuleType):
            module = code.__name__
        else:
            module = code.__module__
        package = _package_of(module)
        return package in self._own_packages or not _is_library(package)

    def is_plain(self, kind: type) -> bool:
        """Whether an instance of this class has no state but its attributes."""
        if kind not in self._is_plain:
            is_container = issubclass(kind, (*MUTABLE_CONTAINERS, frozenset))
            # The last base of every class is object.
            bases = kind.__mro__[:-1]
            self._is_plain[kind] = not is_container and all(map(self._is_plain_base, bases))
        return self._is_plain[kind]

    def _is_plain_base(self, base: type) -> bool:
        return self.includes(base) or _package_of(base.__module__) in _PLAIN_PACKAGES


def _package_of(module: str) -> str:
    return module.partition(".")[0]


def _is_library(package: str) -> bool:
    if package == "casino" or package in sys.stdlib_module_names:
        return True
    if package == "__main__":
        return False
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return file.startswith(_site_folders())


@lru_cache(1)
def _site_folders() -> tuple[str, ...]:
    """The folders in which packages are installed."""
    folders = [each for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
    return sysconfig.get_path("purelib"), *folders


def is_random_source(value: object) -> bool:
    """Whether it is a generator of random numbers, from the standard library or from NumPy."""
    if isinstance(value, random.Random):
        return True
    return type(value).__module__.startswith("numpy.random") and hasattr(value, "random")


def attributes_of(value: object) -> dict[str, Any]:
    """An object's attributes by name, whether they are in its ``__dict__`` or in slots."""
    in_slots = {slot.__name__: content for slot, content in slots_of(value).items()}
    return dict(getattr(value, "__dict__", ())) | in_slots


def slots_of(value: object) -> dict[Any, Any]:
    """What an object holds in each of its filled slots. The keys are the slots' descriptors."""
    filled = {}
    for slot in _slot_descriptors(type(value)):  # type: ignore[arg-type]
        try:
            filled[slot] = slot.__get__(value)
        except AttributeError:
            continue
    return filled


@lru_cache(1024)
def _slot_descriptors(kind: type) -> tuple[MemberDescriptorType, ...]:
    descriptors = []
    for base in kind.__mro__:
        if "__slots__" in vars(base):
            members = vars(base).values()
            descriptors += [each for each in members if isinstance(each, MemberDescriptorType)]
    return tuple(descriptors)


def cell_contents(cell: CellType) -> list[object]:
    """The value of a closure variable, as a list of one. The list is empty if it is unset."""
    try:
        return [cell.cell_contents]
    except ValueError:
        return []


def default_arguments(function: FunctionType) -> dict[str, Any]:
    """The default values of a function's parameters, by name."""
    code = function.__code__
    defaults = function.__defaults__ or ()
    # The defaults belong to the last of the positional parameters.
    names = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
    positional = dict(zip(names, defaults, strict=False))
    keyword_only = function.__kwdefaults__ or {}
    return positional | keyword_only


@lru_cache(1024)
def names_in(code: CodeType) -> frozenset[str]:
    """The globals, attributes and modules that some code mentions, all mixed together."""
    names = frozenset(code.co_names)
    for constant in code.co_consts:
        # The code of a nested function is one of the constants.
        if isinstance(constant, CodeType):
            names |= names_in(constant)
    return names


@lru_cache(1024)
def globals_in(code: CodeType) -> list[str]:
    """The names of the globals that some code mentions.

    ``inspect.getclosurevars`` would take ``self.line`` for a global called ``line``. cloudpickle
    tells them apart, and sends only the true globals with a function. So a function is made with
    every name as a global, and sent through cloudpickle to see which names arrive.
    """
    candidates = dict.fromkeys(names_in(code)) | {"__name__": "__main__"}
    empty_cells = tuple(CellType() for _ in code.co_freevars)
    function = FunctionType(code, candidates, closure=empty_cells)
    arrived = pickle.loads(cloudpickle.dumps(function))
    return sorted(name for name in arrived.__globals__ if not name.startswith("__"))
