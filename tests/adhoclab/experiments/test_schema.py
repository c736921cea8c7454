import re
import tomllib
from pathlib import Path

import adhoclab
from adhoclab.experiments.schema import Experiment, Figure, Population
from adhoclab.experiments.sweep import load_sweep

MANUAL = (Path(__file__).parents[3] / "docs/experiments.md").read_text(encoding="utf-8")


def test_every_key_is_documented():
    written = set(re.findall(r"`\[*(\w+)\]*`", MANUAL))
    assert written >= {*Experiment.model_fields, *Figure.model_fields, *Population.model_fields}


def test_the_examples_run(lab, capsys):
    sweep, variants, *others = re.findall("```toml\n(.*?)```", MANUAL, re.DOTALL)
    assert [len(load_sweep(tomllib.loads(text)).labels) for text in others] == [3, 8, 6 * 11]
    (lab / "variants.toml").write_text(variants)
    assert len(adhoclab.batch("variants.toml", "variants", episodes=2).episodes) == 3 * 3 * 2
    (lab / "sweep.toml").write_text(sweep.replace("[set]", "[set]\nmax_steps = 3"))
    exec(re.search("```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
    assert capsys.readouterr().out.count("type_error") == 3 * 2
