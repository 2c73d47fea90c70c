"""Four members play two scenes and a battle, through all that can befall a laptop."""

from collections import Counter

from tests.support.discord import Discord
from tests.support.discord.table import Bot, Table, foreign, said, war
from tests.support.ordering import adjust, after
from tests.support.server import Server

MAIN, FREE = "Main action", "Add a free action"
# What two scoutings and a battle open of a sheet. True Names, secrets and orders are not of it.
INTEL = ("looks", "gender", "height", "weight", "dossier", "lineage", "origin", "alignment")


def test_two_scenes_and_a_battle(tmp_path):
    with (
        Server(tmp_path / "grail.db") as server,
        Discord() as discord,
        Bot.against(discord, server) as bot,
    ):
        discord.rate_window = 0.2
        table = Table(discord, server, war(adjust("crimson", "hp", -70)))
        hall, owner, gm = table.channel, discord.owner, table.gm
        ann, ben = table.seat("Ann", "Seoyeon", "Azure"), table.seat("Ben", "Minjun", locale="ko")
        cho, dee = table.seat("Cho", "Crimson", locale="ja"), table.seat("Dee", "Elise", "Violet")
        ann.command(hall, "dm", on=True)

        # Scene 1. Ann's draft outlives a restart, and Cho's a dropped connection.
        panel = table.order(ann, FREE, "Dark rite", ("Region", "temple"))
        panel = ann.submit(ann.press(panel, "Fill in"), "7")
        bot.kill()
        bot.start()
        panel = table.hand_in(ann, ann.choose(ann.choose(panel, MAIN, "Rest"), "Region", "temple"))
        assert "### Azure" in panel.text
        panel = table.order(ann, MAIN, "Scout", ("Region", "bridge"))
        table.hand_in(ann, ann.choose(panel, "If another team", "Attack"))

        panel = cho.choose(table.write(cho, "ZZcrimson_orders"), "メイン行動", "偵察")
        discord.drop()
        panel = cho.press(cho.choose(panel, "", "bridge"), said(cho, "discord.orders.as_it_is"))
        table.hand_in(cho, panel)
        table.hand_in(ben, table.write(ben, "ZZminjun_orders"))
        assert discord.resumes == 1

        missing = table.command("missing").text
        assert missing.endswith(f"(2):\n- Elise <@{dee.id}>\n- Violet <@{dee.id}>")
        discord.throttle()
        table.command("remind", minutes=60)
        table.command("deadline", at=after(minutes=30))
        hall.until("Orders for scene 1 are due by")
        assert discord.throttled
        table.hand_in(dee, table.write(dee, "ZZelise_orders"))
        old_panel = table.order(dee, MAIN, "Scout", ("Region", "forest"))
        table.hand_in(dee, kept := old_panel.message.copy())

        preview = table.command("finish")
        assert "Crimson scouts bridge" in preview.text and "ZZminjun_orders" in preview.text
        owner.press(owner.press(preview, "Let them fight at bridge"), "Record and open")

        # The battle. A smash of 5 beats a normal card, and Crimson has 10 HP.
        ann.dm.until("Turn 1 of the battle at bridge waits for")
        assert "no battle" in dee.command(hall, "battle").text
        for turn in (1, 2):
            cho.press(cho.command(hall, "battle"), "通常")
            played = ann.press(ann.command(hall, "battle"), "smash")
            assert f"Turn {turn}" in played.text and "Crimson takes 5 damage" in played.text
        assert f"Minjun <@{ben.id}>" in table.command("missing").text  # who could still save it
        panel = ben.command(hall, "battle")
        panel = ben.choose(panel, "함께", *panel.message.menus[said(ben, "discord.battle.extras")])
        table.hand_in(ben, ben.press(panel, panel.message.buttons[0]))
        preview = owner.press(table.command("finish"), "End the battle at bridge")

        # The bot dies between sending a post and noting that, and the nonce has expired.
        discord.hang_next_message()
        ann.command(hall, "dm", on=False)
        owner.submit(owner.press(preview, "with a public note"), "The bridge @everyone has fallen")
        hall.until("bridge", 1)
        bot.kill()
        discord.forget_nonces()
        bot.start()
        hall.until("Scene 2")

        # Scene 2. Ben's command spell has saved Crimson, for now.
        assert gm.state()["characters"]["minjun"]["command_spells"] == 2
        assert gm.state()["characters"]["crimson"]["status"] != "fallen"
        assert "out of date" in dee.press(kept, "Hand in").text
        assert table.held() == {}
        assert "Crimson takes 5 damage" in ann.command(hall, "results").text
        assert "ZZcrimson_looks" in ann.command(hall, "dossier", character="Crimson").text
        assert "Taint 7" in ann.command(hall, "status").text
        why = ann.command(hall, "why", number="Seoyeon Taint")
        assert "Dark rite: Taint +7 → 7" in why.text
        ann.submit(ann.press(why, "Dispute"), "ZZseoyeon_claim")
        [dispute] = gm.get("/disputes")["disputes"]
        assert (dispute["opened_by"], dispute["account"]) == ("Ann (Discord)", "taint")
        gm.post(f"/disputes/{dispute['id']}/close", {"ruling": "ZZseoyeon_ruling"}, 200)
        assert "ZZseoyeon_ruling" in ann.command(hall, "status").text
        discord.drop(resumable=False)
        discord.until_ready(sign_ins=4)
        for member in (ann, ben, cho, dee):
            table.hand_in(member, table.write(member, "Wait and see"))
            for command in ("status", "dossier", "results"):
                member.command(hall, command)
            member.suggest(hall, "why", "number")
        table.finish()
        hall.until("Scene 3")

        public = gm.events(as_="public", table="true", parts="markdown", max_length=2000)
        since = [event.get("table", {}).get("type") for event in public].index("deadline_moved")
        expected = Counter(part.strip() for event in public[since:] for part in event["parts"])
        assert Counter(table.posts()[1:]) == expected and len(expected) > 6
        assert not any(member.dm.messages for member in (ben, cho, dee))

    met = {ann: ("crimson",), ben: ("azure",), cho: ("azure",), dee: ()}
    for shown in discord.messages:
        assert not shown.pings
        if shown.readers is None:
            assert not foreign(shown.raw_text, ()), shown
        elif shown.readers is not owner:
            learnt = {f"ZZ{key}_{field}" for key in met[shown.readers] for field in INTEL}
            own = [name.lower() for name in table.seats[shown.readers]]
            assert foreign(shown.raw_text, own) <= learnt, shown
    for_the_gm = "".join(shown.raw_text for shown in discord.messages if shown.readers is owner)
    assert {"ZZminjun_orders", "ZZelise_orders"} <= foreign(for_the_gm, ())
