"""The compiled half of `bayes`: what one step says about one agent."""

from typing import NamedTuple

from adhoclab.agents.foraging.distances import ANY_MOVE, DistanceTable, mask_to, momentum, share_of
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Bools, Floats, Ints
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.foraging.rules import ACTIONS, NO_ITEM, Board, State, is_present
from adhoclab.sim.rng import Stream, uniform

REAIM = 0.015  # the chance, each step, that a strayed agent changes its aim
THIN = 2e-3  # particles lighter than this share of the heaviest are resampled
HABIT_PRIOR = 3.0  # pseudo-counts of each action, for an erratic adversary
_NEGLIGIBLE = 1e-3
_LIKELY = 0.3  # the least belief in an aim for it to be imagined
_LEAST_HONESTY = 1e-30


class AgentFilter(NamedTuple):
    """All that is believed of one agent. `tracked`, `strayed` and `erratic` sum to 1."""

    particles: Guesses  # the first `alive[0]` count; one that isn't honest is a disguised adversary
    alive: Ints  # [1]
    tracked: Floats  # [particle]: it is this, and is heading for the particle's target
    strayed: Floats  # [particle]: it is this, but is heading somewhere else
    aims: Floats  # [item + 1]: where it is heading if it has strayed; the last is nowhere
    erratic: Floats  # [1]: it is an adversary that heads for no item
    habits: Floats  # [action]: how often it has played each
    has_lifted: Bools  # [1]
    stranger: int  # the kind of the particles that are of no known type, and so have always strayed
    stream: Stream


class ObservedStep(NamedTuple):
    """One step of one agent."""

    board: Board
    before: State
    seat: int
    action: int
    lifted: bool
    stray: float  # the chance of leaving the target that type and parameters predict
    slip: float  # the chance of this action, whatever the target
    meant: float  # the share of actions that are no slip


class Hazards(NamedTuple):
    """The chances that an honest agent has just become another."""

    typed: float
    stranger: float
    disguised: float
    erratic: float


@compiled
def update(belief: AgentFilter, seen: ObservedStep, table: DistanceTable, on_track: Floats) -> None:
    """`on_track[particle]` is the probability that each gave to the action."""
    astray = _follow_aims(belief, seen, table)
    for index in range(belief.alive[0]):
        guess = belief.particles[index]
        tracked, strayed = belief.tracked[index], belief.strayed[index]
        strayed = (strayed + seen.stray * tracked) * astray
        if guess.kind == belief.stranger and not belief.has_lifted[0]:
            strayed *= 1 - belief.aims[-1]  # until it lifts, wandering is no excuse
        tracked *= (1 - seen.stray) * on_track[index] * (tracked > _NEGLIGIBLE * strayed)
        if seen.lifted and guess.kind != belief.stranger:  # it chooses afresh, as its type predicts
            tracked, strayed, guess.target = tracked + strayed, 0.0, NO_ITEM
        belief.tracked[index], belief.strayed[index] = tracked, strayed
    played = belief.habits[seen.action] + HABIT_PRIOR
    belief.erratic[0] *= played / (belief.habits.sum() + ACTIONS * HABIT_PRIOR)
    belief.habits[seen.action] += 1
    belief.has_lifted[0] |= seen.lifted
    _resample(belief)


@compiled
def renew(belief: AgentFilter, fresh: Guesses, hazards: Hazards) -> None:
    """Move weight from what it was to what it may have become, for which `fresh` stand."""
    kept, honest, strangers = 1 - sum(hazards), 0.0, 0
    for index in range(belief.alive[0]):
        if belief.particles[index].honest:
            honest += belief.tracked[index] + belief.strayed[index]
            belief.tracked[index] *= kept
            belief.strayed[index] *= kept
            strangers += belief.particles[index].kind == belief.stranger
    for index in range(belief.alive[0]):
        if belief.particles[index].kind == belief.stranger:
            belief.strayed[index] += honest * hazards.stranger / strangers
    count, typed = min(len(fresh), len(belief.particles) - belief.alive[0]), 0
    for guess in fresh[:count]:
        typed += guess.honest
    for guess in fresh[:count]:
        index = belief.alive[0]
        share = hazards.typed / typed if guess.honest else hazards.disguised / (count - typed)
        belief.particles[index] = guess
        belief.tracked[index], belief.strayed[index] = honest * share, 0.0
        belief.alive[0] += 1
    before = belief.erratic[0]
    belief.erratic[0] += honest * hazards.erratic
    for action in range(ACTIONS):  # one that has just turned has no habits yet
        belief.habits[action] *= before / max(belief.erratic[0], _LEAST_HONESTY)


