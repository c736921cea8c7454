"""A game that a user writes out, and the limits on any game."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo, model_validator

from adhoclab.scenarios.matrix.tables import checked_table, name_key, read_table
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.settings import Section

MAX_TASKS = 100
MAX_ACTIONS = 100
MAX_PLAYERS = 1000
MAX_PAYOFFS = 200_000


def _distinct(names: Sequence[str]) -> Sequence[str]:
    keys = [name_key(name) for name in names]
    if twice := [name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1]:
        raise ValueError(f"the name {twice[-1]!r} is used twice")
    return names


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Actions = Annotated[
    tuple[Name, ...], Field(min_length=2, max_length=MAX_ACTIONS), AfterValidator(_distinct)
]
Players = Annotated[int, Field(ge=2, le=MAX_PLAYERS)]


def count_replies(actions: int, players: int) -> int:
    """The teammates are alike, so a reply is how many of them play each action."""
    return comb(players - 1 + actions - 1, actions - 1)


def reply_names(actions: Sequence[str], players: int) -> tuple[str, ...]:
    if players == 2:
        return tuple(actions)
    teams = combinations_with_replacement(actions, players - 1)
    return tuple(" + ".join(f"{n} {name}" for name, n in Counter(team).items()) for team in teams)


def check_size(tasks: int, actions: int, replies: int) -> None:
    if (size := tasks * actions * replies) > MAX_PAYOFFS:
        raise BadInputError(
            f"the game is too large: {tasks} tasks × {actions} actions × {figure(replies)} replies "
            f"is {figure(size)} payoffs; the limit is {MAX_PAYOFFS:,}"
        )


def figure(count: int) -> str:
    return f"{count:,}" if count < 10**15 else f"over 10^{len(str(count)) - 1}"


class Task(Section):
    name: Name
    """What it is called."""
    payoffs: Any
    """A row for each action and a column for each reply, or the path of a CSV file of them."""


class WrittenGame(Section):
    actions: Actions
    """The names of the learner's actions, which are the rows."""
    teammate_actions: Actions | None = None
    """The names of a teammate's actions. By default, the learner's."""
    players: Players = 2
    """With more than 2, there is a column for each way to share the teammates among actions."""
    tasks: tuple[Task, ...] = Field(min_length=1, max_length=MAX_TASKS)
    """The tasks that the team might have."""

    @property
    def replies(self) -> tuple[str, ...]:
        return reply_names(self.teammate_actions or self.actions, self.players)

    @model_validator(mode="after")
    def _read_tables(self, info: ValidationInfo) -> Self:
        """Files give way to their numbers, so that results and recordings stand alone."""
        _distinct([task.name for task in self.tasks])
        reply_count = count_replies(len(self.teammate_actions or self.actions), self.players)
        check_size(len(self.tasks), len(self.actions), reply_count)
        folder, replies = (info.context or {}).get("folder", Path()), self.replies
        for number, task in enumerate(self.tasks, 1):
            try:
                if isinstance(task.payoffs, str | Path):
                    table = read_table(folder / task.payoffs, self.actions, replies)
                else:
                    table = checked_table(task.payoffs, self.actions, replies)
            except BadInputError as error:
                raise BadInputError(f"task {number} ({task.name}): {error}") from None
            vars(task)["payoffs"] = table
        return self
