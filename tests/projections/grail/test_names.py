"""How True Names, keywords and Noble Phantasms become known."""

import unicodedata

import pytest

from tests.support.driver import War, master, phantasm, release, servant

TITLE, EFFECT, NAME = "phantasm_title", "phantasm_effect", "phantasm_name"


@pytest.fixture
def war():
    return War.at(
        "night",
        master("rin"),
        servant("stray"),
        crimson={
            "aliases": ["동명성왕", "King Dongmyeong"],
            "keywords": ["egg", "turtle bridge"],
            "phantasms": [phantasm("bow"), phantasm("hide", "passive_defense")],
        },
        violet={"phantasms": [phantasm("cup"), phantasm("isle", "field"), phantasm("sty", "army")]},
    )


def name(guess="Jumong", actor="seoyeon", subject="crimson", **fields):
    return {"type": "guess_name", "actor": actor, "subject": subject, "guess": guess, **fields}


def keyword(guess="egg", actor="seoyeon", subject="crimson", **fields):
    return name(guess, actor, subject, **fields) | {"type": "guess_keyword"}


def known(war, character, phantasm, subject="crimson"):
    return {what for what, which in war.knowledge(character, subject) if which == phantasm}


def test_a_master_knows_its_servants_name_for_good_and_without_reward(war):
    result = war.do("form_contract", master="rin", servant="stray")
    assert result.changes("experience") == result.changes("merit") == {}
    war.scene()
    war.do("dissolve_contract", actor="rin")
    assert (war["rin"]["known_names"], war["stray"]["known_names"]) == (["stray"], [])


@pytest.mark.parametrize("track", ["encounter", "rumor", "combat", "lore"])
def test_a_name_guessed_with_four_in_one_track_pays_the_guesser_and_tells_the_team(war, track):
    war.give_intel("seoyeon", "crimson", **{track: 4})
    result = war.do(name())
    assert result.changes("experience") == {"seoyeon": 2}
    assert result.changes("merit") == {"seoyeon": 1}
    assert war["azure"]["known_names"] == ["crimson"]


def test_tracks_do_not_add_up_toward_a_guess(war):
    war.give_intel("seoyeon", "crimson", encounter=3, rumor=3, combat=3, lore=3, workshop=2)
    refusal = war.refused(name())
    assert refusal.rule == "names.guess_grade"
    assert (refusal.params["needs"], refusal.params["has"]) == (4, 3)


def test_a_phantasms_name_learnt_in_battle_allows_a_guess_without_intel(war):
    war.fight(phantasms=[release("crimson", "bow")])
    assert war.do(name()).change("seoyeon", "merit") == 1
    assert war.refused(name(actor="elise")).rule == "names.guess_grade"


def test_a_phantasms_name_learnt_in_a_drama_scene_does_not(war):
    for _ in range(5):
        war.do("use_phantasm", actor="crimson", phantasm="bow")
    assert war.refused(name()).rule == "names.guess_grade"


@pytest.mark.parametrize(
    "guess",
    [
        "JUMONG",
        "Ju-mong!",
        "Ｊｕｍｏｎｇ",
        "kingdongmyeong",
        unicodedata.normalize("NFD", "동명성왕"),
    ],
)
def test_a_guess_matches_any_spelling_however_it_is_typed(war, guess):
    war.give_intel("seoyeon", "crimson", combat=4)
    war.do(name(guess))
    assert "crimson" in war["seoyeon"]["known_names"]


@pytest.mark.parametrize(
    ("guess", "verdict", "paid"), [("Arash", None, 0), ("Arash", True, 2), ("Jumong", False, 0)]
)
def test_a_wrong_guess_pays_nothing_and_the_gms_verdict_decides(war, guess, verdict, paid):
    war.give_intel("seoyeon", "crimson", combat=4)
    result = war.do(name(guess, correct=verdict))
    assert (war.state["seq"], war["seoyeon"]["experience"]) == (result.seq, paid)
    assert war["azure"]["known_names"] == (["crimson"] if paid else [])


def test_a_known_name_cannot_be_guessed_again(war):
    war.give_intel("seoyeon", "crimson", combat=4)
    war.do(name())
    war.scene()
    assert war.refused(name(actor="azure")).rule == "names.known"


@pytest.mark.parametrize(("guess", "other_kind"), [(name, keyword), (keyword, name)])
def test_a_team_has_one_guess_of_each_kind_for_each_subject_and_scene(war, guess, other_kind):
    for actor, subject in (("seoyeon", "crimson"), ("seoyeon", "violet"), ("elise", "crimson")):
        war.give_intel(actor, subject, combat=4)
        war.do(guess("wrong", actor, subject))
    refusal = war.refused(guess(actor="azure"))
    assert (refusal.rule, refusal.params["limit"]) == ("names.guesses", 1)
    war.do(other_kind("wrong"))
    war.scene()
    war.do(guess(actor="azure"))


