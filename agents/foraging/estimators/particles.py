"""The compiled half of `bayes`: what one step says about one agent."""

from typing import NamedTuple

from adhoclab.agents.foraging.distances import ANY_MOVE, Table, ways_to
from adhoclab.agents.foraging.guesses import Guess, Guesses
from adhoclab.agents.foraging.imagination import idle_ways
from adhoclab.agents.foraging.likelihood import chance_of
from adhoclab.agents.foraging.targets import keep_or_choose
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.chance import Stream, uniform
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.foraging.rules import ACTIONS, LOAD, NO_ITEM, Board, State, faced_item, is_present
from adhoclab.sim.foraging.view import UNSEEN

REAIM = 0.03  # the chance, each step, that a strayed agent changes its aim
THIN = 2e-3  # particles lighter than this share of the heaviest are resampled
WRONG_LEVEL = 0.003  # the chance of a lift, or of a failure, that the level forbids
HABIT_PRIOR = 3.0  # pseudo-counts of each action, for an erratic adversary
_NEGLIGIBLE = 1e-3
_LIKELY = 0.3  # the least belief in an aim for it to be imagined
_LEAST_HONESTY = 1e-30


class Dossier(NamedTuple):
    """All that is believed of one agent. `tracked`, `strayed` and `erratic` sum to 1."""

    particles: Guesses  # the first `alive[0]` count; one that doesn't lift is a disguised adversary
    alive: Ints  # [1]
    tracked: Floats  # [particle]: it is this, and is heading for the particle's target
    strayed: Floats  # [particle]: it is this, but is heading somewhere else
    aims: Floats  # [item + 1]: where it is heading if it has strayed; the last is nowhere
    erratic: Floats  # [1]: it is an adversary that heads for no item
    habits: Floats  # [action]: how often it has played each
    chances: Floats  # [item + 1]: scratch, the chance of this step's action given each aim
    stream: Stream


class Sighting(NamedTuple):
    """One step of one agent."""

    board: Board
    before: State
    after: State
    seat: int
    action: int
    stray: float  # the chance of leaving the target that type and parameters predict


@compiled
def update(dossier: Dossier, seen: Sighting, table: Table, levels: Floats) -> None:
    if seen.action == UNSEEN:
        _lose_track(dossier)
        return
    astray = _follow_aims(dossier, seen, table)
    heaved = faced_item(seen.board, seen.before, seen.seat) if seen.action == LOAD else NO_ITEM
    lifted = seen.after.lifted[seen.seat] != NO_ITEM
    if lifted and seen.after.lifted[seen.seat] != heaved:
        heaved = NO_ITEM  # in fog, it lifted an item that the learner had not found
    lifters = 0
    for item in seen.after.lifted:
        lifters += item == heaved
    for index in range(dossier.alive[0]):
        guess = dossier.particles[index]
        tracked, strayed = dossier.tracked[index], dossier.strayed[index]
        strayed = (strayed + seen.stray * tracked) * astray
        if tracked > _NEGLIGIBLE * strayed:
            tracked *= _chance_on_track(dossier, seen, guess, levels)
        else:
            tracked = 0.0  # which spares choosing its target
        if lifted:  # it chooses afresh, so its type and parameters predict it again
            tracked, strayed, guess.target = tracked + strayed, 0.0, NO_ITEM
        outcome = _chance_of_outcome(guess, seen, heaved, lifters)
        dossier.tracked[index], dossier.strayed[index] = tracked * outcome, strayed * outcome
    played = dossier.habits[seen.action] + HABIT_PRIOR
    dossier.erratic[0] *= 0 if lifted else played / (dossier.habits.sum() + ACTIONS * HABIT_PRIOR)
    dossier.habits[seen.action] += 1
    _resample(dossier)


@inlined
def _lose_track(dossier: Dossier) -> None:
    for index in range(dossier.alive[0]):
        dossier.strayed[index] += dossier.tracked[index]
        dossier.tracked[index] = 0
    for aim in range(len(dossier.aims)):
        dossier.aims[aim] = 0


@inlined
def _follow_aims(dossier: Dossier, seen: Sighting, table: Table) -> float:
    """Filter the aim of an agent of no known type, and return the chance of its action."""
    board, state, aims = seen.board, seen.before, dossier.aims
    nowhere, left = len(aims) - 1, state.left[0]
    kept = aims[nowhere]
    for place in range(left):
        kept += aims[state.items[place]]
    fresh = (1 - kept * (1 - REAIM)) / (left + 1)
    total = 0.0
    for place in range(left + 1):
        aim = natural(state.items[place]) if place < left else nowhere
        ways = ways_to(table, board, state, seen.seat, aim) if place < left else ANY_MOVE
        dossier.chances[aim] = chance_of(seen.action, ways)
        aims[aim] = (aims[aim] * (1 - REAIM) + fresh) * dossier.chances[aim]
        total += aims[aim]
    for aim in range(len(aims)):
        aims[aim] = aims[aim] / total if aim == nowhere or is_present(state, aim) else 0
    return total


