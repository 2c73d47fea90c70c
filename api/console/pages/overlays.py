"""A table's rules as a file: out, and in."""

import base64

from litestar.response.base import ASGIResponse

from api.console.house import proposing
from api.console.house.menus import Adoption
from api.console.house.proposing import HOUSE
from api.console.page import Page, page
from api.http.replies import text_reply
from api.http.request import MIB
from domain.input.fields import key_for
from domain.input.patches import merge_patch
from domain.input.reading import read
from domain.refusals import MalformedError, RefusedError, located
from domain.rules import overlays
from domain.rules.house import TABLES
from domain.rules.rule_set import RuleSet
from domain.values import Json, Name, pointer_to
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
    if (campaign := key_for(written, "rules")) in written:
        raise MalformedError.of("campaign_file", pointer_to(campaign))
    at = pointer_to(extends := key_for(written, "extends"))
    with located(at):
        base = resolve_rules(str(written.pop(extends, None) or "current"), rules)
    if base.game != rules.game:
        raise RefusedError.of("other_game_rules", at, rules=base.name)
    written.pop(key_for(written, "name"), None)
    inherited = {} if base == rules else overlays.overlay_of(base)
    merged = merge_patch(inherited, written)
    changes = {k: v for k, v in merged.items() if k not in ("extends", "name") and v != ""}
    for table in (table for table in TABLES if isinstance(written.get(table), dict)):
        held = getattr(rules, table)
        changes[table] |= {k: None for k, v in written[table].items() if v is None and k in held}
    return overlays.replacing(changes, rules)
