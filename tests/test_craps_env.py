"""The manual's Gymnasium environment."""

import gymnasium
import pytest
from craps_env import ACTIONS, STAKES, CrapsEnv
from gymnasium.utils.env_checker import check_env

from casino.core import BetRefused, Reason

ROLL = ACTIONS.index("roll")


def random_steps(env, seed):
    """Play an episode within the mask, and yield what each step returns."""
    env.action_space.seed(seed)
    _, info = env.reset(seed=seed)
    is_over = False
    while not is_over:
        step = env.step(env.action_space.sample(info["action_mask"]))
        yield step
        _, _, terminated, truncated, info = step
        is_over = terminated or truncated


def rolls(env):
    for _ in range(20):
        env.step(ROLL)
        yield str(env.table.report.event)


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_finds_nothing_to_warn_of():
    check_env(gymnasium.make("Craps-v0").unwrapped)


def test_the_mask_is_exactly_what_the_table_accepts():
    reasons = set()
    for seed in range(5):
        env = gymnasium.make("Craps-v0", max_episode_steps=80)
        for *_, info in random_steps(env, seed):
            player = env.unwrapped.player
            accepted = ["roll"]
            for name, stake in STAKES.items():
                try:
                    player.bet(name, stake)
                except BetRefused as refusal:
                    reasons.add(refusal.reason)
                else:
                    player.undo()
                    accepted.append(name)
            assert info["action_mask"].tolist() == [name in accepted for name in ACTIONS]
    assert reasons >= {Reason.WRONG_TIME, Reason.INSUFFICIENT_FUNDS, Reason.NEEDS_BASE_BET}


def test_odds_on_a_four_are_masked_at_three_times_the_pass_bet():
    env = CrapsEnv()
    env.reset(seed=1)
    env.step(ACTIONS.index("pass"))
    env.table.roll(2, 2)
    odds = ACTIONS.index("pass odds")
    still_allowed = [env.step(odds)[-1]["action_mask"][odds] for _ in range(3)]
    assert still_allowed == [1, 1, 0]
    assert env.player.bets["pass odds"] == 30


def test_rewards_add_up_to_the_net_of_a_player_who_ends_doubled_or_broke():
    endings = set()
    for seed in range(12):
        env = gymnasium.make("Craps-v0", bankroll=40)
        observations, rewards, terminated, _, _ = zip(*random_steps(env, seed), strict=True)
        player = env.unwrapped.player
        assert sum(rewards) == player.net == player.equity - 40
        assert all(each in env.observation_space for each in observations)
        assert terminated[-1]
        # The cheapest action is 5 on the field.
        assert player.equity >= 80 or player.equity < 5
        endings.add(player.equity >= 80)
    assert endings == {True, False}


def test_an_action_outside_the_mask_changes_nothing():
    env = CrapsEnv()
    env.reset(seed=1)
    before = env.table.dumps()
    _, reward, terminated, _, _ = env.step(ACTIONS.index("pass odds"))
    assert (reward, terminated) == (0, False)
    assert env.table.dumps() == before


@pytest.mark.parametrize("action", [-1, len(ACTIONS), "field"])
def test_an_action_outside_the_space_is_refused(action):
    env = CrapsEnv()
    env.reset(seed=1)
    with pytest.raises(ValueError, match="an action is from 0 to 6"):
        env.step(action)


def test_one_seed_fixes_later_episodes_which_differ_from_the_first():
    def two_episodes(seed):
        env = CrapsEnv()
        env.reset(seed=seed)
        first = list(rolls(env))
        env.reset()
        return first, list(rolls(env))

    first, second = two_episodes(1)
    assert first != second
    assert two_episodes(1) == (first, second)
    assert two_episodes(2) != (first, second)


def test_running_out_of_time_truncates_and_does_not_terminate():
    env = gymnasium.make("Craps-v0", max_episode_steps=3)
    env.reset(seed=1)
    endings = [env.step(ROLL)[2:4] for _ in range(3)]
    assert endings == [(False, False), (False, False), (False, True)]
