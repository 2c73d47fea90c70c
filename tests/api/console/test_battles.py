"""Battles on the screen: a hand of cards for each player, and the GM's controls."""

import pytest
import yaml
from playwright.sync_api import expect

from api.texts.plain_words import PlainWords
from tests.support.browsing import console, forms_of
from tests.support.pages import (
    assert_accessible,
    assert_fits,
    assert_in_view,
    enter,
    follow,
    press,
    said,
    settle,
)
from tests.support.server import ROOT

BRIDGE = yaml.safe_load((ROOT / "api/demo/bridge-battle.yaml").read_text(encoding="utf-8"))
ARCHER, CASTER, MINJUN, ELISE = "붉은 망토의 사수", "보랏빛 마녀", "강민준", "Élise Moreau"
BOW = "백발백중의 활"
BOTH_TEAMS = BRIDGE["battle"]["opening"]["sides"]
SERVANTS = [{"front": ["crimson"]}, {"front": ["violet"]}]
PHONE = 375


def refusal(code, **params):
    return PlainWords("en").say(f"refusal.{code}", **params)


def war_of(server, rules="grail-cards"):
    actions = [*BRIDGE["actions"], {"type": "publish"}]
    return server.create({"name": "Bridge", "rules": rules, "actions": actions})


class Fight:
    def __init__(self, war, sides, **opening):
        self.war = war
        self.path = (
            "/battles/" + war.post("/battles", {"region": "bridge", "sides": sides} | opening)["id"]
        )

    def on(self, page):
        """The page follows only when told to, as if its reader were quicker than any update."""
        page.route("**/live", lambda route: route.abort())
        page.add_init_script("window.setInterval = () => 0")
        page.goto(f"{self.war.server.url}/c/{self.war.id}{self.path}")
        return page

    def hand_in(self, character, *plays):
        self.war.put(f"{self.path}/cards/{character}", {"plays": plays})

    def __getitem__(self, key):
        return self.war.get(self.path)[key]

    def cards(self):
        return [{move["actor"]: move["card"] for move in turn["moves"]} for turn in self["log"]]


def seat(page, name):
    found = page.locator(".seat", has=page.locator("summary > b", has_text=name))
    if found.get_attribute("open") is None:
        found.locator("> summary").click()
    return found


def tile(page, name, key):
    return seat(page, name).locator(f'.tile:has([value="{key}"])')


def tap(page, name, key):
    tile(page, name, key).locator("input").check()


def queue(page, name, turn, card=None):
    seat(page, name).get_by_role("button", name="+ A later turn").click()
    row = page.get_by_label(f"Card of {name} for turn {turn}")
    row.select_option(f"card {card}" if card else "")


def queued(page):
    return [each.input_value() for each in page.locator('.queued [name$="/pick"]').all()]


@pytest.mark.both_databases
def test_a_player_taps_the_whole_teams_cards_on_a_phone(server, sign_in):
    war = war_of(server)
    fight = Fight(war, BOTH_TEAMS, auto_play=True)
    page = fight.on(sign_in(war.seat("crimson", "minjun").token, PHONE))

    # Strength C is 3: a smash deals 3 + 2, there are 3 ÷ 2 of them, and a bow costs 2 a card.
    smash = tile(page, ARCHER, "card smash")
    for told in ("2 left", "Base 5", "Beats: normal, onslaught", "mana 2"):
        expect(smash).to_contain_text(told, ignore_case=True)
    expect(tile(page, ARCHER, "phantasm bow")).to_contain_text("mana 20", ignore_case=True)
    expect(tile(page, MINJUN, "spell summon")).to_have_count(0)  # the Archer is there
    expect(tile(page, MINJUN, "spell guard")).to_have_count(0)  # and unhurt
    expect(seat(page, MINJUN)).to_contain_text("Not playable now")
    assert "돌아갈 수 없는 연회" not in page.content()
    press(page, "Hand in")
    assert_in_view(page.get_by_text(refusal("nothing_picked")))

    targets = seat(page, ARCHER).locator("fieldset.aim")
    tap(page, ARCHER, "flee")
    expect(targets).to_be_hidden()
    tap(page, ARCHER, "card smash")  # a bow reaches the back row too
    targets.get_by_label(ELISE).check()
    assert_fits(page)
    assert_accessible(page)
    press(page, "Hand in")
    expect(page.locator("#handed")).to_contain_text(f"smash → {ELISE}", ignore_case=True)

    # The Servant's card completes the turn, and the Master's spell must be in it.
    fight.hand_in("violet", {"card": "magic", "target": "crimson"})
    assert fight.cards() == [{"crimson": "smash", "violet": "magic"}]
    fight.hand_in("violet", {"card": "normal"})
    settle(page)
    expect(page.locator("#latest")).to_contain_text(f"{ARCHER} takes")
    tap(page, ARCHER, "phantasm bow")
    tap(page, MINJUN, "spell empower")
    press(page, "Hand in")
    expect(said(page)).to_contain_text("turn 2 was played")
    assert fight.cards()[1] == {
        "minjun": "command_spell",
        "crimson": "phantasm",
        "violet": "normal",
    }
    expect(page.locator("#latest")).to_contain_text(f"Noble Phantasm “{BOW}” beats")
    expect(page.locator("#log")).to_contain_text("Turn 1")


