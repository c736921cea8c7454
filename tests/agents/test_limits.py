import math

import pytest

import adhoclab
from adhoclab.agents.lbf.foragers import FORAGERS
from adhoclab.agents.limits import check_options

FORAGER = "adhoclab.agents.lbf.foragers:Forager"


@pytest.mark.parametrize(
    ("world", "kind", "key", "value", "should"),
    [
        ("lbf", "nearest", "noise", 20, "a chance from 0 to 1, not 20"),
        ("lbf", "dawdler", "dawdling", 35, "a chance from 0 to 1, not 35"),
        ("lbf", "stranger", "whims", -0.1, "a chance"),
        ("lbf", FORAGER, "yielding", math.nan, "a chance from 0 to 1, not nan"),
        ("lbf", "rows", "noise", [0.1, 0.2], "one number, not a list"),
        ("lbf", "rows", "blend", math.inf, "a finite number"),
        ("lbf", "rows", "first", 0, "a criterion"),
        ("lbf", "rows", "reach", 1.5, "a whole number"),
        ("lbf", "rows", "opposes", 2, "true or false"),
        ("foraging", "l1", "far", math.nan, "a finite number"),
        ("pursuit", "flanker", "place", 3, "a whole number from 0 to 2"),
    ],
)
def test_an_impossible_option_of_a_built_in_type_is_refused(world, kind, key, value, should):
    types = {"odd": {"class": kind, "options": {key: value}}}
    with pytest.raises(adhoclab.BadInputError, match=f"odd: the option {key} should be {should}"):
        adhoclab.model(world, 0, {"types": types, "teammates.types": ["odd"]})


def test_every_forager_may_have_the_extreme_chances():
    for forager in FORAGERS:
        check_options("mine", forager._replace(noise=1.0, dawdling=0.0), forager._fields)
