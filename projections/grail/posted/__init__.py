"""Sheets as players post them."""

import re
from collections.abc import Container
from hashlib import sha256

import msgspec

from domain.grail.rules import GrailRules
from domain.input.posts import lines_of
from domain.values import Json
from projections.engine.posted import SheetReader, Transcript
from projections.grail.posted.post import Post

_UNTOLD = ("class", "true_name", "aliases", "master")


class WarSheetReader(SheetReader):
    gm_decides = ("upkeep", "cost")

    def read(self, post: str, rules: GrailRules, taken: Container[str], salt: str) -> Transcript:
        transcript = Post(list(lines_of(post)), rules).read()
        if "id" not in (sheet := transcript.sheet):
            sheet["id"] = _master_id(sheet) or _numbered_id(sheet, taken, salt)
            code = "id" if "name" in sheet else "id_as_name"
            transcript.infer(code, "/id", id=sheet["id"])
        if sheet["type"] == "add_servant" and not sheet.get("arms"):
            transcript.infer("unarmed", "/arms")
        return transcript


def _master_id(sheet: Json) -> str:
    """A Master's name is public, and is what its Servant's sheet calls it by."""
    name = sheet.get("name", "") if sheet["type"] == "add_master" else ""
    return re.sub("[/?#]", "", name)[:100].strip(" .")


def _numbered_id(sheet: Json, taken: Container[str], salt: str) -> str:
    """Sheets that are read apart get different numbers, which owe nothing to who the Servant is."""
    told = {key: value for key, value in sheet.items() if key not in _UNTOLD}
    digest = sha256(salt.encode() + msgspec.json.encode(told, order="sorted")).digest()
    role, number = sheet["type"].removeprefix("add_"), 100 + int.from_bytes(digest) % 900
    while f"{role}-{number}" in taken:
        number += 1
    return f"{role}-{number}"
