"""Who may do what, and what each is offered."""

import re

import pytest

from domain.wording import LANGUAGES, catalog
from tests.support.discord.table import war
from tests.support.ordering import after


def test_only_the_owner_binds_and_only_a_gm_runs_the_war(table):
    ann, hall = table.seat("Ann", "Seoyeon"), table.channel
    before = table.gm.get("/players"), table.gm.get("/scenes/current"), table.gm.get("/schedule")
    for name, options in {"bind": {}, "cogm": {"member": ann, "on": True}}.items():
        assert "Only the bot's owner" in ann.command(hall, f"gm {name}", **options).text
    for name, options in {
        **{name: {} for name in ("missing", "finish", "unbind")},
        "seat": {"member": ann, "character": "crimson"},
        "unseat": {"member": ann},
        "deadline": {"hours": 1},
        "remind": {"minutes": 5},
    }.items():
        assert "Only this war's GM" in ann.command(hall, f"gm {name}", **options).text
    assert ann.suggest(hall, "gm bind", "war") == ann.suggest(hall, "gm seat", "character") == []
    assert before == (
        table.gm.get("/players"),
        table.gm.get("/scenes/current"),
        table.gm.get("/schedule"),
    )

    table.command("cogm", member=ann, on=True)
    preview = ann.command(hall, "gm finish")
    table.command("cogm", member=ann, on=False)
    assert "Only this war's GM" in ann.press(preview, "Finish the scene").text


def test_a_doubtful_seat_is_asked_about_first(table):
    ann = table.discord.member("Ann")
    assert "names none" in table.command("seat", member=ann, character="let").text
    asked = table.command("seat", member=ann, character="Seoyeon", second="Crimson")
    assert "not partners" in asked.text and table.gm.get("/players")["players"] == []
    table.owner.press(asked, "Seat them")
    ann.command(table.channel, "dispute", number="crimson mana", claim="ZZcrimson_claim")
    asked = table.command("seat", member=ann, character="Seoyeon")
    assert "Until now they have played: Seoyeon, Crimson" in asked.text
    table.owner.press(asked, "Seat them")
    for command in ("dossier", "status"):
        assert "ZZcrimson" not in ann.command(table.channel, command).text


def test_a_seat_that_has_a_link_is_lent_and_never_changed(table):
    ben, ann = table.gm.seat("minjun", "crimson", name="Ben"), table.discord.member("Ann")
    asked = table.command("seat", member=ann, character="Minjun", second="Crimson")
    assert "the seat of Ben in the console" in asked.text
    table.owner.press(asked, "Seat them")
    assert len(table.gm.get("/players")["players"]) == 1
    asked = table.command("seat", member=ann, character="Seoyeon")
    assert "old seat has a link" in asked.text
    table.owner.press(asked, "Seat them")
    assert "ZZazure" not in str(ben.get("/briefing")) and "ZZcrimson" in str(ben.get("/briefing"))

    # The bot's own seat is no longer its own once the console has made a link for it.
    own = table.gm.get("/players")["players"][-1]["id"]
    link = table.gm.using(table.gm.post(f"/players/{own}/token")["token"])
    table.assign(ann, character="Seoyeon")
    table.assign(ann, character="Elise")
    assert "ZZviolet" not in str(link.get("/briefing"))


def test_a_seat_can_change_hands(table):
    ann, hall, cho = table.seat("Ann", "Seoyeon"), table.channel, table.discord.member("Cho")
    ann.command(hall, "dm", on=True)
    ann.command(hall, "dispute", number="seoyeon merit", claim="Ann's own claim")
    table.write(ann, "Ann's own draft")
    assert table.assign(cho, character="Seoyeon").text.endswith(f"held by:\n<@{ann.id}>")
    table.command("unseat", member=ann)
    table.assign(cho, character="Seoyeon")
    assert "no seat" in ann.command(hall, "status").text
    assert not any(
        "Ann" in cho.command(hall, name).text for name in ("orders", "status", "results")
    )
    table.gm.act("disclose", to=["seoyeon"], text="ZZseoyeon_news")
    table.gm.act("publish", public_note="That is all")
    hall.until("That is all")
    assert len(ann.dm.messages) == 1 and not cho.dm.messages


def test_a_namesake_gets_a_seat_of_their_own(table):
    for character in ("Seoyeon", "Minjun", "Elise"):
        table.seat("public", character)
    players = table.gm.get("/players")["players"]
    assert [each["characters"] for each in players] == [["seoyeon"], ["minjun"], ["elise"]]


def test_autocomplete_offers_only_what_the_player_knows(table):
    ann, hall = table.seat("Ann", "Seoyeon"), table.channel
    table.gm.act("add_master", id="latecomer", name="Latecomer")
    table.gm.act("buy_item", actor="minjun", item="crystal_ball", waive=["items.crystal_ball"])

    def offered(member, *asked):
        return [label for label, _ in member.suggest(hall, *asked)]

    assert offered(table.owner, "gm seat", "character", "late") == ["Latecomer"]
    assert offered(ann, "dossier", "character", "late") == []
    assert offered(ann, "orders", "character") == ["Seoyeon"]
    assert {label.split(" · ")[0] for label in offered(ann, "why", "number")} == {
        "Seoyeon",
        "Azure",
    }
    assert offered(table.discord.member("Eve"), "dossier", "character") == []
    hidden, unknown = (
        ann.command(hall, "dossier", character=c).text for c in ("latecomer", "nobody")
    )
    assert hidden.replace("latecomer", "nobody") == unknown
    assert "names none" in ann.command(hall, "why", number="Minjun merit").text
    [(_, value)] = ann.suggest(hall, "dispute", "number", "azure secr")
    assert "Azure · secrecy" in ann.command(hall, "dispute", number=value, claim="Too low").text
    assert "Far too low" in ann.command(hall, "dispute", number="mana", claim="Far too low").text
    assert "in the console: 1" in table.command("missing").text


