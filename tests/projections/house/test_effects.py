"""Each effect, whom it is for, and what happens when an expression fails."""

import pytest

from domain.wording import LANGUAGES, Words
from projections.views import documents
from projections.views.answers import NoticeView
from tests.projections.house.writing import perform, post, rest, rule, side_activity, war_with
from tests.support.driver import blow, master

FAILING = post(amount="1 / (who.merit - who.merit)")


def doing(*effects, **tables):
    return war_with(activities={"a": side_activity(*effects)}, **tables)


def act(war, **fields):
    return war.do(perform("azure", target="crimson"), **fields)


@pytest.mark.parametrize(
    ("to", "who"),
    [
        ("who", "azure"),
        ("partner", "seoyeon"),
        ("target", "crimson"),
        ("target.partner", "minjun"),
        ("other", "violet"),
        ("other.partner", "elise"),
    ],
)
def test_to_names_the_recipient(to, who):
    meeting = rule("perform", post(to=to), about="everyone", when='other.id == "violet"')
    assert act(doing(house={"r": meeting})).changes("n") == {who: 1}


def test_an_effect_on_nobody_or_on_the_fallen_does_nothing():
    war = doing(*(post(to=to) for to in ("partner", "other", "target", "target.partner")))
    war.fight(blows=[blow("azure", "crimson", 80)])
    assert war.do(perform("minjun", target="florist")).postings == []
    assert war.do(perform("minjun", target="crimson"), waive=["cast.fallen"]).postings == []


def test_each_effect_has_its_own_when_and_who_stays_the_actor():
    war = doing(
        post(),
        post(amount="who.max_hp", to="partner", when="who.accounts.n == 1"),
        post(when="false"),
    )
    assert act(war).changes("n") == {"azure": 1, "seoyeon": 80}


@pytest.mark.parametrize(
    ("account", "amount", "change"),
    [
        ("mana", 5, 0),
        ("mana", -99, -80),
        ("hp", 5, 0),
        ("secrecy", 5, 0),
        ("merit", -5, 0),
        ("experience", 4, 4),
        ("luck", -1, 0),
        ("n", "7000000", 1_000_000),
        ("n", -(2**62), -1_000_000),
        ("n", "-7 / 2", -3),
    ],
)
def test_post_keeps_to_the_accounts_bounds(account, amount, change):
    assert act(doing(post(account, amount))).change("azure", account) == change


def test_hp_at_zero_fells_nobody():
    war = doing(post("hp", -80))
    act(war)
    war.scene()
    assert (war["azure"]["hp"], war["azure"]["status"]) == (0, "active")


def test_intel_is_shared_and_keeps_to_its_caps():
    tracks = (("encounter", 2), ("rumor", 9), ("combat", 9), ("workshop", 9))
    war = doing(*(post("intel", n, subject="target", track=track) for track, n in tracks))
    act(war)
    held = {"encounter": 2, "rumor": 2, "combat": 5, "workshop": 2}
    assert war.intel("azure", "crimson") == war.intel("seoyeon", "crimson") == held


@pytest.mark.parametrize("subject", ["who", "partner", "other"])
def test_there_is_no_intel_on_ones_own_team_or_on_nobody(subject):
    assert act(doing(post("intel", subject=subject, track="combat"))).postings == []


@pytest.mark.parametrize("track", [None, "rumor", "general"])
def test_the_dice_edition_has_one_track_which_gives_the_name_away(track):
    war = doing(post("intel", 9, subject="target", track=track), extends="grail-dice")
    assert act(war).told("name_learnt")
    assert war.intel("seoyeon", "crimson") == {"general": 5}


def test_trust_moves_for_both_unless_it_is_bound():
    war = doing(post("trust", -2, subject="partner"))
    act(war)
    assert (war["azure"]["trust"], war["seoyeon"]["trust"]) == ({"seoyeon": 3}, {"azure": 3})
    war.do("command_spell", actor="seoyeon", kind="bind", trust_to="max")
    assert act(war).changes("trust") == {}


def test_an_item_works_as_if_it_were_bought():
    war = doing(post("items", 2, item="guard_charm", to="partner"))
    act(war)
    assert (war["seoyeon"]["items"], war["azure"]["max_hp"]) == ({"guard_charm": 2}, 100)


@pytest.mark.parametrize(
    ("losses", "sanctions"), [([39], 0), ([40], 1), ([20, 20], 1), ([40, 40], 1)]
)
def test_losses_of_secrecy_add_up_to_one_sanction_at_most(losses, sanctions):
    war = doing(*(post("secrecy", -loss) for loss in losses))
    act(war)
    assert (war["azure"]["secrecy"], war["azure"]["sanctions"]) == (200 - sum(losses), sanctions)


