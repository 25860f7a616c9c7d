"""One game after another, with the turns and the views that a tournament would give."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import index
from statistics import fmean
from typing import Any, Literal, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from arena.config.mapping import plain_data
from arena.config.origin import Origin
from arena.config.tables import read_table
from arena.games.encoding import load_encoding
from arena.games.interface.chance import Chance
from arena.games.rules import read_rules
from arena.model.errors import InputError
from arena.model.keys import derive
from arena.stats.shares import points

_MAX_REDEALS = 1000


@dataclass(frozen=True)
class _Arguments:
    game: str
    players: int
    options: dict[str, Any] = field(default_factory=dict)
    render_mode: Literal["ansi", "human"] | None = None


class Environment(AECEnv):  # type: ignore[misc]
    def __init__(
        self, game: str, players: int, options: Mapping[str, object], render_mode: str | None
    ) -> None:
        super().__init__()
        origin = Origin("arena.training.env")
        given = {"game": game, "players": players, "options": options, "render_mode": render_mode}
        arguments = read_table(origin, _Arguments, plain_data(origin, given))
        self._encoding = load_encoding(arguments.game)
        rules = read_rules(origin, arguments.game, arguments.players, arguments.options)
        self._game, self._options = rules.game, rules.options
        self.render_mode = arguments.render_mode
        self.metadata = {
            "name": rules.game_id,
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        self._next_deal = secrets.token_bytes(16)
        self._start(self._next_deal)
        view = self.view(self.possible_agents[0])
        actions = self._encoding.action_count(view)
        self.action_spaces = {it: spaces.Discrete(actions) for it in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, self._encoding.highs(view), dtype=np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: SupportsIndex | None = None, options: object = None) -> None:
        """A seed starts a series of deals, which resets without one continue."""
        if seed is not None:
            self._next_deal = derive(b"", "training", index(seed))
        for _ in range(_MAX_REDEALS):
            self._next_deal = derive(self._next_deal, "next")
            self._start(self._next_deal)
            if self._state.seat is not None:
                return self._show()
        raise InputError(f"with these options, {_MAX_REDEALS:,} games in a row had no choice")

    def step(self, action: SupportsIndex | None) -> None:
        seat = self._state.seat
        agent = self.agent_selection
        if seat is None or self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} must act; None is only for an agent whose game is over")
        label = self._state.legal()[self._encoding.position(self.view(agent), action)]
        self._told[seat] = len(self._state.events)
        self._state.apply(label)
        self._advance()
        self._show()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        return self._encoding.observe(self.view(agent))

    def view(self, agent: str) -> Any:
        """The protobuf view that the observation is made from."""
        seat = self.possible_agents.index(agent)
        if seat not in self._packed:
            self._packed[seat] = self._game.packed_view(self._state, seat, self._told[seat])
        return self._game.view_type.FromString(self._packed[seat])

    def legal(self) -> dict[str, int]:
        """The labels open to the selected agent, in a tournament's order, with their actions."""
        actions = self._encoding.actions(self.view(self.agent_selection))
        return dict(zip(self._state.legal(), actions, strict=True))

    def render(self) -> str | None:
        text = "\n".join(self._game.narrate(self.view(self.agent_selection)))
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """Nothing is held open."""

    def _start(self, deal: bytes) -> None:
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self._skip_agent_selection = None
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, float]] = {agent: {} for agent in self.agents}
        self._state = self._game.start(len(self.agents), self._options, Chance(deal))
        self._told = [0] * len(self.agents)
        """For each seat, the events that its earlier turns have held."""
        self._advance()

    def _advance(self) -> None:
        """Plays forced steps, which no bot is asked either."""
        state = self._state
        self._packed: dict[int, bytes] = {}
        while state.seat is not None and len(legal := state.legal()) == 1:
            state.apply(legal[0])
        if state.seat is not None:
            self.agent_selection = self.possible_agents[state.seat]
            return
        scores, places = state.scores(), list(state.places())
        for seat, agent in enumerate(self.agents):
            rivals = places[:seat] + places[seat + 1 :]
            self.rewards[agent] = fmean(2 * points(places[seat], it) - 1 for it in rivals)
            self.terminations[agent] = True
            self.infos[agent] = {"score": scores[seat], "place": places[seat]}
        self._accumulate_rewards()

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()
