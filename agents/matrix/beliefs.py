"""The beliefs about the task that play can lead to, and how one leads to another."""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from adhoclab.sim.arrays import Floats

Indices = NDArray[np.intp]

_DECIMALS = 4  # beliefs that agree this far are one
_MAX_MET = 20_000  # under noise there is no end of beliefs, so the search has to stop


class BeliefGraph(NamedTuple):
    """With `probability[i]`, the reply to `window[i]` turns `source[i]` into `target[i]`."""

    beliefs: Floats  # [belief, task]; the prior is first
    source: Indices
    window: Indices
    target: Indices
    probability: Floats
    exact: bool  # false if some beliefs stand in for others that were left out


def explore(probabilities: Floats, prior: Floats, limit: int) -> BeliefGraph:
    """Follow Bayes' rule from the prior, likeliest first. The table is [window, reply, task].

    The prior and each certainty are always kept, and others up to `limit` in all. A belief
    that is met but not kept is replaced by the nearest that is.
    """
    met = _Frontier()
    met.add(np.vstack([prior, np.eye(len(prior))]), np.ones(len(prior) + 1))
    essential = len(met.beliefs)
    kept: list[int] = []
    edges = []
    while met.queue and (len(kept) < essential or (len(kept) < limit and not met.is_full)):
        reach, number = met.pop()
        evidence = probabilities @ met.beliefs[number]
        window, reply = evidence.nonzero()
        probability = evidence[window, reply]
        posteriors = probabilities[window, reply] * met.beliefs[number] / probability[:, None]
        target = met.add(posteriors, reach * probability)
        edges.append((np.full(len(window), len(kept)), window, target, probability))
        kept.append(number)
    source, window, target, probability = map(np.concatenate, zip(*edges, strict=True))
    everything = np.array(met.beliefs)
    _, nearest = KDTree(everything[kept]).query(everything)
    stand_in = np.asarray(nearest)[target]
    graph = BeliefGraph(everything[kept], source, window, stand_in, probability, not met.queue)
    return _unbiased(graph, len(probabilities))


def _unbiased(graph: BeliefGraph, windows: int) -> BeliefGraph:
    """Add signed edges to the certainties, so that the mean next belief is the present one.

    Without them a plan would chase the replies whose stand-ins favour a well-paid task.
    """
    beliefs = graph.beliefs
    rows, shape = graph.source * windows + graph.window, (len(beliefs) * windows, len(beliefs))
    expected = np.asarray(
        csr_array((graph.probability, (rows, graph.target)), shape=shape) @ beliefs
    )
    drift = beliefs[:, None] - expected.reshape(len(beliefs), windows, -1)
    source, window, task = np.nonzero(np.abs(drift) > 1e-12)
    return graph._replace(
        source=np.append(graph.source, source),
        window=np.append(graph.window, window),
        target=np.append(graph.target, beliefs.argmax(axis=0)[task]),
        probability=np.append(graph.probability, drift[source, window, task]),
    )


class _Frontier:
    """Numbers each belief as it is first met, and queues it by how likely that is."""

    def __init__(self) -> None:
        self.beliefs: list[Floats] = []
        self.queue: list[tuple[float, int]] = []
        self._numbers: dict[bytes, int] = {}

    @property
    def is_full(self) -> bool:
        return len(self.beliefs) >= _MAX_MET

    def add(self, beliefs: Floats, reach: Floats) -> Indices:
        keys = beliefs.round(_DECIMALS).view(f"V{beliefs[0].nbytes}").ravel()
        distinct, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        numbers = np.empty(len(distinct), np.intp)
        for place in first.argsort().tolist():
            numbers[place] = self._numbers.setdefault(distinct[place].tobytes(), len(self.beliefs))
            if numbers[place] == len(self.beliefs):
                heapq.heappush(self.queue, (-min(reach[first[place]], 1), len(self.beliefs)))
                self.beliefs.append(beliefs[first[place]].copy())
        return numbers[inverse]

    def pop(self) -> tuple[float, int]:
        priority, number = heapq.heappop(self.queue)
        return -priority, number
