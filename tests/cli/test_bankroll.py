import pytest

ASK = "bankroll roulette flat --unit 10 --sessions 200 --seed 1"


@pytest.mark.parametrize("length", ["--events 3", "--hours 0.075", "--hours 1 --pace 3"])
def test_three_losses_in_a_row_are_likelier_than_the_risk(casino, length):
    # (20/38)**3 is 14.6%, so she needs three stakes and something left over.
    need = casino(f"{ASK} {length} --json").json
    assert (need["events"], need["risk"], need["is_exact"]) == (3, 0.05, True)
    assert (need["amount"], need["in_full"]) == (40, 30)


def test_a_larger_risk_needs_less(casino):
    # From 30, only three losses ruin her. From 20, two do: (20/38)**2 is 27.7%.
    assert "30 (exact)" in casino(f"{ASK} --events 3 --risk 20%").out


def test_the_rules_apply(casino):
    # (19/37)**3 is 13.5%, which is within this risk, as the American wheel's 14.6% is not.
    assert casino(f"{ASK} --events 3 --risk 0.14 --json").json["amount"] == 40
    assert casino(f"{ASK} --events 3 --risk 0.14 --wheel european --json").json["amount"] == 30


def test_too_small_a_sample_names_the_flag(casino):
    need = casino(f"{ASK} --events 3 --risk 1% --json").json
    assert "--sessions 1000" in need["why_no_in_full"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--risk 5", "below 1"), ("--unit 0", "more than 0"), ("--hours 1 --events 3", "not both")],
)
def test_a_bad_value_is_refused(casino, flags, cause):
    assert cause in casino(f"{ASK} {flags}").error