def test_a_queue_keeps_what_was_left_and_asks_about_a_blank_turn(server, sign_in):
    war = war_of(server)
    fight = Fight(war, SERVANTS)
    page = fight.on(sign_in(war.seat("crimson", "minjun").token, PHONE))
    tap(page, ARCHER, "card normal")
    expect(page.locator(".aim")).to_have_count(0)  # there is one opponent
    for turn, card in enumerate(("smash", "counter", "onslaught"), 2):
        queue(page, ARCHER, turn, card)
    for left in (2, 1):
        page.locator(".queued").first.get_by_role("button", name="Remove").click()
        expect(page.locator(".queued")).to_have_count(left)
    assert queued(page) == ["card onslaught"]

    queue(page, ARCHER, 3)
    queue(page, ARCHER, 4, "normal")
    press(page, "Hand in")
    assert_in_view(page.locator(".queued").nth(1).get_by_text(refusal("turn_left_blank")))
    assert fight["hands"] == {}
    page.reload()
    expect(page.locator(".queued")).to_have_count(3)
    page.get_by_label(f"Card of {ARCHER} for turn 3").select_option("nothing")
    press(page, "Hand in")
    cards = [play.get("card") for play in fight["hands"]["crimson"]]
    assert cards == ["normal", "onslaught", None, "normal"]

    tap(page, ARCHER, "card critical")  # the rest of the queue stays
    tap(page, MINJUN, "spell retreat")
    war.post(f"{fight.path}/fighters", {"back": ["minjun"], "beside": "crimson"})
    press(page, "Hand in")  # a Master who is there has no retreat
    assert_in_view(page.get_by_text(refusal("no_longer_offered")))
    press(page, "Hand in")
    assert [play.get("card") for play in fight["hands"]["crimson"]] == ["critical", *cards[1:]]
    press(page, "Take back", sure=True)
    assert fight["hands"] == {}


def test_a_servant_who_is_summoned_plays_in_the_same_form(server, sign_in):
    war = war_of(server)
    fight = Fight(war, [{"front": ["minjun"]}, {"front": ["violet"]}])
    page = fight.on(sign_in(war.seat("crimson", "minjun").token, PHONE))
    expect(tile(page, ARCHER, "card smash")).to_contain_text("Only with the Master's command spell")
    tap(page, ARCHER, "card smash")
    tap(page, MINJUN, "card normal")
    press(page, "Hand in")
    expect(seat(page, ARCHER).locator(".error")).to_be_visible()
    assert fight["hands"] == {}  # all or none
    tap(page, MINJUN, "spell summon")
    press(page, "Hand in")
    assert {key: len(hand) for key, hand in fight["hands"].items()} == {"minjun": 1, "crimson": 1}


def test_a_hand_tells_nothing_of_the_opponent_and_a_master_has_the_last_word(server, sign_in):
    war = war_of(server)
    war.act("adjust", character="violet", account="hp", amount=10 - 60, reason="Wounded")
    fight = Fight(war, SERVANTS, auto_play=True)
    fight.hand_in("crimson", {"phantasm": "bow"})
    fight.hand_in("violet", {}, {"card": "flurry"})
    page = fight.on(sign_in(war.seat("violet", "elise").token, PHONE))
    # Her own Strength E, and not the 8 of the bow, which goes on.
    expect(tile(page, CASTER, "card normal")).to_contain_text("Base 1 ")
    expect(page.locator("#state .error")).to_contain_text(CASTER)  # she has no flurry
    tap(page, CASTER, "flee")
    press(page, "Hand in")  # 10 − 8 − 8: she falls before she gets away
    expect(page.locator("#state")).to_contain_text(f"save the fallen Servant: {ELISE}")
    expect(page.locator(".seat")).to_have_count(1)
    tap(page, ELISE, "spell retreat")
    press(page, "Hand in")
    war.post(f"{fight.path}/end", {})
    standings = war.state()["characters"]
    assert (standings["violet"]["status"], standings["elise"]["command_spells"]) == (
        "active",
        3 - 1,
    )
    settle(page)
    expect(page.locator("#state")).to_contain_text("This battle is over")
    expect(page.locator("#result")).to_be_empty()  # until it is published
    war.act("publish")
    page.reload()
    expect(page.locator("#result")).to_contain_text(CASTER)