@pytest.mark.parametrize(
    ("account", "by", "values"),
    [
        ("hp", 5, (75, 85)),
        ("mana", 5, (75, 85)),
        ("hp", -5, (70, 75)),
        ("hp", -999, (1, 1)),
        ("mana", -999, (0, 0)),
    ],
)
def test_raise_moves_the_maximum_and_the_present_value(account, by, values):
    war = doing({"raise": f"max_{account}", "amount": by})
    war.adjust("azure", account, -10)
    act(war)
    assert (war["azure"][account], war["azure"][f"max_{account}"]) == values


def test_mark_and_unmark():
    war = doing({"mark": "m"}, {"mark": "m", "to": "target"}, {"unmark": "m"}, marks={"m": {}})
    act(war)
    assert (war["azure"]["marks"], war["crimson"]["marks"]) == ({}, {"m": ""})


def test_a_fall_ends_the_contract_and_is_to_nobodys_credit():
    war = doing({"fall": True, "to": "target"}, post(to="target"))
    result = act(war)
    assert (war["crimson"]["status"], war["minjun"]["partner"]) == ("fallen", None)
    assert (result.postings, [n["rule"] for n in result.told("fell")]) == ([], ["activities.a"])


@pytest.mark.parametrize("audience", [None, "team", "public", "gm"])
def test_tell_fills_in_names_and_leaves_other_braces(audience):
    names = {"azure": {"name": "{target}"}, "crimson": {"name": "궁병"}, "school": {"name": "학교"}}
    war = doing(
        {"tell": "{who}|{target}|{region}|{other}|{0} {partner} {", "audience": audience},
        cast=names,
    )
    result = act(war, region="school")
    assert [n["message"] for n in result.told("told")] == ["{target}|궁병|학교||{0} {partner} {"]
    assert war.journal.present.outcome(result.seq).notices[0].audience == (audience or "team")


def test_tell_speaks_the_readers_language_or_else_another():
    war = doing({"tell": {"en": "{who} waits.", "ko": "{who} 대기."}})
    seq = act(war).seq
    [notice] = war.journal.present.outcome(seq).notices
    said = [documents.notice(notice, Words(language), NoticeView).message for language in LANGUAGES]
    assert said == ["azure waits.", "azure 대기.", "azure waits."]


@pytest.mark.parametrize(
    "when",
    [
        "1 / who.merit > 0",
        "1 % who.merit > 0",
        'who.marks["m"] == ""',
        "who.skills[who.id] > 0",
        "[1][scene.number] > 0",
        "int(who.id) > 0",
        "9223372036854775807 + who.hp > 0",
        '[1, "a"][1] + 1 > 0',
    ],
)
def test_a_failing_expression_skips_its_rule_and_tells_the_gm(when):
    war = war_with(
        marks={"m": {}}, house={"a": rule("rest", post(amount=10), when=when), "b": rule("rest")}
    )
    result = war.do(rest())
    [notice] = war.journal.present.outcome(result.seq).notices
    assert (notice.code, notice.rule, notice.audience) == ("house_failed", "house.a", "gm")
    assert result.changes("n") == {"azure": 1}


def test_it_is_skipped_only_for_that_character():
    war = war_with(house={"r": rule("battle", post(), post(amount="6 / who.funds"))})
    war.give("crimson", funds=2)
    assert war.fight().changes("n") == {"crimson": 4}


@pytest.mark.parametrize(
    "effect",
    [
        post("secrecy", -50),
        post("intel", 5, subject="target"),
        post("trust", 1, subject="target"),
        post("items", 1, item="guard_charm", to="partner"),
        {"raise": "max_hp", "amount": 5},
        {"mark": "m"},
        {"fall": True, "to": "target"},
        {"tell": "Too early."},
        {"draw": "t"},
    ],
)
def test_a_failure_undoes_what_the_rule_had_done(effect):
    tables = {"t": {"rows": [{"do": [post(to="target")]}]}}
    house = {"r": rule(["sanction", "fall"], for_="everyone")}
    war = doing(effect, FAILING, extends="grail-dice", marks={"m": {}}, tables=tables, house=house)
    war.give_item("minjun", "guard_charm")
    before = war.journal.present.state.copy()
    result = act(war)
    assert (result.postings, [n["code"] for n in result.notices]) == ([], ["house_failed"])
    assert war.journal.present.state == before


def test_an_action_stops_its_house_rules_after_50000_steps():
    crowd = [master(f"m{n}") for n in range(54)]
    idle = rule("rest", post(when="false"), for_="everyone", about="everyone")
    # 60 × 59 pairs of three steps each: four such rules fit, and five do not.
    house = {f"r{n}": idle for n in range(5)} | {
        "a": rule(["rest", "scout"]),
        "z": rule(["rest", "scout"]),
    }
    war = war_with(*crowd, house=house)
    result = war.do(rest())
    assert [p["rule"] for p in result.posted("azure", "n")] == ["house.a"]
    assert [notice["limit"] for notice in result.told("house_exhausted")] == [50_000]
    assert war.do("scout", actor="violet", region="school").changes("n") == {"violet": 2}