@pytest.mark.parametrize("guess", [name, keyword])
@pytest.mark.parametrize("actor", ["minjun", "crimson"])
def test_guessing_at_ones_own_team_is_refused(war, guess, actor):
    assert "intel.own_team" in {refusal.rule for refusal in war.refusals(guess(actor=actor))}


def test_a_keyword_needs_no_intel_and_pays_once_for_each_keyword_and_team(war):
    for actor, guess, paid in [
        ("seoyeon", "spear", {}),
        ("seoyeon", "egg", {"seoyeon": 1}),
        ("azure", "EGG", {}),
        ("azure", "Turtle-Bridge", {"azure": 1}),
        ("elise", "egg", {"elise": 1}),
    ]:
        result = war.do(keyword(guess, actor))
        assert (result.changes("experience"), result.changes("merit")) == (paid, {})
        war.scene()


def test_the_gm_can_accept_no_more_than_the_two_keywords(war):
    for guess in ("shell", "river", "horse"):
        war.do(keyword(guess, correct=True))
        war.scene()
    assert war["seoyeon"]["experience"] == 1 + 1


def test_a_revealed_name_reaches_one_team_which_earns_nothing(war):
    assert war.do("reveal_name", actor="crimson", to="azure").postings == []
    knowers = {key for key, c in war.state["characters"].items() if "crimson" in c["known_names"]}
    assert knowers == {"minjun", "seoyeon", "azure"}


@pytest.mark.parametrize(
    ("to", "rule"), [("azure", "names.reveal"), ("crimson", "names.reveal"), ("elise", "cast.role")]
)
def test_a_name_is_revealed_only_to_an_opposing_servant_that_lacks_it(war, to, rule):
    war.do("reveal_name", actor="crimson", to="azure")
    assert war.refused("reveal_name", actor="crimson", to=to).rule == rule


def test_new_partners_share_names_keywords_and_phantasms(war):
    war.do(keyword(actor="rin"))
    war.do("reveal_name", actor="crimson", to="stray")
    war.fight("stray", "crimson", phantasms=[release("crimson", "bow")])
    war.do("form_contract", master="rin", servant="stray")
    both = {("keyword", "egg"), ("true_name", ""), (TITLE, "bow"), (NAME, "bow")}
    assert war.knowledge("rin", "crimson") == war.knowledge("stray", "crimson") == both


def test_a_servant_never_lists_its_own_name_even_under_a_master_who_knew_it(war):
    war.do("dissolve_contract", actor="seoyeon")
    war.scene()
    war.do("form_contract", master="seoyeon", servant="azure")
    assert war["azure"]["known_names"] == []


@pytest.mark.parametrize("used", ["cup", "isle", "sty"], ids=["attack", "field", "army"])
def test_a_release_tells_everyone_its_title_and_the_opposing_teams_its_name(war, used):
    war.fight("violet stray", "azure", phantasms=[release("violet", used)])
    assert known(war, "seoyeon", used, "violet") == {TITLE, NAME}
    assert known(war, "stray", used, "violet") == known(war, "minjun", used, "violet") == {TITLE}


def test_a_passive_phantasm_shows_on_the_second_and_third_battle_with_an_opponent(war):
    for shown in (set(), {TITLE, EFFECT}, {TITLE, EFFECT, NAME}):
        war.fight(phantasms=[release("crimson", "hide")] * 3)
        assert known(war, "seoyeon", "hide") == shown
    assert known(war, "elise", "hide") == set()


def test_passive_uses_are_counted_for_each_opposing_character(war):
    for opponent in ("azure", "seoyeon", "violet"):
        war.fight("crimson", opponent, phantasms=[release("crimson", "hide")])
    assert known(war, "azure", "hide") == known(war, "violet", "hide") == set()


def test_a_drama_scene_publicly_shows_title_effect_and_name_from_the_third_use(war):
    for shown in (set(), set(), {TITLE}, {TITLE, EFFECT}, {TITLE, EFFECT, NAME}):
        assert war.do("use_phantasm", actor="crimson", phantasm="bow").told("phantasm_used")
        assert known(war, "rin", "bow") == shown
    assert known(war, "rin", "hide") == set()


def test_a_servant_uses_only_its_own_phantasms(war):
    assert war.refused("use_phantasm", actor="azure", phantasm="bow").code == "unknown_phantasm"


def test_who_had_fled_does_not_learn_a_phantasms_true_name():
    war = War.at("night", azure={"phantasms": [phantasm("horn")]})
    use = release("azure", "horn", unseen_by=["crimson"])
    war.fight("azure", "crimson violet", turns=4, fled={"crimson": 1}, phantasms=[use])
    assert ("phantasm_name", "horn") in war.knowledge("violet", "azure")
    assert ("phantasm_name", "horn") not in war.knowledge("crimson", "azure")
