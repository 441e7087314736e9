import pytest

from tests.support.sources import compiled, mistakes

NAME = "*# C2-Name 'Kite'\n"


@pytest.mark.parametrize(
    "typed",
    [
        "2031-12-03",
        "2031-12-03T10:15:30",
        "'2031-12-03T10:15:30.250Z'",
        '"2031-12-3 23:15"',
        "2031-12-03 10:15:30+01:00 * a comment",
    ],
)
def test_a_date_may_have_a_time_of_day_which_a_cob_cannot_hold(tmp_path, typed):
    (agent,) = compiled(tmp_path, f"{NAME}*# Expiry Date = {typed}").addon.agents
    assert agent.tags["Expiry Date"] == "2031-12-03"


@pytest.mark.parametrize("typed", ["2031-12-03T", "2031-13-03T10:15", "03/12/2031"])
def test_what_is_not_surely_a_date_is_refused(tmp_path, typed):
    (mistake,) = mistakes(tmp_path, f"{NAME}*# Expiry Date = {typed}")
    assert "is not a date" in mistake.message
