"""What Discord accepts as a message, a modal or a list of choices."""

from tests.support.discord.refusals import BreachError, require

ROW, BUTTON, MENU, TEXT_INPUT, LABEL = 1, 2, 3, 4, 18
STRING, INTEGER, BOOLEAN, USER = 3, 4, 5, 6
LINK = 5


def length(text):
    return len(text.encode("utf-16-le")) // 2


def within(what, number, least, most):
    require(least <= number <= most, f"{what}: {number} is not {least} to {most}")


def sized(what, text, least, most):
    text = text or ""
    within(f"length of {what} {text[:40]!r}", length(text) if text.strip() else 0, least, most)


def unique(what, values):
    require(len(set(values)) == len(values), f"{what} repeats in {values}")


def controls(components):
    """The buttons, menus and text inputs, out of their rows and labels."""
    return [c for outer in components for c in outer.get("components") or [outer["component"]]]


def check_message(content, rows):
    if not content.strip() and not rows:
        raise BreachError(400, 50006, "Cannot send an empty message")
    sized("content", content, 0, 2000)
    within("rows", len(rows), 0, 5)
    for row in rows:
        require(row["type"] == ROW, "only action rows are known here")
        kinds = [control["type"] for control in row["components"]]
        within("components in a row", len(kinds), 1, 5)
        require(kinds == [MENU] or set(kinds) == {BUTTON}, "a row is buttons, or one menu alone")
    for control in controls(rows):
        (_check_button if control["type"] == BUTTON else _check_menu)(control)
    _check_ids([control for control in controls(rows) if control.get("style") != LINK])


def _check_ids(parts):
    for part in parts:
        sized("custom_id", part.get("custom_id"), 1, 100)
    unique("custom_id", [part["custom_id"] for part in parts])


def _check_button(button):
    sized("button label", button.get("label"), 0 if button.get("emoji") else 1, 80)


def _check_menu(menu):
    options = menu.get("options", [])
    within("options", len(options), 1, 25)
    for option in options:
        sized("option label", option["label"], 1, 100)
        sized("option value", option["value"], 1, 100)
        if option.get("description") is not None:
            sized("option description", option["description"], 1, 100)
    unique("option value", [option["value"] for option in options])
    sized("placeholder", menu.get("placeholder"), 0, 150)
    most = menu.get("max_values", 1)
    within("max_values", most, 1, len(options))
    within("min_values", menu.get("min_values", 1), int(menu.get("required", False)), most)
    within("default options", sum(bool(option.get("default")) for option in options), 0, most)


def check_modal(modal):
    sized("title", modal["title"], 1, 45)
    within("modal components", len(modal["components"]), 1, 5)
    for outer in modal["components"]:
        fields = controls([outer])
        require([f["type"] for f in fields] == [TEXT_INPUT], "one text input to a row or label")
        field = fields[0]
        sized("label", (outer if outer["type"] == LABEL else field).get("label"), 1, 45)
        sized("label description", outer.get("description"), 0, 100)
        sized("placeholder", field.get("placeholder"), 0, 100)
        most = field.get("max_length", 4000)
        within("max_length", most, 1, 4000)
        within("min_length", field.get("min_length", 0), 0, most)
        sized("input value", field.get("value"), 0, most)
    _check_ids([modal])
    _check_ids(controls(modal["components"]))


def check_choices(choices, kind):
    within("choices", len(choices), 0, 25)
    for choice in choices:
        for name in wordings(choice, "name"):
            sized("choice name", name, 1, 100)
        value = choice["value"]
        require(isinstance(value, str) == (kind == STRING), f"choice {value!r} has the wrong type")
        sized("choice value", str(value), 1, 100)


def translations(part, field):
    return part.get(f"{field}_localizations") or {}


def wordings(part, field):
    return [part.get(field, ""), *translations(part, field).values()]
