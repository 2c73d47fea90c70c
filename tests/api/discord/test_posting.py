"""What goes to the channel, and by direct message."""

from tests.support.discord.table import war
from tests.support.ordering import adjust, after

NASTY = "@everyone <@1> <@&2> **bold** ||hush|| `code` [x](y)\u2028\n# Big\n-# small\n> quote"


def publish(table, note):
    table.gm.act("publish", public_note=note)


def test_users_text_pings_nobody_and_stays_text(new_table):
    table = new_table(war({"type": "add_master", "id": "odd..%", "name": "@here **" + "😀" * 90}))
    ann = table.seat("<@3> _Ann_", "odd..%")
    panel = table.hand_in(ann, table.write(ann, NASTY))
    publish(table, NASTY)
    post = table.channel.until("quote")
    for shown in (post, panel.message, table.command("finish").message):
        assert r"\<@1\> \<@\&2\> \*\*bold\*\* \|\|hush\|\| \`code\` \[x\](y)" in shown.content
        assert not shown.pings and "\n# Big" not in shown.content


def test_long_texts_are_split(new_table):
    table = new_table(war(*[adjust("seoyeon", "merit", 1)] * 60), language="ko")
    ann, note = table.seat("Ann", "Seoyeon"), " ".join(f"낱말{n}😀" for n in range(900))
    publish(table, note)
    table.channel.until("낱말899")
    assert "이 전쟁은" in table.posts()[0] and " ".join(table.posts()[1:]).split() == note.split()
    results = ann.command(table.channel, "results", scene=1)
    results.until("Where your team stands")
    assert len(results.messages) > 3 and all(message.ephemeral for message in results.messages)
    why = ann.command(table.channel, "why", number="seoyeon merit")
    assert "→ 60" in why.text and "→ 1\n" not in why.text
    while "Earlier" in why.message.buttons:
        why = ann.press(why, "Earlier")
    assert "merit +1 → 1\n" in why.text


def test_a_missing_permission_is_named_and_posts_wait_for_it(running_bot, table):
    table.channel.deny("send_messages")
    publish(table, "Held up")
    running_bot[1].until("may not post in the war's channel")
    assert "allow it View Channel, Send Messages" in table.command("missing").text
    table.channel.deny("view_channel")
    assert ": View Channel, Send Messages." in table.command("bind", war=table.gm.id).text
    table.channel.allow("view_channel")
    table.channel.allow("send_messages")
    publish(table, "And on")
    table.channel.until("And on")
    assert table.posts()[1:] == ["Held up", "And on"]
    assert "may not post" not in table.command("missing").text


def test_a_reminder_that_was_overtaken_is_left_out(running_bot, table):
    table.command("remind", minutes=60)
    table.channel.deny("send_messages")
    table.gm.put("/scenes/1/deadline", {"deadline": after(minutes=30)})
    assert table.gm.events(table="true")[-1]["table"]["type"] == "deadline_near"
    table.gm.put("/scenes/1/deadline", {"deadline": "2020-01-01 21:00"})
    table.channel.allow("send_messages")
    table.channel.until("The deadline has passed")
    assert ["are now due by" in post for post in table.posts()[1:]] == [True, True, False]


def test_a_post_that_is_filtered_holds_up_no_other(table):
    table.channel.blocked_words.add("blood")
    publish(table, "Blood on the bridge")
    publish(table, "Dawn")
    table.channel.until("Dawn")
    assert "Read it with /results" in table.posts()[1]


def test_direct_messages_go_only_to_who_asked_and_wait_while_they_are_closed(table):
    ann, ben = table.seat("Ann", "Seoyeon", locale="ja"), table.seat("Ben", "Minjun")
    hall, ben.dms_open = table.channel, False
    assert "allow Direct Messages" in ben.command(hall, "dm", on=True).text
    ben.dms_open = True
    ann.command(hall, "dm", on=True)

    def whisper(text):
        table.gm.act("disclose", to=["seoyeon", "minjun"], text=text)
        publish(table, f"After {len(text)}")
        hall.until(f"After {len(text)}")

    whisper("ZZfirst")
    ann.dm.until("After 7")
    ann.dms_open = False
    whisper("ZZsecond")
    for _ in range(50):
        if "プライバシー設定" in (status := ann.command(hall, "status").text):
            break
    assert "プライバシー設定" in status
    ann.dms_open = True
    ann.command(hall, "dm", on=True)
    ann.dm.until("After 8")
    ann.command(hall, "dm", on=False)
    whisper("ZZthe_third")
    told = "".join(message.content for message in ann.dm.messages)
    assert [told.count(word) for word in ("ZZfirst", "ZZsecond", "ZZthe_third")] == [1, 1, 0]
    assert not ben.dm.messages and "ZZ" not in "".join(table.posts())


def test_only_who_is_missing_is_reminded_in_private(table):
    ann, ben = table.seat("Ann", "Seoyeon"), table.seat("Ben", "Minjun")
    for member in (ann, ben):
        member.command(table.channel, "dm", on=True)
    table.hand_in(ben, table.write(ben, "Done"))
    table.command("remind", minutes=90)
    table.command("deadline", hours=1)
    assert "Seoyeon" in ann.dm.until("due by").content
    assert "Seoyeon" not in table.channel.until("Orders for scene 1 are due by").content
    publish(table, "That is all")
    ben.dm.until("That is all")
    assert len(ben.dm.messages) == 2


def test_a_seat_that_the_console_hands_on_gets_no_more_direct_messages(table):
    ann = table.seat("Ann", "Seoyeon")
    ann.command(table.channel, "dm", on=True)
    table.gm.post(f"/players/{table.gm.get('/players')['players'][0]['id']}/token")
    table.gm.act("disclose", to=["seoyeon"], text="ZZseoyeon_news")
    for n in range(3):
        publish(table, f"Note {n}")
        table.channel.until(f"Note {n}")
    assert len(ann.dm.messages) == 1


def test_a_long_post_goes_on_where_it_was_held_up(table):
    note = " ".join(f"word{n}" for n in range(800))
    table.discord.hang_next_message()
    publish(table, note)
    table.channel.until("word0 ")
    table.discord.forget_nonces()
    table.command("bind", war=table.gm.id)  # which starts its feed anew, as a restart does
    table.channel.until("word799")
    assert " ".join(post for post in table.posts() if "word" in post).split() == note.split()
