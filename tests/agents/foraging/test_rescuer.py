def test_it_gives_up_on_a_pretender_and_goes_to_the_next_who_is_stuck(drawn):
    cast = {
        "A": {"role": "adversary", "facing": "east", "script": "stay*30"},
        "B": {"level": 0.6, "facing": "west", "script": "load*30"},
        "L": {"role": "learner"},
    }
    overrides = {"learner.policy": "rescuer", "learner.estimator": "prior", "learner.level": 0.6}
    overrides |= {"adversary.policy": "random", "max_steps": 15}
    model = drawn("Aa.L.....bB\n...........", {"a": 1.1, "b": 1.1}, overrides, **cast)
    targets = [frame.minds[2]["target"] for frame in model.frames()]
    assert targets[2] == 0
    assert model.views[0].present.tolist() == [True, False]


def test_two_walkers_who_meet_head_on_get_past_each_other(drawn):
    far = {"type": "l6", "level": 1, "radius": 1, "angle": 1}
    for seed in range(5):
        picture = "..........\n" * 6 + "1..A..B..1\n" + "..........\n" * 6
        model = drawn(picture, overrides={"max_steps": 40}, seed=seed, A=far, B=far)
        model.run_model()
        assert model.finished
