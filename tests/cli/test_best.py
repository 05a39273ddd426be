from pathlib import Path


def test_the_card(casino):
    ran = casino(
        "best roulette --bankroll 90 --target 100 --bet red,black --plot a.png --out a.csv"
    )
    assert "87.9425%" in ran.out
    assert "loses least; it does not win" in ran.out
    assert Path("a.png").stat().st_size
    assert Path("a.csv").read_text().startswith("bankroll,value,bet,stake")


def test_by_default_it_doubles_with_the_line_bets(casino):
    found = casino("best craps --bankroll 40 --unit 10 --chip 1 --json").json
    assert found["bets"] == ["pass", "pass odds", "dont pass", "dont pass odds"]
    assert found["session"] == {"bankroll": 40, "target": 80}


def test_a_refusal_names_the_flag(casino):
    assert "Try --unit " in casino("best craps --bankroll 300 --unit 1").error
    assert "--at-once 1" in casino("best roulette --bankroll 100 --at-once 3").error


def test_advice_follows_the_play(casino):
    typed = "black 5\ndown black\nred 10\nspin 2\nred 20\nspin 1\n"
    ran = casino("play roulette --bankroll 90 --target 100 --advise --bet red", typed=typed)
    assert [line.partition(": ")[2] for line in ran.out.splitlines() if "Best for 100" in line] == [
        "red 10, then spin",
        "down black, then red 10, then spin",
        "red 10, then spin",
        "spin",
        "red 20, then spin",
        "spin",
        "quit, since you have it",
    ]


def test_a_saved_table_can_be_advised(casino):
    casino("play roulette --bankroll 50 --chip 1 --save table.json")
    assert (
        "Best for 100: red 50" in casino("play roulette --save table.json --advise --bet red").out
    )


def test_a_target_needs_advise(casino):
    assert "--advise" in casino("play craps --target 2000").error
