"""A table's rules as a file: out, and in."""

import base64

from litestar.response.base import ASGIResponse

from api.console.house import proposing
from api.console.house.menus import Adoption
from api.console.house.proposing import HOUSE
from api.console.page import Page, page
from api.http.replies import text_reply
from api.http.request import MIB
from domain.input.patches import merge_patch
from domain.input.reading import read
from domain.refusals import MalformedError, RefusedError, located
from domain.rules import overlays
from domain.rules.rule_set import RuleSet
from domain.values import Json, Name
from projections.games import resolve_rules
from replays.files import source, yaml_text


@page(HOUSE + "/overlay")
async def export(page: Page) -> ASGIResponse:
    _, present = await page.enter_as_gm()
    text = yaml_text.write(overlays.overlay_of(present.rules))
    return text_reply(text.encode(), "application/yaml", "house-rules.yaml")


class _Upload(Adoption, frozen=True):
    """The script puts the chosen file here, so that it lasts from the preview to the adoption."""

    file_name: Name | None = None
    file_data: str | None = None


@page(HOUSE + "/import", max_body=2 * MIB)
async def import_overlay(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()

    async def changes(upload: _Upload) -> Json:
        try:
            name, data = upload.file_name or "", base64.b64decode(upload.file_data or "")
        except ValueError:
            name = ""
        if not name:
            raise MalformedError.of("no_file")
        written = await access.work(lambda: source.parse(name, data))
        with written.blamed("/corrections/0/changes"):
            changed = await access.work(lambda: _changes_in(written.data, present.rules))
            # Tried here, so that a fault gets its line. What the past lacks is added later.
            await proposing.what_if(access, changed, "from_now")
        return changed

    form = proposing.form(page, _Upload, hidden=_Upload.__struct_fields__[:2])
    say = page.words.say
    title, lines = say("console.house.import"), [say("console.house.import_help")]
    return await proposing.propose(
        page, access, form, changes, title=title, lines=lines, upload=True
    )


def _changes_in(overlay: object, rules: RuleSet) -> Json:
    """What it says, and what the rule set that it extends adds to the plain edition."""
    written = read(overlay, Json)
    if "rules" in written:
        raise MalformedError.of("campaign_file", "/rules")
    with located("/extends"):
        base = resolve_rules(str(written.pop("extends", "current")), rules)
    if base.game != rules.game:
        raise RefusedError.of("other_game_rules", "/extends", rules=base.name)
    inherited = {} if base == rules else overlays.overlay_of(base)
    changes = merge_patch(inherited, written)
    return overlays.replacing(
        {k: v for k, v in changes.items() if k not in ("extends", "name") and v != ""}, rules
    )
