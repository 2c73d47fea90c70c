"""Chance tables. That a draw lasts is tested with the replays."""

from collections import Counter

from tests.projections.house.writing import pay, perform, post, rest, rule, side_activity, war_with
from tests.support.driver import master

COIN = {"rows": [{"do": [post(amount=1)]}, {"do": [post(amount=2)]}]}
DRAW = {"draw": "t"}


def test_a_draw_runs_one_row_as_often_as_its_weight_says():
    rows = [{"weight": weight, "do": [post(amount=n + 1)]} for n, weight in enumerate((1, 0, 3, 6))]
    crowd = [master(f"m{n}") for n in range(44)]
    war = war_with(
        *crowd, tables={"t": {"rows": rows}}, house={"r": rule("scene_start", *[DRAW] * 20)}
    )
    drawn = Counter(
        p.amount for p in war.journal.present.scene_start(1).postings if p.account == "n"
    )
    # The file's name seeds these 1,000 draws. The margin is three standard deviations.
    assert (drawn.total(), drawn[2]) == (1000, 0)
    assert all(abs(drawn[row] - share) < 47 for row, share in ((1, 100), (3, 300), (4, 600)))


def test_each_character_each_rule_and_each_draw_of_a_rule_has_a_chance_of_its_own():
    wide = {"rows": [{"do": [post(amount=n + 1)]} for n in range(200)]}
    house = {key: rule("scene_start", DRAW, DRAW) for key in "ab"}
    war = war_with(tables={"t": wide}, house=house)
    drawn = [p.amount for p in war.journal.present.scene_start(1).postings if p.account == "n"]
    assert len(drawn) == 24
    assert len(set(drawn)) > 12  # at most 12, if any of the three made no difference


def test_a_row_has_the_recipient_as_who_and_the_gm_is_told_which_it_was():
    rows = [
        {"weight": 0},
        {"do": [post(amount="who.max_hp"), post(to="partner"), post(when="false")]},
    ]
    war = war_with(
        tables={"t": {"rows": rows}}, house={"r": rule("rest", DRAW | {"to": "partner"})}
    )
    result = war.do(rest())
    assert result.changes("n") == {"seoyeon": 30, "azure": 1}
    assert [(n["character"], n["row"], n["rule"]) for n in result.told("drew")] == [
        ("seoyeon", 2, "house.r")
    ]


def test_no_refusal_depends_on_a_draw():
    rich = {"rows": [{"do": [post("funds", 5)]}]}
    war = war_with(tables={"t": rich}, activities={"a": side_activity(DRAW, pay("funds", 1))})
    assert war.refused(perform("azure")).params["has"] == 0


def test_entries_that_are_posted_draw_apart_from_the_campaigns_name_and_their_seq():
    def drawn():
        war = war_with(tables={"t": COIN}, house={"r": rule("rest", *[DRAW] * 20, for_="everyone")})
        return [notice["row"] for notice in war.do(rest()).told("drew")]

    assert drawn() != drawn()  # 120 coins each