@pytest.mark.both_databases
def test_the_gms_stale_page_plays_the_cards_that_are_in_once(server, sign_in):
    war = war_of(server)
    fight = Fight(war, SERVANTS, auto_play=True)
    page = fight.on(sign_in(war.token))
    press(page, "Play the turn")
    expect(page.get_by_text(refusal("hands_missing", characters=[ARCHER, CASTER]))).to_be_visible()

    turn = {"crimson": "normal", "violet": "normal"}
    for number, pace in ((1, "Confirm each turn myself"), (2, "Let turns play by themselves")):
        for character, card in turn.items():
            fight.hand_in(character, {"card": card})
        press(page, "Play the turn")
        expect(said(page)).to_contain_text(f"Turn {number}")
        assert fight.cards() == [turn] * number
        press(page, pace)
        assert fight["auto_play"] == (number == 2)

    # The GM picks for an absent player, while the other hands in.
    tap(page, ARCHER, "card smash")
    fight.hand_in("violet", {"card": "magic"})
    settle(page)
    expect(page.locator("#state")).not_to_contain_text(CASTER)
    expect(seat(page, CASTER).locator("> summary")).to_contain_text("handed in")
    expect(tile(page, ARCHER, "card smash").locator("input")).to_be_checked()
    press(page, "Play the turn")
    assert fight.cards()[2:] == [{"crimson": "smash", "violet": "magic"}]

    # The player was not absent after all.
    tap(page, ARCHER, "card counter")
    fight.hand_in("crimson", {"card": "critical"})
    press(page, "Hand in for them")
    assert_in_view(page.get_by_text(refusal("hand_changed", character=ARCHER)))
    assert fight["hands"]["crimson"][0]["card"] == "critical"
    press(page, "Hand in for them")
    assert fight["hands"]["crimson"][0]["card"] == "counter"

    # A pick that was meant for a turn that has passed goes into no other unasked.
    tap(page, CASTER, "card critical")
    fight.hand_in("violet", {"card": "normal"})
    press(page, "Play the turn")
    assert_in_view(page.get_by_text(refusal("turn_passed", turn=5)))
    assert (fight["turns"], fight["hands"]) == (4, {})


def test_the_gm_runs_a_battle_from_its_opening_to_its_end(server, sign_in):
    war = war_of(server)
    page = sign_in(war.token)
    follow(page, "Battles")
    enter(page, {"region": "bridge"}, "open")
    page.get_by_label(f"Side of {ARCHER}").select_option("1")
    press(page, "Open a battle")
    assert_in_view(page.get_by_text(refusal("two_sides_needed")))
    page.get_by_label(f"Side of {MINJUN}").select_option("1")
    page.get_by_label(f"Side of {CASTER}").select_option("2")
    press(page, "Open a battle")
    path = "/battles/" + page.url.rpartition("/")[2]
    rows = {key: fighter["row"] for key, fighter in war.get(path)["fighters"].items()}
    assert rows == {"crimson": "front", "minjun": "back", "violet": "front", "elise": None}

    page.get_by_text("Let someone join").click()
    page.locator('#form-join [name="/back"][value="elise"]').check()
    enter(page, {"beside": "violet"}, "join")
    press(page, "Bring them in")
    assert war.get(path)["fighters"]["elise"]["row"] == "back"
    press(page, "Undo")
    assert war.get(path)["fighters"]["elise"]["row"] is None

    # A ruling lets a normal card beat a smash.
    tap(page, ARCHER, "card normal")
    tap(page, CASTER, "card smash")
    page.locator("#form-hands > details:not(.seat) > summary").click()
    page.locator('[value="add /rulings"]').click()
    enter(page, {"rulings/0/actor": "crimson", "rulings/0/wins": "true"}, "hands")
    press(page, "Hand in for them")
    assert_in_view(page.get_by_text(refusal("ruling_needs_a_turn")))
    press(page, "Play the turn")
    assert war.get(path)["fighters"]["violet"]["hp"] == 60 - 3
    press(page, "Take the last turn back", sure=True)
    assert war.get(path)["turns"] == 0

    # Neither a change of the form nor a turn may slip in after the preview.
    press(page, "See the result")
    expect(page.locator(".preview")).not_to_contain_text("HP")
    war.post(f"{path}/turns", {"rulings": [{"actor": "crimson", "wins": True}]})
    press(page, "End the battle", sure=True)
    assert_in_view(page.get_by_text(refusal("battle_went_on")))
    expect(page.locator(".preview")).to_contain_text(f"→ {60 - 3}")
    enter(page, {"winner": "crimson"}, "end")
    press(page, "End the battle", sure=True)
    assert war.get(path)["status"] == "running"
    assert_accessible(page)
    press(page, "End the battle", sure=True)
    assert war.events()[-1]["action"]["winner"] == "crimson"
    assert war.state()["characters"]["violet"]["hp"] == 60 - 3
    follow(page, "The journal's entry")
    follow(page, "Battle log")
    expect(page.locator("#log")).to_contain_text("normal card beats", ignore_case=True)


