"""Cards."""

from tests.support import ordering
from tests.support.driver import side


def open_battle(table, *sides, **more):
    opening = {"region": "bridge", "sides": [side(each) for each in sides], **more}
    return "/battles/" + table.gm.post("/battles", opening)["id"]


def test_a_card_goes_in_with_its_target_and_can_be_taken_back(table):
    ann = table.seat("Ann", "Azure", "Seoyeon")
    path = open_battle(table, "azure / seoyeon", "crimson", "violet")
    assert "waits for your team's cards" in ann.command(table.channel, "status").text
    panel = ann.press(ann.command(table.channel, "battle"), "smash")
    assert panel.message.menus == {"At whom?": ["Crimson", "Violet"]}
    panel = ann.choose(panel, "At whom?", "Violet")
    assert "Handed in: smash → Violet" in panel.text
    masters = ann.choose(ann.press(panel.message.copy(), "→ Seoyeon"), "Along with it", "empower")
    assert "Chosen for Seoyeon, but not handed in: empower" in masters.text
    assert "Seoyeon: Wait + empower" in ann.press(ann.press(masters, "Wait"), "Hand in").text
    assert table.gm.get(path)["hands"] == {
        "azure": [{"actor": "azure", "card": "smash", "target": "violet"}],
        "seoyeon": [{"actor": "seoyeon", "spells": ["empower"]}],
    }
    panel = ann.command(table.channel, "battle")
    assert "⚠" in panel.text and "Card of Seoyeon" in panel.text  # no Phantasm to empower
    ann.press(panel, "Take back")
    assert list(table.gm.get(path)["hands"]) == ["azure"]


def test_a_second_tap_does_not_play_the_next_turn(table):
    ann, path = table.seat("Ann", "Azure"), open_battle(table, "azure", "crimson", auto_play=True)
    table.gm.put(f"{path}/cards/crimson", {"plays": [{"card": "normal"}] * 3})
    panel = ann.command(table.channel, "battle").message.copy()
    assert "Turn 1" in ann.press(panel, "normal").text
    assert "has moved on" in ann.press(panel, "normal").text
    assert table.gm.get(path)["turns"] == 1
    table.gm.delete(path)
    assert "This battle is over" in ann.press(panel, "normal").text


def test_a_quick_tap_has_its_extra_and_a_phantasm_asks_again(table):
    ann, path = table.seat("Ann", "Azure"), open_battle(table, "azure / seoyeon", "crimson")
    before = ann.command(table.channel, "battle").message.copy()
    ann.choose(before, "Along with it", "Cover")
    asked = ann.press(before, "normal")
    assert "Cover the back row" in asked.text and table.gm.get(path)["hands"] == {}
    ann.press(asked, "Hand in")
    [play] = table.gm.get(path)["hands"]["azure"]
    assert (play["card"], play["cover"]) == ("normal", True)
    ann.choose(before, "Along with it")
    for title in ("Flee", "azure's sword"):
        asked = ann.press(before, title)
        assert table.gm.get(path)["hands"]["azure"] == [play]
    ann.press(asked, "Hand in")
    assert table.gm.get(path)["hands"]["azure"][0]["phantasm"] == "ZZazure_attack"


def test_with_dice_the_gm_opens_the_battle_and_is_told_what_to_roll(new_table):
    table = new_table(ordering.war(rules="grail-dice"))
    ann, owner = table.seat("Ann", "azure"), table.owner
    for key in ("azure", "crimson"):
        ordering.order(table.gm, key, ordering.scout("bridge"), stance="fight")
    preview = owner.press(table.command("finish"), "Let them fight")
    preview = owner.press(owner.press(preview, "No battle at bridge"), "Let them fight")
    assert "play its turn in the console" in owner.press(preview, "Record and open").text
    assert "the GM enters the rolls" in ann.command(table.channel, "battle").text
