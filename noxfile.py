"""The project's checks. Each makes its own environment, and installs the built package in it."""

import nox

nox.options.sessions = ["tests", "lint", "types", "docs"]
nox.options.default_venv_backend = "venv"

PROJECT = nox.project.load_toml("pyproject.toml")


def group(name: str) -> tuple[str, ...]:
    return nox.project.dependency_groups(PROJECT, name)


@nox.session
def tests(session: nox.Session) -> None:
    """The tests, the examples in the docs, and the rule that imports point down.

    For many more random examples: ``nox -s tests -- --hypothesis-profile thorough``.
    """
    session.install(".[fast,plot,xlsx]", *group("tests"))
    session.run("pytest", "-n", "auto", "--dist", "worksteal", *session.posargs)


@nox.session(python="3.11")
def oldest(session: nox.Session) -> None:
    """The tests, with the lowest version of Python and of each dependency that we allow."""
    pins = f"{session.create_tmp()}/oldest.txt"
    session.install("uv")
    lowest = "--resolution", "lowest-direct", "--all-extras", "--no-deps", "--upgrade"
    session.run("uv", "pip", "compile", "-q", *lowest, "-o", pins, "pyproject.toml")
    # As constraints, so that a test tool cannot pull in a newer NumPy.
    session.install("-c", pins, ".[fast,plot,xlsx]", *group("tests"))
    session.run("pytest", "-n", "auto", *session.posargs)


@nox.session
def browser(session: nox.Session) -> None:
    """The web table, in a real browser. It needs Chromium and chromedriver on the PATH."""
    session.install(".", *group("browser"))
    session.run("pytest", "tests/browser", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Ruff, on all the code."""
    session.install(*group("lint"))
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")


@nox.session
def types(session: nox.Session) -> None:
    """Strict mypy: on the package, the web table, and users' code with mistakes to be caught."""
    session.install(".[plot,xlsx]", "flask", *group("types"))
    session.run("mypy")
    session.run("mypy", "docs/examples/web_table.py")
    session.run("mypy", "tests/typed/examples.py")


@nox.session
def docs(session: nox.Session) -> None:
    """The manual, into docs/_build/html. A warning is an error."""
    session.install(".", *group("docs"))
    session.run("sphinx-build", "-W", "-E", "-q", "docs", "docs/_build/html")


@nox.session
def benchmark(session: nox.Session) -> None:
    """Speed and memory, beside crapssim in the same run."""
    session.install(".[fast]", *group("benchmark"))
    session.run("python", "tests/benchmarks/run.py", *session.posargs)
