"""The source files of a user's own reward or search."""

import ast
import sys
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name
from pathlib import Path

import treeward
from entailment.errors import InputError

INSTALLATION = Path(treeward.__file__).resolve().parents[1]
PACKAGES = {
    *("actors", "cluster", "configs", "entailment", "learner", "modeling"),
    *("policy", "retrieval", "reward_servers", "search", "treeward", "verifier"),
}
SHIPPED = {
    "actors.rewards.guarded",
    "actors.rewards.nldr",
    "actors.rewards.valid",
    "search.nldr",
    "search.strategies",
}
"""The modules of the rewards and searches that come with Treeward."""


def own_code(names: Iterable[str]) -> dict[str, Path]:
    """The modules that define these dotted names, and all that they import from beside them.

    The files are parsed and not run, so an import inside a function counts before that function is called.
    Treeward's own modules are left out, or every upgrade would start a new run. A module that a user has
    added to its packages counts if it is named here.
    """
    found: dict[str, Path] = {}
    for name in names:
        package = name.partition(".")[0]
        for root in _roots(package):
            # What lies beside an installed package is other people's libraries.
            installed = root.name in ("site-packages", "dist-packages")
            waiting = list(_with_parents(name))
            named = next((module for module in waiting if _file_of(module, root)), None)
            while waiting:
                module = waiting.pop()
                top = module.partition(".")[0]
                foreign = (installed and top != package) or (
                    root == INSTALLATION and top in PACKAGES and (module != named or module in SHIPPED)
                )
                if not foreign and module not in found and (file := _file_of(module, root)):
                    found[module] = file
                    waiting += [parent for one in _imports(module, file) for parent in _with_parents(one)]
    return found


def _roots(package: str) -> list[Path]:
    """The entries of the import path that hold an imported top-level module or package."""
    module = sys.modules.get(package)
    if package in sys.stdlib_module_names or module is None:
        return []
    places = getattr(module, "__path__", None) or filter(None, [getattr(module, "__file__", None)])
    return [Path(place).parent.resolve() for place in places]


def _with_parents(name: str) -> Iterator[str]:
    while name:
        yield name
        name = name.rpartition(".")[0]


def _file_of(module: str, root: Path) -> Path | None:
    path = root.joinpath(*module.split("."))
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def _imports(module: str, file: Path) -> Iterator[str]:
    """Every name that may be a module, since `from a import b` does not say whether `b` is one."""
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    try:
        for node in ast.walk(ast.parse(file.read_bytes(), file)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level <= len(package and package.split(".")):
                source = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{source}.{alias.name}" for alias in node.names)
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}.") from error
