import json
from html.parser import HTMLParser

import pytest

from api.texts.markup import Bullet, Heading, Paragraph, split
from tests.support.scenarios import FUYUKI
from tests.support.server import grail


def test_a_scenes_post_is_public_and_each_message_private(gm):
    player = gm.seat("minjun", "crimson", name="민준")
    report = gm.get("/scenes/2/report", lang="ko")
    [post], messages = report["public"], {m["name"]: m["parts"][0] for m in report["private"]}
    assert "마지막 외침" in post and "올리판트" not in post and "대교" not in post
    assert "올리판트" in messages["민준"] and "올리판트" not in messages["백도윤"]
    assert [message["name"] for message in player.get("/scenes/2/report")["private"]] == ["민준"]


def test_a_gm_previews_what_is_not_published(gm):
    gm.act("rest", actor="azure", public_note="Quiet")
    report = gm.get("/scenes/8/report")
    assert report["unpublished"] and "Quiet" not in report["public"][0]
    assert "Quiet" in gm.get("/scenes/8/report", preview="true")["public"][0]


@pytest.mark.parametrize("lang", ["en", "ko", "ja"])
@pytest.mark.parametrize("style", ["text", "markdown", "bbcode", "html"])
def test_the_chronicle_is_split_at_the_given_length(gm, style, lang):
    parts = gm.get("/chronicle", format=style, lang=lang, max_length=300)["parts"]
    assert len(parts) > 5 and max(map(len, parts)) <= 300


def test_a_file_gives_the_same_texts_as_the_server(gm):
    from_file = json.loads(
        grail("report", FUYUKI, "--scene", 2, "--json", "--format", "bbcode").stdout
    )
    assert from_file | {"unpublished": False} == gm.get("/scenes/2/report", format="bbcode")
    chronicle = grail("report", FUYUKI, "--chronicle").stdout
    assert chronicle.strip() == gm.get("/chronicle", as_="public")["parts"][0]
    assert "PRIVATE, only for 한서연" in grail("report", FUYUKI).stdout


def test_users_text_stays_text_in_every_format():
    text = "[b]<script>*a*</script>[/b]\n# b\n1. c"
    blocks = [Heading(text), Paragraph(text), Bullet(text)]
    assert split(blocks, "bbcode")[0].count("[") == 2  # the heading's own
    assert (
        "\\[b\\]\\<script\\>\\*a\\*\\</script\\>\\[/b\\]  \n\\# b  \n1\\. c"
        in split(blocks, "markdown")[0]
    )
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.feed(split(blocks, "html")[0])
    assert tags == {"h2", "p", "br"}


def test_a_long_paragraph_is_cut_without_losing_a_letter_or_breaking_a_tag():
    parts = split([Paragraph("<" * 500)], "html", 100)
    assert all(
        part.startswith("<p>") and part.endswith("</p>") and len(part) <= 100 for part in parts
    )
    assert "".join(parts).count("&lt;") == 500


def test_a_report_tells_of_a_correction(gm):
    gm.act("void", target=58, reason="r", public_note="An award is withdrawn")
    gm.act("publish")
    report = gm.get("/scenes/8/report")
    assert "An award is withdrawn" in report["public"][0]
    told = [message["name"] for message in report["private"] if "corrected" in message["parts"][0]]
    assert told == ["한서연", "푸른 갑주의 기사"]
