"""Opening a recording, and playing it again through the rules. No agent is ever imported."""

from collections.abc import Iterator, Sequence
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np

from adhoclab.scenarios.checking import CheckFailedError
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.registry import WORLDS
from adhoclab.scenarios.schema import MAX_SIDE
from adhoclab.scenarios.world import World
from adhoclab.sim.arrays import Fields
from adhoclab.sim.errors import BadInputError, unknown
from adhoclab.sim.frame import PICTURE, Frame, Seat, Setup
from adhoclab.sim.policy import NO_ACTION, Briefing, Policy
from adhoclab.sim.recording import (
    AlteredError,
    Header,
    Recording,
    StrPath,
    parse,
    read_frames,
    read_header,
)

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode

_UNPLAYABLE = (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)


def stream_recording(path: StrPath) -> tuple[Header, Setup, Iterator[Frame]]:
    """A recording whose frames are read one at a time, in flat memory."""
    header = read_header(path)
    setup = _setup_of(header, path)
    return header, setup, _frames(path, setup)


def open_recording(path: StrPath) -> Recording:
    header, setup, stream = stream_recording(path)
    frames = list(stream)
    return Recording(header.settings, header.seed, setup, frames, _is_last(frames[-1], setup))


def check_recording(path: StrPath, world: str | None = None) -> str:
    """Replay a recording. Says what was checked, or raises CheckFailedError.

    The rules of a user's world are code, so they are run only if `world` names them.
    """
    replay = None
    try:
        header, setup, frames = stream_recording(path)
        if header.world in WORLDS.entries:
            model = resolve_name(WORLDS.load(header.world).model_class)
            replay = _Replay(setup, header.seed, model)
        elif world:
            replay = _Replay(
                setup, header.seed, load_scenario(header.settings, {"world": world}).model
            )
        for frame in frames:
            if replay:
                replay.follow(frame)
    except AlteredError as altered:
        if replay and altered.found:
            replay.follow(altered.found)  # the rules may be able to say what is wrong
        raise CheckFailedError(altered.step, "this was altered after it was recorded") from None
    ending = "" if _is_last(frame, setup) else ", where the recording is cut short"
    if not replay:
        advice = f"if you trust the world's code, --set world={header.world} runs its rules too"
        return f"it is unaltered up to step {frame.step}{ending}; {advice}"
    return f"the rules agree up to step {frame.step}{ending}"


def _setup_of(header: Header, path: StrPath) -> Setup:
    if header.world not in WORLDS.entries and ":" not in header.world:
        raise BadInputError(f"{path}: {unknown('world', header.world, WORLDS.entries)}")
    world = WORLDS.load(header.world) if header.world in WORLDS.entries else World
    setup: Setup = parse(resolve_name(world.setup_class), header.setup, path)
    size = getattr(setup, "size", None) or (0, 0)
    if not (setup.seats and max(size) <= MAX_SIDE and setup.is_possible()):
        raise BadInputError(f"{path}: the recording's board or agents are impossible")
    return setup


def _frames(path: StrPath, setup: Setup) -> Iterator[Frame]:
    frames = read_frames(path, len(setup.seats))
    if (first := next(frames, None)) is None:
        raise BadInputError(f"{path}: the recording was cut short before its first frame")
    yield first
    yield from frames


def _is_last(frame: Frame, setup: Setup) -> bool:
    return frame.finished or frame.step >= setup.max_steps


class _StandIn(Policy[Any]):
    """Holds a seat, and the mind that was recorded in it, for the metrics to read."""

    recorded: Fields

    def act(self, view: Any) -> int:
        raise NotImplementedError("a replay chooses every action")

    def mind(self) -> Fields:
        return self.recorded


class _Replay:
    """A world that is played by a recording's actions."""

    model: "Episode[Any]"  # built at the first frame, whose minds its metrics read

    def __init__(self, setup: Setup, seed: int, world: Any) -> None:
        self.setup, self.seed, self.world, self.step = setup, seed, world, 0
        seats, rng = len(setup.seats), np.random.default_rng(seed)
        self.stand_ins = [_StandIn(Briefing(seat, seats, 0, None, rng)) for seat in range(seats)]

    def follow(self, recorded: Frame) -> None:
        try:
            difference = next(_differences(recorded, self._play(recorded)), None)
        except _UNPLAYABLE as error:
            difference = f"the rules cannot play this: {error}"
        if difference:
            raise CheckFailedError(self.step, difference)
        self.step += 1

    def _play(self, recorded: Frame) -> Frame:
        for stand_in, mind in zip(self.stand_ins, recorded.minds, strict=True):
            stand_in.recorded = mind
        if self.step == 0:
            self.model = self.world(self.setup, self.stand_ins, self.seed)
        elif len(recorded.actions) != len(self.stand_ins):
            raise ValueError(f"{len(recorded.actions)} actions for {len(self.stand_ins)} agents")
        else:
            for player, action in zip(self.model.players, recorded.actions, strict=True):
                if action == NO_ACTION:
                    player.remove()
                else:
                    self.model.choose(player.seat, action)
            self.model.turnover = partial(self._reseat, self.setup.at(recorded).seats)
            self.model.step()
        return self.model.frame()

    def _reseat(self, seats: Sequence[Seat], model: "Episode[Any]") -> None:
        """Who comes, goes and changes is taken from the recording, as the actions are."""
        for seat, (was, who) in enumerate(zip(model.setup.seats, seats, strict=True)):
            if was != who:
                model.reseat(seat, who, self.stand_ins[seat])


def _differences(recorded: Frame, replayed: Frame) -> Iterator[str]:
    theirs, ours = (
        {"step": frame.step, **frame.state, "finished": frame.finished, **frame.metrics}
        for frame in (recorded, replayed)
    )
    ours.pop(PICTURE, None)  # which is no part of the rules
    for name, value in ours.items():
        if name not in theirs:
            if name not in replayed.metrics:  # a metric may be newer than the recording
                yield f"{name} is missing from the recording"
            continue
        said, found = np.asarray(theirs[name]), np.asarray(value)
        if said.shape != found.shape:
            yield f"{name} has shape {said.shape} in the recording, and {found.shape} by the rules"
        elif not (same := _same(said, found)).all():
            row = tuple(np.argwhere(~same)[0, :1].tolist())
            label = f"{name}{list(row) or ''}"
            yield f"{label} is {said[row].tolist()}, but the rules give {found[row].tolist()}"


def _same(said: Any, found: Any) -> Any:
    """Floats may differ in their last digits from one machine to another."""
    equal = np.asarray(said == found)
    if equal.all() or found.dtype.kind != "f":
        return equal
    return np.isclose(said, found, rtol=1e-9, atol=1e-9, equal_nan=True)
