"""The pages, by topic. Importing a module declares its pages."""

from api.console.page import PAGES
from api.console.pages import (
    actions,
    battles,
    books,
    disputes,
    gallery,
    house,
    manage,
    overlays,
    rules,
    scene,
    schema,
    sheets,
    start,
    table,
)

__all__ = [
    "PAGES",
    "actions",
    "battles",
    "books",
    "disputes",
    "gallery",
    "house",
    "manage",
    "overlays",
    "rules",
    "scene",
    "schema",
    "sheets",
    "start",
    "table",
]
