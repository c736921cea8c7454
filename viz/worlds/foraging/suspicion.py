"""Why a learner came to suspect an agent, or to clear it, by its estimator's own figures."""

import numpy as np

from adhoclab.sim.arrays import Fields
from adhoclab.sim.debrief import brief
from adhoclab.sim.foraging.rules import LOAD, NO_ITEM, OFFSETS
from adhoclab.sim.foraging.setup import ForagingSetup
from adhoclab.sim.frame import Frame
from adhoclab.sim.policy import NO_ACTION
from adhoclab.viz.worlds.foraging.board import is_seen

CLEARED = 0.01  # a level of suspicion
UNFORESEEN, FORESEEN = 0.1, 0.3  # of the belief that `bayes` had in the action


def deed(setup: ForagingSetup, before: Frame, frame: Frame, learner: int, seat: int) -> str:
    """What an agent did, as far as the learner saw."""
    if frame.actions[seat] == NO_ACTION:
        return "was away"
    sightings = ((each.minds[learner], each.state["positions"][seat]) for each in (before, frame))
    if not all(is_seen(mind, setup, point) for mind, point in sightings):
        return "was out of sight"
    if (item := frame.state["lifted"][seat]) != NO_ITEM:
        words = f"lifted an item of {setup.items[item].weight:.2f}"
        if _is_oeata(mind := frame.minds[learner]):
            hits, count = mind["hits"], mind["estimators"]
            best = hits[seat].argmax()
            of_type = f"{hits[seat, best]} of {count} {brief(setup.believed_types[best])}"
            words += f" that {of_type if hits[seat].any() else 'no'} estimators foresaw"
        return words
    if (action := frame.actions[seat]) != LOAD:
        return f"went {setup.action_names[action]}"
    ahead = tuple(frame.state["positions"][seat] + OFFSETS[frame.state["facing"][seat]])
    items = zip(setup.items, before.state["present"], strict=True)
    is_item = any(present and item.position == ahead for item, present in items)
    return "loaded an item in vain" if is_item else "loaded at nothing"


def _is_oeata(mind: Fields) -> bool:
    return "estimators" in mind and np.ndim(mind.get("hits", 0)) == 2


def grounds(deed: str, old: Fields, new: Fields, seat: int) -> str:
    was, now = old["adversary"][seat], new["adversary"][seat]
    if deed.startswith("lifted"):
        return deed + ", so it is cleared" * bool(now < CLEARED)
    if _is_oeata(new):  # OEATA-A learns from pickups alone
        still = "still had no pickup that fits a type"
        return f"{still}, while another agent lifted" if now > was else "shared the doubt"
    if np.shape(new.get("foreseen", ())) != np.shape(new["adversary"]):
        return deed
    if now > was and new["foreseen"][seat] < UNFORESEEN and deed.startswith("went"):
        return f"{deed}, away from every likely target"
    if now < was and new["foreseen"][seat] > FORESEEN:
        return f"{deed}, as a teammate would"
    return f"{deed}, which suits {'an adversary' if now > was else 'a teammate'} better"
