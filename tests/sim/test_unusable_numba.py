"""A numba that is installed but cannot be used costs speed, never the run."""

import json
import os
import subprocess
import sys

import pytest

from casino import roulette, sim
from casino.core import Session
from casino.core.progressions import Flat

# The sessions are many and could be long, so the default engine is numba.
SCRIPT = """
import json, sys, warnings
from casino import roulette, sim
from casino.core import CasinoError, Session
from casino.core.progressions import Flat

question = roulette.Game(), Flat("red", 5), Session(bankroll=10, target=20), 7000, 1
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    results = sim.simulate(*question, workers=WORKERS)
try:
    asked = sim.simulate(*question, workers=WORKERS, engine="numba").engine
except CasinoError as error:
    asked = str(error)
said = [str(each.message) for each in caught if each.category is RuntimeWarning]
print(json.dumps([results.final[:20].tolist(), results.engine, said, asked]))
"""


def python(script, **environment):
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def run(prelude="", workers=1, **environment):
    """The default engine, its warnings, and what comes of asking for numba."""
    finals, *rest = json.loads(python(f"{prelude}\nWORKERS = {workers}{SCRIPT}", **environment))
    session = Session(bankroll=10, target=20)
    table = sim.simulate(roulette.Game(), Flat("red", 5), session, 20, 1, engine="table")
    assert finals == table.final.tolist()
    return rest


@pytest.mark.parametrize(("error", "workers"), [("ImportError", 1), ("OSError", 2)])
def test_a_numba_that_cannot_be_imported_gives_way_to_numpy(tmp_path, error, workers):
    (tmp_path / "numba.py").write_text(f"raise {error}('needs NumPy 1.0 or less')")
    engine, (said,), asked = run(f"import sys; sys.path.insert(0, {str(tmp_path)!r})", workers)
    assert engine == "numpy"
    assert "needs NumPy 1.0 or less" in said
    assert "needs NumPy 1.0 or less" in asked


def test_a_numba_that_is_switched_off_gives_way_to_numpy():
    engine, (said,), asked = run(NUMBA_DISABLE_JIT=1)
    assert engine == "numpy"
    assert "NUMBA_DISABLE_JIT" in said
    assert "NUMBA_DISABLE_JIT" in asked


def test_a_numba_that_cannot_compile_gives_way_to_numpy():
    engine, (said,), asked = run("import numba; numba.njit = lambda *_, **__: 1 / 0")
    assert engine == "numpy"
    assert "ZeroDivisionError" in said
    assert "ZeroDivisionError" in asked


def test_workers_use_numba_though_the_client_has_none():
    assert run("import sys; sys.modules['numba'] = None", workers=2) == ["numba", [], "numba"]


def test_with_nowhere_to_keep_a_cache_numba_compiles_without_one():
    # Permissions would not stop root, so numba is left with no place to try.
    prelude = "from numba.core import caching; caching.CacheImpl._locator_classes = []"
    assert run(prelude) == ["numba", [], "numba"]


def test_a_damaged_cache_is_written_afresh(tmp_path):
    (tmp_path / "kernel.py").write_text("def double(x):\n    return 2 * x\n")
    script = f"""
import sys; sys.path.insert(0, {str(tmp_path)!r})
from casino._engine.compiled import compiled
from kernel import double
fast = compiled(double, "(int64,)")
print(fast(21), len(fast.stats.cache_hits))
"""
    cache = tmp_path / "cache"
    assert python(script, NUMBA_CACHE_DIR=cache).split() == ["42", "0"]
    for pattern in "*.nbi", "*.nbc":
        (file,) = cache.rglob(pattern)
        file.write_bytes(file.read_bytes()[:40])
        assert python(script, NUMBA_CACHE_DIR=cache).split() == ["42", "0"]
    assert python(script, NUMBA_CACHE_DIR=cache).split() == ["42", "1"]
