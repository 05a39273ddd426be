"""Craps as a Gymnasium environment: double the bankroll before it is lost.

Importing this file registers it, for ``gymnasium.make("Craps-v0")``.
"""

import gymnasium
import numpy as np
from gymnasium import spaces

from casino import craps

# What one action adds to each bet.
STAKES = {"pass": 10, "pass odds": 10, "don't pass": 10, "field": 5, "place 6": 12, "place 8": 12}
ACTIONS = ["roll", *STAKES]
POINTS = [None, 4, 5, 6, 8, 9, 10]


def allowed_bets(player):
    """The bets to which the player may now add the amount in ``STAKES``."""
    legal = player.legal_bets(STAKES)
    return [
        name
        for name, stake in STAKES.items()
        if name in legal and legal[name].least <= stake <= legal[name].most
    ]


class CrapsEnv(gymnasium.Env):
    """One player at a table. An action is an index into ``ACTIONS``."""

    def __init__(self, bankroll=200):
        # Episodes share one game, which caches the work of its rules.
        self.game = craps.Game()
        self.bankroll = bankroll
        self.target = 2 * bankroll
        self.action_space = spaces.Discrete(len(ACTIONS))
        # Money is seen as a share of the target. No bet here pays over 3:1, so it stays below 4.
        self.observation_space = spaces.Dict(
            point=spaces.Discrete(len(POINTS)),
            money=spaces.Box(0, 4, shape=(1 + len(STAKES),), dtype=np.float32),
        )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        # The dice take their seed from np_random, so one seed also fixes all later episodes.
        self.table = craps.Table(self.game, seed=int(self.np_random.integers(2**63)))
        self.player = self.table.add_player("Agent", self.bankroll)
        return self.observe(), {"action_mask": self.action_masks()}

    def step(self, action):
        if action not in self.action_space:
            raise ValueError(f"an action is from 0 to {len(ACTIONS) - 1}, not {action!r}")
        name = ACTIONS[action]
        net_before = self.player.net
        if name == "roll":
            self.table.roll()
        elif self.player.refusal(name, STAKES[name]) is None:
            # Otherwise nothing happens: check_env and many agents ignore the mask.
            self.player.bet(name, STAKES[name])

        reward = float(self.player.net - net_before)
        mask = self.action_masks()
        is_broke = not self.player.bets and not mask[1:].any()
        terminated = is_broke or self.player.equity >= self.target
        # The time limit is not the game's. The wrapper that make() adds sets truncated.
        return self.observe(), reward, terminated, False, {"action_mask": mask}

    def action_masks(self):
        """1 for each action that the table would accept. ``Discrete.sample`` requires int8."""
        allowed = ["roll", *allowed_bets(self.player)]
        return np.array([name in allowed for name in ACTIONS], dtype=np.int8)

    def observe(self):
        """The point's index in ``POINTS``; the chips in hand, then the stake on each bet."""
        stakes = [self.player.bets.get(name, 0) for name in STAKES]
        money = np.array([self.player.bankroll, *stakes], dtype=np.float32)
        return {"point": POINTS.index(self.table.point), "money": money / float(self.target)}


gymnasium.register("Craps-v0", entry_point=CrapsEnv, max_episode_steps=1000)
