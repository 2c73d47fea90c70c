"""A Gensou Engi session on the duel page, with the server's dice."""

from playwright.sync_api import expect

from domain.wording import Words
from tests.support.pages import assert_accessible, assert_fits, enter, follow, press, said, settle

LANTERN = {
    "name": "灯符「宵の提灯」",
    "type": "normal",
    "hit": 20,
    "evade": 8,
    "hp": 12,
    "beauty": 9,
}
# Akari's 9 + 20 and two dice always beat Shizuku's 7 and two dice.
CAST = [
    {
        "id": "akari",
        "name": "Akari",
        "stats": {"hit": 9, "evade": 8, "fate": 6, "spirit": 7},
        "cards": [LANTERN],
    },
    {
        "id": "shizuku",
        "name": "Shizuku",
        "npc": True,
        "stats": {"hit": 10, "evade": 7, "fate": 5, "spirit": 8},
    },
]


def lake(server, *more):
    actions = [*({"type": "add_duelist"} | sheet for sheet in CAST), *more, {"type": "publish"}]
    return server.create({"name": "Lake", "rules": "gensou-engi", "actions": actions})


def unfold(page, title):
    page.locator("summary", has_text=title).click()


def test_a_player_duels_by_tapping_while_the_gm_runs_the_session(server, sign_in):
    story = lake(server)
    gm, player = sign_in(story.token), sign_in(story.seat("akari").token, 375)
    for page in (gm, player):
        follow(page, "Duel")
    press(gm, "Start a session", sure=True)
    for n, duelist in enumerate(("akari", "shizuku")):
        gm.locator(f'[name="/sides/{n}/duelists"][value="{duelist}"]').check()
    press(gm, "Start the duel")
    npc = gm.locator("#moves-shizuku")
    press(gm, "Cards: 0", npc)
    press(gm, "Roll for turn order", npc)

    settle(player)
    expect(player.locator("#moves-shizuku")).to_have_count(0)
    press(player, "Cards: 1")
    press(player, "Roll for turn order")
    if story.get("/play")["awaited"] == ["shizuku"]:
        story.post("/play/moves", {"type": "pass", "actor": "shizuku"})
        settle(player)
    assert_fits(player)
    assert_accessible(player)
    player.get_by_role("button", name=LANTERN["name"]).click()
    expect(player.locator("#duel")).to_contain_text(LANTERN["name"])
    press(player, "Attack")
    player.get_by_role("button", name="Roll again").click()
    expect(player.locator("#attack .die")).to_have_count(4)
    faces = [int(face) for face in player.locator("#attack .die:not(.dropped)").all_inner_texts()]
    expect(player.locator("#attack")).to_contain_text(f"total {9 + 20 + sum(faces)}")
    player.get_by_label("Boost").select_option("1")
    press(player, "Keep these dice")

    expect(gm.locator("#attack")).to_contain_text(f"needs {9 + 20 + sum(faces) + 1}")
    press(gm, "Keep these dice", npc)
    follow(gm, "Scene")
    expect(gm.locator("#agenda")).to_contain_text("The GM says what it deals")
    follow(gm, "Duel")
    enter(gm, {"damage": 12}, "move-state_damage")
    press(gm, "Confirm")
    assert story.state()["characters"]["shizuku"]["hp"] == 30 - 12
    settle(player)
    expect(player.locator("#state")).to_contain_text("Waiting for: Shizuku")
    expect(player.locator("#duel")).not_to_contain_text(str(30 - 12))  # balances are secret

    gm.locator("#fold-move-end_duel > summary").click()
    enter(gm, {"winner": "akari"}, "move-end_duel")
    press(gm, "End the duel", sure=True)
    press(gm, "End as a failure", sure=True)
    assert [e["action"] for e in story.events()[-2:]] == [
        {"type": "end_session", "success": False},
        {"type": "publish"},
    ]
    settle(player)
    expect(player.locator("#state")).to_contain_text("No session is running")


def test_a_stale_move_is_refused_with_its_reason(server, sign_in):
    sides = [{"duelists": ["akari"]}, {"duelists": ["shizuku"]}]
    opening = [{"type": "start_scene"}, {"type": "start_duel", "sides": sides}]
    for actor, roll in (("akari", [6, 6]), ("shizuku", [1, 1])):
        opening += [{"type": "declare_cards", "actor": actor, "count": 0}]
        opening += [{"type": "roll_order", "actor": actor, "roll": roll}]
    story = lake(server, *opening, {"type": "take_turn", "actor": "akari"})
    page = sign_in(story.seat("akari").token, 375)
    page.route("**/live", lambda route: route.abort())
    page.add_init_script("window.setInterval = () => 0")
    follow(page, "Duel")
    for actor in ("akari", "shizuku"):  # it is Akari's turn again, and another one
        story.post("/play/moves", {"type": "pass", "actor": actor})
    page.get_by_role("button", name="Attack", exact=True).click()
    expect(said(page)).to_contain_text(Words("en").say("refusal.play_went_on"))
    assert story.get("/play")["board"]["attack"] is None

    # A form that has been touched is sent once its user has been told that play moved on.
    settle(page)
    press(page, "Attack")
    page.get_by_label("Boost").select_option("1")
    story.post("/play/moves", {"type": "call_off_attack"})
    story.post("/play/moves", {"type": "attack", "actor": "akari", "targets": ["shizuku"]})
    page.get_by_role("button", name="Keep these dice").click()
    expect(said(page)).to_contain_text(Words("en").say("refusal.play_went_on"))
    settle(page)
    press(page, "Keep these dice")
    expect(page.locator("#attack")).to_contain_text("kept")

    story.post("/play/moves", {"type": "call_off_attack"})
    story.post("/play/moves", {"type": "end_duel"})
    story.put("/scenes/1/declarations/akari", {"text": "I go home."})
    settle(page)
    unfold(page, LANTERN["name"])
    page.locator('#growth details[open] [name="/card/hp"]').fill("13")
    press(page, "Save", page.locator("#growth details[open]"))
    assert story.get("/characters/akari")["cards"][0]["hp"] == 13

    gm = sign_in(story.token)
    follow(gm, "Duel")
    success = gm.get_by_role("button", name="End as a success")
    assert "draft" in success.get_attribute("data-sure")
    press(gm, "End as a success", sure=True)
    assert story.events()[-2]["action"] == {"type": "end_session", "success": True}
