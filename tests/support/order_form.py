"""Writing orders in a browser."""

from playwright.sync_api import expect

from tests.support.pages import press


def part(page, character):
    return page.locator(f"#part-{character}")


def status(page, character):
    return page.locator(f"#status-{character}")


def unfold(page):
    page.locator("#form-orders").evaluate("form => (form.closest('details') ?? {}).open = true")


def answer(within, **answers):
    for label, value in answers.items():
        widget = within.get_by_label(label.replace("_", " ")).locator("visible=true")
        if widget.evaluate("element => element.tagName") == "SELECT":
            widget.select_option(label=value)
        else:
            widget.fill(value)


def choose(page, character, action, **answers):
    """The main action, and the answers to its questions by their labels."""
    part(page, character).get_by_role("radio", name=action, exact=True).check()
    answer(part(page, character).locator(".asks:visible"), **answers)


def add(page, character, label, **answers):
    rows = part(page, character).locator(".extra")
    count = rows.count()
    part(page, character).locator('[name$="/add"]').select_option(label=label)
    expect(rows).to_have_count(count + 1)
    answer(rows.last, **answers)


def prose(page, character):
    return part(page, character).locator("textarea")


def declare(page, label="Declare"):
    press(page, label, page.locator("#form-orders"))