def test_a_command_finds_its_war_by_the_channel(new_table):
    first, second = new_table(), new_table(war(name="Another"))
    discord, ann = first.discord, first.seat("Ann", "Seoyeon")
    lounge = discord.channel("lounge", guild=first.gm.id)
    assert "Seoyeon" in ann.command(lounge, "status").text
    assert "Seoyeon" in ann.command(ann.dm, "status").text
    assert "No war of yours" in ann.command(discord.channel("far", guild="far"), "status").text

    moving = first.command("bind", war=second.gm.id)
    assert f"<#{second.channel.id}>" in moving.text
    assert "Another war is played" in discord.owner.press(moving, "Move it here").text
    annex = discord.channel("annex", guild=first.gm.id)
    discord.owner.press(discord.owner.command(annex, "gm bind", war=second.gm.id), "Move it here")
    discord.owner.command(annex, "gm seat", member=ann, character="Minjun")
    for place in (lounge, ann.dm):
        assert "in the channel of the war" in ann.command(place, "status").text
    assert "Minjun" in ann.command(discord.channel("talk", thread_of=annex), "status").text


def test_unbinding_takes_the_bots_token_away_and_keeps_the_seats(table):
    ann = table.seat("Ann", "Seoyeon")
    panel = table.write(ann, "Plans")
    table.command("unbind")
    assert [each["role"] for each in table.gm.get("/tokens")["tokens"]] == ["gm"]
    assert "no longer played here" in table.hand_in(ann, panel).text
    table.command("bind", war=table.gm.id)
    assert "are in" in table.hand_in(ann, panel).text


def test_a_revoked_token_stays_revoked_until_the_war_is_bound_again(table, new_table):
    ann = table.seat("Ann", "Seoyeon")
    table.gm.delete("/tokens/" + table.gm.get("/tokens")["tokens"][-1]["id"])
    assert "gives it back with /gm bind" in ann.command(table.channel, "status").text
    other = new_table().seat("Cho", "Elise")
    assert "Elise" in other.command(other.dm, "status").text
    table.gm.act("publish", public_note="Meanwhile")
    table.command("bind", war=table.gm.id)
    table.channel.until("Meanwhile")
    assert "Seoyeon" in ann.command(table.channel, "status").text


def test_the_gm_moves_the_deadline(table):
    def deadline():
        return table.gm.get("/scenes/current")["deadline"]

    assert "<t:32472187200:F>" in table.command("deadline", at="2999-01-01 21:00").text
    table.command("deadline", hours=3)
    assert deadline() == "2999-01-02T00:00:00+09:00"
    for wrong in ({}, {"hours": 1, "lift": True}):
        assert "just one" in table.command("deadline", **wrong).text
    assert "such as 2027-03-14 21:00" in table.command("deadline", at="tomorrow").text
    assert "has passed" in table.command("deadline", at="2020-01-01 21:00").text
    table.gm.put("/pause", None)
    assert "is paused" in table.command("deadline", hours=2).text
    table.gm.delete("/pause", 200)
    assert deadline().startswith("2999-01-02")
    table.command("deadline", lift=True)
    assert deadline() is None
    table.gm.post("/scenes/1/close", None, 200)
    table.owner.press(table.command("deadline", at=after(hours=1)), "Reopen")
    assert table.gm.get("/scenes/current")["open"]


def test_a_preview_finishes_only_what_it_showed(table):
    ann, preview = table.seat("Ann", "Seoyeon"), table.command("finish")
    table.hand_in(ann, table.order(ann, "Main action", "Scout", ("Region", "bridge")))
    assert "changed since this preview" in table.owner.press(preview, "Finish the scene").text
    preview = table.command("finish").message.copy()
    assert "Scene 1 is finished" in table.owner.press(preview, "Finish the scene").text
    assert "That scene is over" in table.owner.press(preview, "Finish the scene").text
    assert table.gm.get("/scenes/current")["scene"] == 2


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_command_that_a_text_names_has_that_name(table, language):
    def called(part):
        return (part.get("name_localizations") or {}).get(language, part["name"])

    names = {called(each) for each in table.discord.commands} - {"gm"}
    [gm] = [each for each in table.discord.commands if each["name"] == "gm"]
    names |= {f"gm {called(each)}" for each in gm["options"]}
    texts = [text for key, text in catalog(language).items() if key.startswith("discord.")]
    named = {name for text in texts for name in re.findall(r"(?<![\w}])/((?:gm )?\w+)", text)}
    assert len(named) > 10 and named <= names
    assert language == "en" or {name for name in names if name.isascii()} == {"dm"}