@inlined
def _follow_aims(belief: AgentFilter, seen: ObservedStep, table: DistanceTable) -> float:
    """Filter the aim of an agent of no known type, and return the chance of its action."""
    board, state, aims = seen.board, seen.before, belief.aims
    nowhere, left = len(aims) - 1, state.left[0]
    kept = aims[nowhere]
    for place in range(left):
        kept += aims[state.items[place]]
    fresh = (1 - kept * (1 - REAIM)) / (left + 1)
    total, way = 0.0, momentum(state, seen.seat)
    for place in range(left + 1):
        aim = natural(state.items[place]) if place < left else nowhere
        mask = mask_to(table, board, state, seen.seat, aim) if place < left else ANY_MOVE
        likelihood = seen.slip + seen.meant * share_of(seen.action, mask | way)
        aims[aim] = (aims[aim] * (1 - REAIM) + fresh) * likelihood
        total += aims[aim]
    for aim in range(len(aims)):
        aims[aim] = aims[aim] / total if aim == nowhere or is_present(state, aim) else 0
    return total


@inlined
def _is_typed(belief: AgentFilter, index: int) -> bool:
    return bool(belief.particles[index].honest and belief.particles[index].kind != belief.stranger)


@inlined
def _resample(belief: AgentFilter) -> None:
    """Normalise, and drop light particles by lot. The survivors inherit their weight."""
    total, heaviest, heaviest_honest = belief.erratic[0], 0.0, 0.0
    for index in range(belief.alive[0]):
        weight = belief.tracked[index] + belief.strayed[index]
        total += weight
        heaviest = max(heaviest, weight)
        heaviest_honest = max(heaviest_honest, weight * _is_typed(belief, index))
    # An agent can always clear its name by lifting, so honesty never quite runs out.
    rescue = max(1.0, _LEAST_HONESTY * total / heaviest_honest)
    kept, credit = 0, uniform(belief.stream)
    for index in range(belief.alive[0]):
        honest = _is_typed(belief, index)
        weight = belief.tracked[index] + belief.strayed[index]
        share = min(weight / (THIN * (heaviest_honest if honest else heaviest)), 1.0)
        share = 1.0 if belief.particles[index].kind == belief.stranger else share
        credit += share
        if credit >= 1 and share > 0:
            credit -= 1
            scale = (rescue if honest else 1.0) / (share * total)
            belief.particles[kept] = belief.particles[index]
            belief.tracked[kept] = belief.tracked[index] * scale
            belief.strayed[kept] = belief.strayed[index] * scale
            kept += 1
    belief.alive[0] = kept
    belief.erratic[0] /= total


@compiled
def tally(belief: AgentFilter, low: float, high: float, histograms: Floats) -> float:
    """Add honest weight into [kind, parameter, bin], and return the chance of an adversary."""
    bins = histograms.shape[2]
    scale = bins / max(high - low, 1e-9)
    guilty, innocent = belief.erratic[0], 0.0
    for index in range(belief.alive[0]):
        guess, weight = belief.particles[index], belief.tracked[index] + belief.strayed[index]
        if guess.honest:
            innocent += weight
            for parameter, value in enumerate((guess.level, guess.radius, guess.angle)):
                column = natural(min(int((value - low) * scale), bins - 1))
                histograms[natural(guess.kind), parameter, column] += weight
        else:
            guilty += weight
    return float(guilty / (guilty + innocent))


@compiled
def draw(belief: AgentFilter, guesses: Guesses) -> None:
    """Fill a row with honest particles in proportion to weight, each with its present target."""
    total = 0.0
    for index in range(belief.alive[0]):
        total += (belief.tracked[index] + belief.strayed[index]) * belief.particles[index].honest
    stride, filled = total / len(guesses), 0
    credit = stride * (0.001 + 0.998 * uniform(belief.stream))
    aim = belief.aims.argmax()
    for index in range(belief.alive[0]):
        guess = belief.particles[index]
        credit += (belief.tracked[index] + belief.strayed[index]) * guess.honest
        while credit >= stride and filled < len(guesses):
            guesses[filled] = guess
            if belief.strayed[index] > belief.tracked[index]:
                sure = belief.aims[aim] > _LIKELY and aim < len(belief.aims) - 1
                guesses[filled].target = aim if sure else NO_ITEM
            credit -= stride
            filled += 1
