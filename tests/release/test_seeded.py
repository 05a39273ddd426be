"""A seed gives what it gave in each release."""

import pytest

from . import seeded
from .records import differences, each_pinned


@each_pinned("seeded.json")
def test_a_seed_gives_the_same_result(release, name, pinned):
    if name.endswith("numba"):
        pytest.importorskip("numba")
    assert not list(differences(pinned, seeded.answer(name)))
