"""The page on which a sheet is pasted, handed in and ruled on."""

from tests.support.browsing import console, forms_of
from tests.support.scenarios import SCENARIOS

JA = (SCENARIOS / "sheets/sheet-ja.txt").read_text(encoding="utf-8")


def press(client, shown, form, button, **typed):
    fields = forms_of(shown.text)[form] | {f"/{key}": value for key, value in typed.items()}
    return client.post(shown.url, data=fields | {"_do": button}, follow_redirects=True)


def test_a_player_hands_a_sheet_in_and_the_gm_rules_on_it(server):
    gm = server.create({"name": "w", "rules": "grail-cards"})
    path, seat = f"/c/{gm.id}/sheets", gm.seat(name="Mina")
    with console(server, seat.token) as player, console(server, gm.token) as desk:
        read = press(player, player.get(path), "paste", "read", text=f"\n{JA}よろしく<script>")
        assert "Line 9: よろしく&lt;script&gt;" in read.text and "15 / 15" in read.text
        press(player, read, "paste", "record", text=JA)  # changed since it was read
        assert gm.get("/submissions")["submissions"] == []
        press(player, read, "paste", "record")
        (key,) = (each["id"] for each in gm.get("/submissions")["submissions"])

        stale = press(desk, desk.get(path), f"verdict {key}", "return", reason="Add a name")
        editing = player.get(path, params={"replace": key})
        assert "Add a name" in editing.text
        read = press(player, editing, "paste", "read", text=JA + "名前：弓の人")
        press(player, read, "paste", "record")
        refused = press(desk, stale, f"verdict {key}", "approve")
        assert "now at version 2" in refused.text and "弓の人" in refused.text
        press(desk, refused, f"verdict {key}", "approve", id="bowman")
        assert gm.get("/players")["players"][0]["characters"] == ["bowman"]

        press(
            desk, press(desk, desk.get(path), "paste", "read", text="이름: 하람"), "paste", "record"
        )
        assert list(gm.state()["characters"]) == ["bowman", "하람"]
