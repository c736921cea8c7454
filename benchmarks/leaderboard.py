"""Prints the tables of docs/leaderboard.md.

adhoclab batch leaderboard --out results
python benchmarks/leaderboard.py results
"""

import sys
from itertools import pairwise, product

import numpy as np
import pandas as pd
from scipy import stats

import adhoclab
from adhoclab.experiments.results import Results

BEST, PAPERS = "task-uct + bayes", "the paper's agent"
ESTIMATORS = ["oracle", "bayes", "pomcp", "abu", "aga", "oeata-a", "bae", "oeata", "prior"]
PLANNERS = [
    "task-uct + oracle",
    BEST,
    "task-uct + oeata-a",
    "task-uct + prior",
    "greedy",
    "guided uct-h + oeata-a",
    "the paper's planner + bayes",
    PAPERS,
    "random",
]
ERRORS = ["at 15", "adversary_error", "false_alarm", "type_error", "parameter_error"]
ITEMS = (20, 50)


def mean(values: pd.Series, digits: int = 3) -> str:
    if values.isna().all():
        return ""
    margin = stats.t.ppf(0.995, len(values) - 1) * values.sem()
    return f"{values.mean():.{digits}f} ± {margin:.{digits}f}"


def ratio(ours: pd.Series, theirs: pd.Series) -> str:
    """Of the means, with a paired bootstrap interval."""
    seeds = np.random.default_rng(0).integers(len(ours), size=(10_000, len(ours)))
    draws = ours.to_numpy()[seeds].sum(axis=1) / theirs.to_numpy()[seeds].sum(axis=1)
    low, high = np.quantile(draws, [0.005, 0.995])
    return f"{ours.sum() / theirs.sum():.2f} ({low:.2f} to {high:.2f})"


def table(header: str, rows: list[list[object]]) -> None:
    print(f"| {header} |\n|{'---|' * len(rows[0])}")
    print(*(f"| {' | '.join(map(str, row))} |" for row in rows), "", sep="\n")


def calibration() -> list[list[object]]:
    """How often an agent is guilty, by the probability that `bayes` gave it."""
    given, guilty = [], []
    for seed, (count, policy, _) in enumerate(product((0, 1, 2), ("uct-h", "mimic"), range(50))):
        overrides = {"adversary.count": count, "adversary.policy": policy, "max_steps": 20}
        model = adhoclab.model(
            "foraging-best", 30_000 + seed, overrides | {"learner.policy": "greedy"}
        )
        others = [player for player in model.players if player.role != "learner"]
        for frame in list(model.frames())[5::5]:
            given += [frame.minds[model.learners[0].seat]["adversary"][it.seat] for it in others]
            guilty += [it.role == "adversary" for it in others]
    given, guilty, edges = np.array(given), np.array(guilty), [0, 0.01, 0.1, 0.5, 0.9, 0.99, 1]
    bins = np.digitize(given, edges[1:-1])
    return [
        [
            f"{low} to {high}",
            inside.sum(),
            f"{given[inside].mean():.3f}",
            f"{guilty[inside].mean():.3f}",
        ]
        for number, (low, high) in enumerate(pairwise(edges))
        for inside in [bins == number]
    ]


def main(folder: str) -> None:
    results = Results(folder)
    episodes = results.episodes.assign(**{"at 15": results.at_step(15)["adversary_error"]})
    runs = {key: rows.sort_values("seed") for key, rows in episodes.groupby(["variant", "items"])}

    def steps(variant: str, items: int, *rivals: str) -> list[object]:
        run = runs[variant, items]
        ratios = [ratio(run.steps, runs[rival, items].steps) for rival in rivals]
        return [mean(run.steps, 1), f"{run.steps.median():g}", (~run.finished).sum(), *ratios]

    def errors(variant: str, items: int) -> list[str]:
        return [mean(runs[variant, items][error]) for error in ERRORS]

    titles = "Adversary error at step 15 | At the end | False alarm | Type error | Parameter error"
    table(
        "Items | Learner | Steps | Median | Cut short | Of `greedy`'s | Of the paper's agent's",
        [[n, it, *steps(it, n, "greedy", PAPERS)] for n, it in product(ITEMS, PLANNERS)],
    )
    table(
        f"Items | Estimator | {titles}",
        [[n, f"`{it}`", *errors(f"task-uct + {it}", n)] for n, it in product(ITEMS, ESTIMATORS)],
    )
    conditions = product(ITEMS, ["no adversary", "mimic", "5% noise", "fog"])
    table(
        f"Items | Condition | {titles} | Alarms over 0.5",
        [[n, it, *errors(it, n), (runs[it, n].false_alarm > 0.5).sum()] for n, it in conditions],
    )
    floor = "greedy, random adversary"
    adversaries = {"random": floor, "uct-h": "greedy", "blocker": "greedy, blocker"}
    table(
        "Items | Adversary | Steps | Median | Cut short | Of `random`'s",
        [
            [n, f"`{it}`", *steps(adversaries[it], n, floor)]
            for n, it in product(ITEMS, adversaries)
        ],
    )
    table("Probability given | Verdicts | Their mean | Share guilty", calibration())


if __name__ == "__main__":
    main(sys.argv[1])
