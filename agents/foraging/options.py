"""The settings that foraging agents read."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from adhoclab.agents.options import SearchOptions
from adhoclab.sim.settings import AnyCase, Section


def _ascending(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] > bounds[1]:
        raise ValueError(f"a range is [lowest, highest], not {list(bounds)}")
    return bounds


Share = Annotated[float, Field(gt=0, le=1)]
Range = Annotated[tuple[Share, Share], AfterValidator(_ascending)]


class OeataOptions(Section):
    estimators: int = Field(default=100, ge=1, le=10_000)
    """N: estimators for each agent and type. `pomcp` keeps as many particles in all."""
    tolerance: int = Field(default=2, ge=0)
    """ξ: an estimator goes when its run of misses exceeds this."""
    mutation: float = Field(default=0.2, ge=0, le=1)
    """m: the share of new estimators that are uniform, not drawn from the bags."""
    aggregate: Annotated[Literal["mean", "median", "mode"], AnyCase] = "mean"
    """How a set of estimators becomes one estimate."""
    suspicion: Annotated[Literal["forgiving", "printed"], AnyCase] = "forgiving"
    """`printed` never clears a suspect, as in the paper's text."""


class ForagerOptions(SearchOptions):
    """What a learner or adversary assumes of the others, and how it plans."""

    types: tuple[str, ...] = ("l1", "l2")
    """The types that it believes possible. By default, those that teammates are drawn from."""
    parameter_range: Range = (0.5, 1.0)
    """The range that it believes parameters lie in. By default, the teammates' own."""
    rollout: Annotated[Literal["guided", "random"], AnyCase] = "guided"
    """How it plays beyond the tree: heading for an item, or at random as in the paper."""


class LearnerOptions(ForagerOptions):
    particles: int = Field(default=3000, ge=10, le=50_000)
    """How many `bayes` starts with, for each agent and type."""
    oeata: OeataOptions = OeataOptions()


class AdversaryOptions(ForagerOptions):
    rollout: Annotated[Literal["guided", "random"], AnyCase] = "random"
    """How `uct-h` plays beyond the tree: at random as in the paper, or getting in the way."""
    imagines: Annotated[Literal["leaders", "obstacles"], AnyCase] = "leaders"
    """What it takes the others for. With `obstacles`, the paper's text, it walks at random."""
