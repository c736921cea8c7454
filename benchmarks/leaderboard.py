"""Plays or resumes five experiments, and prints the tables of docs/leaderboard.md.

python benchmarks/leaderboard.py results
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import adhoclab

PAPERS = "the paper's agent, random, as printed"
ESTIMATORS = [
    "oracle",
    "bayes",
    "abu",
    "aga",
    "pomcp",
    "oeata-a",
    "bae-each",
    "bae",
    "empty-loads",
    "prior",
]
PLANNERS = [
    "task-uct + oracle",
    "task-uct + bayes",
    "task-uct + oeata-a",
    "task-uct + prior",
    "greedy",
    "the paper's agent, guided, as printed",
    "the paper's agent, guided, as read",
    "uct-h + bayes, random",
    PAPERS,
    "the paper's agent, random, as read",
    "random",
]
ERRORS = {
    "adversary_error at 15": "Adversary error at step 15",
    "false_alarm at 15": "False alarm at step 15",
    "adversary_error": "Adversary error",
    "false_alarm": "False alarm",
    "type_error": "Type error",
    "parameter_error": "Parameter error",
}
TITLES = " | ".join(ERRORS.values())
Runs = dict[str, pd.DataFrame]  # each variant's episodes, in the order of their seeds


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


def play(name: str, folder: Path) -> Runs:
    results = adhoclab.batch(name, folder / name)
    early = results.at_step(15)[["adversary_error", "false_alarm"]].add_suffix(" at 15")
    return dict(list(results.episodes.assign(**early).groupby("variant")))


def steps(run: pd.DataFrame, rival: pd.DataFrame) -> list[object]:
    share = "1" if rival is run else ratio(run.steps, rival.steps)
    return [mean(run.steps, 1), f"{run.steps.median():g}", (~run.finished).sum(), share]


def errors(run: pd.DataFrame) -> list[str]:
    return [mean(run[error]) for error in ERRORS]


def compare(runs: Runs) -> None:
    table(
        "Learner | Steps | Median | Cut short | Of `greedy`'s",
        [[it, *steps(runs[it], runs["greedy"])] for it in PLANNERS if it in runs],
    )
    variants = {f"`{it}`": f"task-uct + {it}" for it in ESTIMATORS} | {PAPERS: PAPERS}
    table(
        f"Estimator | {TITLES}",
        [[name, *errors(runs[it])] for name, it in variants.items() if it in runs],
    )


def shapes(folder: Path) -> None:
    episodes, rows = adhoclab.batch("shapes", folder / "shapes").episodes, []
    for size, board in episodes.groupby(episodes["size"].map(str), sort=False):
        runs = {name: run.steps for name, run in board.groupby("variant", sort=False)}
        greedy = runs.pop("greedy")
        rows.append([size, mean(greedy, 1), *(ratio(run, greedy) for run in runs.values())])
    table(f"Board | `greedy`'s steps | {' | '.join(runs)}", rows)


def together(folder: Path) -> None:
    runs = play("together", folder)
    table(
        "Learner | Steps | Median | Cut short | Of `rescuer`'s",
        [
            [name, *steps(run, runs["rescuer"])]
            for name, run in sorted(runs.items(), key=lambda it: it[1].steps.mean())
        ],
    )


def tracking(folder: Path) -> None:
    results, keys = (
        adhoclab.batch("tracking", folder / "tracking"),
        ["learner.estimator", "variant"],
    )
    later = results.steps.query("step >= 30").groupby([*keys, "seed"]).type_error.mean()
    last = results.episodes.set_index(keys).sort_index().type_error
    table(
        "Estimator | Switching, from step 30 | Switching, at the end | Fog, at the end",
        [
            [
                f"`{it}`",
                mean(later[it, "switching"]),
                mean(last[it, "switching"]),
                mean(last[it, "fog"]),
            ]
            for it in results.episodes[keys[0]].unique()
        ],
    )


def main(folder: Path) -> None:
    headline, runs = play("headline", folder), play("leaderboard", folder)
    compare(headline)
    compare(runs)
    conditions = ["no adversary", "mimic", "5% noise", "fog"]
    table(
        f"Condition | {TITLES} | Alarms over 0.5",
        [[it, *errors(runs[it]), (runs[it].false_alarm > 0.5).sum()] for it in conditions],
    )
    floor = "greedy, random adversary"
    adversaries = {"random": floor, "uct-h": "greedy", "blocker": "greedy, blocker"}
    table(
        "Adversary | Steps | Median | Cut short | Of `random`'s",
        [[f"`{name}`", *steps(runs[it], runs[floor])] for name, it in adversaries.items()],
    )
    shapes(folder)
    together(folder)
    tracking(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
