"""Scripted changes to a foraging team, and whether they can happen."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from adhoclab.scenarios.foraging.scripted import TRAITS, ForagerTraits, PlacedForager
from adhoclab.scenarios.schema import MAX_STEPS
from adhoclab.scenarios.scripted import AgentLetter
from adhoclab.sim.settings import AnyCase

MAX_CHANGES = 1000


class Change(ForagerTraits):
    step: int = Field(ge=1, le=MAX_STEPS)
    """It happens once this many steps have been played."""
    event: Annotated[Literal["leave", "arrive", "switch", "betray"], AnyCase]
    """An agent whose first event is `arrive` starts off the board."""
    agent: AgentLetter | None = None
    """Left out, it is a teammate drawn at random or, to arrive, the first empty seat."""

    @model_validator(mode="after")
    def _suits_its_event(self) -> Self:
        unused = {"arrive": (), "switch": ("facing",), "betray": (*TRAITS, "facing")}
        for key in unused.get(self.event, (*TRAITS, "facing", "script")):
            if getattr(self, key):
                raise ValueError(f"{key} means nothing to the event {self.event}")
        return self


def latecomers(changes: Sequence[Change]) -> set[str]:
    """The map's agents that start off the board."""
    first = {it.agent: it.event for it in sorted(changes, key=lambda it: it.step)[::-1]}
    return {letter for letter, event in first.items() if letter and event == "arrive"}


def require_possible(
    changes: Sequence[Change], agents: Mapping[str, PlacedForager], has_turnover: bool
) -> None:
    """Chance aside, which makes an event lapse if it has come first."""
    roles, away = {letter: it.role for letter, it in agents.items()}, latecomers(changes)
    steps: dict[str, int] = {}  # of each agent's last event
    vacancies: list[int] = []  # the steps at which seats were left
    for number, it in sorted(enumerate(changes, 1), key=lambda pair: pair[1].step):
        key, is_move = f"changes[{number}]", it.event in ("leave", "arrive")
        if it.event == "leave":
            vacancies.append(it.step)
        needs_room = it.event == "arrive" and (not it.agent or it.agent in steps)
        if needs_room and not (has_turnover or (vacancies and vacancies.pop(0) < it.step)):
            raise ValueError(
                f"{key}: no seat is empty by then; have an agent leave at an earlier step, or "
                "draw the newcomer on a map and let this be its first event"
            )
        if not (letter := it.agent):
            continue
        if roles[letter] == "learner" or (roles[letter] == "adversary" and not is_move):
            raise ValueError(f"{key}: {letter} cannot {it.event}, as the {roles[letter]}")
        if (letter in away) != (it.event == "arrive"):
            where = "off" if letter in away else "on"
            raise ValueError(f"{key}: {letter} is {where} the board at that step")
        if steps.get(letter) == it.step:
            raise ValueError(f"{key}: {letter} has another event at step {it.step}")
        steps[letter] = it.step
        away ^= {letter} if is_move else set()
        if it.event in ("betray", "leave"):  # whoever takes its seat is a stranger
            roles[letter] = "adversary" if it.event == "betray" else "teammate"