@inlined
def _chance_on_track(dossier: Dossier, seen: Sighting, guess: Guess, levels: Floats) -> float:
    target = keep_or_choose(seen.board, seen.before, seen.seat, guess, levels)
    if target == NO_ITEM:
        return chance_of(seen.action, idle_ways(seen.board, seen.before, seen.seat, guess, levels))
    return float(dossier.chances[natural(target)])


@inlined
def _chance_of_outcome(guess: Guess, seen: Sighting, item: int, lifters: int) -> float:
    """The chance of what came of heaving at an item, or at none."""
    lifted = seen.after.lifted[seen.seat] != NO_ITEM
    if not guess.lifts:
        return 0.0 if lifted else 1.0
    if item == NO_ITEM:
        return 1.0
    strong_enough = guess.level >= seen.board.weights[item]
    as_expected = (strong_enough or lifters > 1) if lifted else not strong_enough and lifters == 0
    return 1.0 if as_expected else WRONG_LEVEL


@inlined
def _resample(dossier: Dossier) -> None:
    """Normalise, and drop light particles by lot. The survivors inherit their weight."""
    total, heaviest, heaviest_honest = dossier.erratic[0], 0.0, 0.0
    for index in range(dossier.alive[0]):
        weight = dossier.tracked[index] + dossier.strayed[index]
        total += weight
        heaviest = max(heaviest, weight)
        heaviest_honest = max(heaviest_honest, weight * dossier.particles[index].lifts)
    # An agent can always clear its name by lifting, so honesty never quite runs out.
    rescue = max(1.0, _LEAST_HONESTY * total / heaviest_honest)
    kept, credit = 0, uniform(dossier.stream)
    for index in range(dossier.alive[0]):
        honest = dossier.particles[index].lifts
        weight = dossier.tracked[index] + dossier.strayed[index]
        share = min(weight / (THIN * (heaviest_honest if honest else heaviest)), 1.0)
        credit += share
        if credit >= 1 and share > 0:
            credit -= 1
            scale = (rescue if honest else 1.0) / (share * total)
            dossier.particles[kept] = dossier.particles[index]
            dossier.tracked[kept] = dossier.tracked[index] * scale
            dossier.strayed[kept] = dossier.strayed[index] * scale
            kept += 1
    dossier.alive[0] = kept
    dossier.erratic[0] /= total


@compiled
def tally(dossier: Dossier, low: float, high: float, histograms: Floats) -> float:
    """Add honest weight into [kind, parameter, bin], and return the chance of an adversary."""
    bins = histograms.shape[2]
    scale = bins / max(high - low, 1e-9)
    guilty, innocent = dossier.erratic[0], 0.0
    for index in range(dossier.alive[0]):
        guess, weight = dossier.particles[index], dossier.tracked[index] + dossier.strayed[index]
        if guess.lifts:
            innocent += weight
            for parameter, value in enumerate((guess.level, guess.radius, guess.angle)):
                column = natural(min(int((value - low) * scale), bins - 1))
                histograms[natural(guess.kind), parameter, column] += weight
        else:
            guilty += weight
    return float(guilty / (guilty + innocent))


@compiled
def draw(dossier: Dossier, guesses: Guesses) -> None:
    """Fill a row with honest particles in proportion to weight, each with its present target."""
    total = 0.0
    for index in range(dossier.alive[0]):
        total += (dossier.tracked[index] + dossier.strayed[index]) * dossier.particles[index].lifts
    stride, filled = total / len(guesses), 0
    credit = stride * (0.001 + 0.998 * uniform(dossier.stream))
    aim = dossier.aims.argmax()
    for index in range(dossier.alive[0]):
        guess = dossier.particles[index]
        credit += (dossier.tracked[index] + dossier.strayed[index]) * guess.lifts
        while credit >= stride and filled < len(guesses):
            guesses[filled] = guess
            if dossier.strayed[index] > dossier.tracked[index]:
                sure = dossier.aims[aim] > _LIKELY and aim < len(dossier.aims) - 1
                guesses[filled].target = aim if sure else NO_ITEM
            credit -= stride
            filled += 1
