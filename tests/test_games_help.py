"""``help(craps.Game)`` and ``help(roulette.Game)`` tell of every option."""

import attrs
import pytest

from casino import craps, roulette


@pytest.mark.parametrize("game_class", [craps.Game, roulette.Game])
def test_a_games_docstring_explains_its_own_options_and_names_the_inherited_ones(game_class):
    for option in attrs.fields(game_class):
        if option.inherited:
            assert f"``{option.name}``" in game_class.__doc__
        else:
            assert game_class.__doc__.count(f":param {option.name}:") == 1
