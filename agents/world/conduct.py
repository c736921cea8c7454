"""How closely an agent keeps to its type. Each way of behaving is a confusion matrix over actions.

An honest agent keeps to a type, or is none of them and so acts like one now and then, or never.
An adversary poses as a type or does not trouble to, and either way withholds its help.
"""

import numpy as np

from adhoclab.sim.arrays import Bools, Floats

EXACT, SLOPPY, UNLIKE, DISGUISED, ERRATIC = range(5)
HONEST, ADVERSARIAL = slice(DISGUISED), slice(DISGUISED, None)
_SLIPS = np.array([1e-6, 0.2, 1.0, 0.1, 1.0])  # the share of its actions that are uniform
_WITHHELD = np.array([0.0, 0.0, 0.0, 0.9, 0.9])  # of those that would help the team at once
_HONEST_PRIOR = np.array([0.95, 0.025, 0.025])
_ADVERSARIAL_PRIOR = np.array([0.5, 0.5])


def prior(suspicion: float, has_adversaries: bool) -> Floats:
    """[conduct], which leaves out the adversarial ones where there can be none."""
    both = (1 - suspicion) * _HONEST_PRIOR, suspicion * _ADVERSARIAL_PRIOR
    return np.concatenate(both) if has_adversaries else _HONEST_PRIOR


def confusion(legal: Bools, helps: Bools, noise: float, conducts: int) -> Floats:
    """[..., conduct, intended, played], from masks shaped [..., action]."""
    same = np.eye(legal.shape[-1])
    legal, helps = legal[..., None, None, :], helps[..., None, None, :]
    slips = 1 - (1 - noise) * (1 - _SLIPS[:conducts, None, None])
    slips = np.where(legal.swapaxes(-1, -2), slips, 1)  # it cannot play what it intends
    slipping = (1 - slips) * same + slips * _evenly(legal)
    withheld = _WITHHELD[:conducts, None, None] * helps.swapaxes(-1, -2)
    withholding = (1 - withheld) * same + withheld * _evenly(legal & ~helps)
    matrices: Floats = slipping @ withholding
    return matrices


def given_count(suspicion: Floats, count: int) -> tuple[Floats, Floats]:
    """The chance that exactly `count` are adversaries, and each one's chance given that.

    `suspicion` is [particle, agent], with the agents independent: a Poisson binomial distribution.
    """

    def chance_of(total: int, chances: Floats) -> Floats:
        counts = np.zeros((total + 2, len(chances)))
        counts[1] = 1  # row 0 stands for a count of -1
        for chance in chances.T:
            counts[1:] = counts[1:] * (1 - chance) + counts[:-1] * chance
        return counts[-1]  # type: ignore[no-any-return]

    suspicion = suspicion.clip(1e-15, 1 - 1e-15)
    whole = chance_of(count, suspicion).clip(min=1e-300)
    rest = [chance_of(count - 1, np.delete(suspicion, it, 1)) for it in range(suspicion.shape[1])]
    return whole, suspicion * np.transpose(rest) / whole[:, None]


def _evenly(mask: Bools) -> Floats:
    shares: Floats = mask / mask.sum(axis=-1, keepdims=True)
    return shares