def test_a_list_tells_battles_apart_by_what_its_reader_knows(server, sign_in):
    war = war_of(server)
    page = Fight(war, BOTH_TEAMS).on(sign_in(war.token))
    press(page, "Call the battle off", sure=True)
    expect(page.locator("#over")).to_contain_text(
        f"Scene 1 · 대교 · {ARCHER}, {MINJUN} vs. {CASTER}, {ELISE}"
    )
    war.act("start_scene", phase="night")
    Fight(war, SERVANTS).hand_in("violet", {})
    settle(page)
    expect(page.locator("#running")).to_contain_text(f"Scene 2 · 대교 · {ARCHER} vs. {CASTER}")
    expect(page.locator("#running")).to_contain_text(f"Waiting for: {ARCHER}")

    page.goto(f"{page.url}?as={war.seat('violet').player}")
    expect(page.locator("#running")).to_contain_text(f"Scene 2 · 대교 · {ARCHER} vs. {CASTER}")
    expect(page.locator("#running")).not_to_contain_text("Waiting")


def test_the_gm_enters_the_clash_of_the_dice_edition(server, sign_in):
    war = war_of(server, "grail-dice")
    fight = Fight(war, BOTH_TEAMS)
    page = fight.on(sign_in(war.token))
    seat(page, ARCHER).locator('[name$="/total"]').fill("11")
    press(page, "Play the turn")
    assert_in_view(page.get_by_text(refusal("no_roll_stated", character=CASTER)))
    seat(page, CASTER).locator('[name$="/dice"]').fill("2")
    strikes = [f"strike {stat}" for stat in ("combat", "magic")]
    expect(tile(page, ARCHER, strikes[0])).to_have_count(0)  # it has no merit to pay with
    press(page, "Play the turn")
    rolls = fight["log"][0]["moves"][1]["rolls"]
    assert (fight["fighters"]["violet"]["hp"], len(rolls)) == (60 - 11, 2)

    press(page, "Undo")  # what was entered and rolled is there to mend
    seat(page, ARCHER).locator('[name$="/total"]').fill("12")
    press(page, "Play the turn")
    assert (fight["fighters"]["violet"]["hp"], fight["log"][0]["moves"][1]["rolls"]) == (
        60 - 12,
        rolls,
    )
    page.goto(f"{page.url}?as={war.seat('crimson').player}")
    expect(page.locator("#latest")).to_contain_text(f"{CASTER} takes 12")
    expect(page.locator("main form")).to_have_count(0)

    war.delete(fight.path)
    war.act(
        "revise_sheet", character="minjun", patch={"stats": {"combat": 2, "magic": 2}}, reason="x"
    )
    war.act("adjust", character="crimson", account="merit", amount=9, reason="A gift")
    page = Fight(war, BOTH_TEAMS).on(page)
    seat(page, CASTER).locator('[name$="/total"]').fill("0")
    for strike in strikes:
        tap(page, ARCHER, strike)
    press(page, "Play the turn")
    expect(seat(page, ARCHER)).to_contain_text(
        refusal("one_of_these", titles="…").partition("…")[0]
    )


def test_a_battle_that_outlasted_its_scene_is_previewed_and_ended(server):
    war = war_of(server)
    fight = Fight(war, SERVANTS)
    war.post(f"{fight.path}/turns", {"plays": [{"actor": "crimson", "card": "normal"}]})
    war.act("start_scene", phase="day")
    with console(server, war.token) as client:
        shown = client.get(path := f"/c/{war.id}{fight.path}")
        for button, told in (("preview", f"<td>{60 - 3}</td>"), ("record", "This battle is over")):
            fields = forms_of(shown.text)["end"] | {"_do": button}
            shown = client.post(path, data=fields, follow_redirects=True)
            assert told in shown.text
    assert war.state(scene=1, corrected=True)["characters"]["violet"]["hp"] == 60 - 3
