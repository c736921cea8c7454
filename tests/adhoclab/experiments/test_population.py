import tomllib

import pytest

import adhoclab
from adhoclab.experiments.sweep import load_sweep
from adhoclab.scenarios.lbf.names import HELD_OUT, MODELLED
from adhoclab.sim.errors import BadInputError


def sweep_of(scenario, text):
    return load_sweep({"scenario": scenario, "variants": {"a": {}}, **tomllib.loads(text)})


@pytest.mark.parametrize(
    ("scenario", "modelled", "held_out", "believed"),
    [
        ("foraging", ["l1", "mine:A"], ["l2", "mine:B"], {"l1", "mine:A"}),
        ("lbf", ["rows"], ["Nearest", "mine:B"], {"stranger", "rows"}),
        ("lbf", [], ["nearest", "entitled"], {"stranger", *MODELLED} - {"nearest"}),
        ("ecommerce", [], ["random"], {"fictitious-play"}),
        (
            "pursuit",
            ["greedy"],
            ["teammate-aware", "greedy-probabilistic", "probabilistic-destinations"],
            {"greedy"},
        ),
    ],
)
def test_a_learner_believes_the_same_beside_all_and_never_in_one_held_out(
    scenario, modelled, held_out, believed
):
    sweep = sweep_of(scenario, f"population = {{ modelled = {modelled}, held_out = {held_out} }}")
    scenarios = [each.scenario for each in sweep.combinations]
    assert [each.teammates.types for each in scenarios] == [
        (name if ":" in name else name.lower(),) for name in modelled + held_out
    ]
    assert all(set(each.learner.types) == believed for each in scenarios)


def test_strangers_has_the_benchmarks_split_and_an_agent_can_join():
    sweep = load_sweep({"extends": "strangers", "keep": [], "variants": {"mine": {}}})
    assert [(labels["split"], labels["teammate"]) for labels in sweep.labels] == [
        *(("modelled", name) for name in MODELLED),
        *(("held-out", name) for name in HELD_OUT),
    ]
    assert sweep.combinations[-1].scenario.learner.types == ("stranger", *MODELLED)


OUT = 'population.held_out = ["l2"]\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("population = {}", "it is empty"),
        (OUT + "variants = {}", r"in \[variants\]"),
        ('population.held_out = ["l22"]', "held-out teammates.*did you mean 'l2'"),
        (OUT + 'population.modelled = ["L2"]', "'l2' comes twice"),
        (OUT + 'variants.b.learner.types = ["l1", "l2"]', "variant 'b'.*'l2', which is held out"),
        (OUT + 'vary.learner.types = [["l1"], ["l2"]]', "which is held out"),
        (OUT + 'set = { types.twin.class = "l2", learner.types = ["twin"] }', "'twin', which is"),
        (OUT + 'set.types.twin.class = "l2"\npopulation.modelled = ["twin"]', "comes twice"),
        (OUT + 'set.teammates.types = ["l1"]', "leave teammates.types out"),
        (OUT + 'set.teammates.lineup = ["l1"]', "gives exact types"),
        (OUT + "set.teammates.count = 0", "has none"),
        (OUT + "population.best.l3 = 1", "population.best: unknown teammate 'l3'"),
        (OUT + "population.best.l2 = 0", "greater than 0"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(BadInputError, match=message):
        sweep_of("foraging", text)


def test_a_learner_must_be_left_something_to_believe():
    with pytest.raises(BadInputError, match=r"every type .* is held out"):
        sweep_of("ecommerce", 'population.held_out = ["fictitious-play"]')


def population_of(scenario, modelled, held_out, **settings):
    """Each of the two types is a name, or a class with its options."""
    types, population = {}, {}
    for split, kind in (("modelled", modelled), ("held_out", held_out)):
        population[split] = [kind if isinstance(kind, str) else split]
        if not isinstance(kind, str):
            types[split] = {"class": kind[0], "options": kind[1]}
    settings = {"types": types, **settings}
    return {"scenario": scenario, "variants": {"a": {}}, "population": population, "set": settings}


@pytest.mark.parametrize(
    ("scenario", "modelled", "held_out", "is_same"),
    [
        ("lbf", ("entitled", {"noise": 0.0}), "entitled", True),
        ("lbf", ("entitled", {"noise": 0.1}), "entitled", False),
        ("lbf", ("nearest", {"route": 0, "reach": 1, "opposes": True}), "entitled", True),
        ("foraging", "l1", ("l1", {"follows": False}), True),
        ("pursuit", ("greedy", {}), "greedy-probabilistic", False),
        ("lbf", ("mine:Net", {"file": "./a.npz"}), ("mine:Net", {"file": "a.npz"}), True),
        ("lbf", ("mine:Net", {"file": ["copy"]}), ("mine.py:Net", {"file": ["a.npz"]}), True),
        ("lbf", ("mine:Net", {"file": "x/../far.pt"}), ("mine:Net", {"file": "far.pt"}), True),
        ("lbf", ("mine:Net", {"file": "b.npz"}), ("mine:Net", {"file": "a.npz"}), False),
        ("lbf", ("mine:Net", {"shared": 1.0}), "mine:Net", True),
    ],
)
def test_a_type_is_itself_however_it_is_written(write, scenario, modelled, held_out, is_same):
    for name, content in {"a.npz": "first", "copy": "first", "b.npz": "second"}.items():
        write(name, content)
    experiment = population_of(scenario, modelled, held_out, teammates={"options": {"shared": 1}})
    if is_same:
        with pytest.raises(BadInputError, match="comes twice"):
            load_sweep(experiment)
    else:
        assert len(load_sweep(experiment).combinations) == 2


def test_a_users_class_under_two_names_is_refused_before_any_episode(lab, write):
    write("mine.py", agent="return 0")
    write("alias.py", "from mine import Mine")
    with pytest.raises(BadInputError, match=r"'mine:Mine' possible.*same type as 'alias:Mine'"):
        adhoclab.batch(population_of("ecommerce", "mine:Mine", "alias:Mine"), "out", workers=1)
    assert not (lab / "out").exists()
