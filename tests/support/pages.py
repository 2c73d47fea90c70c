"""Filling in and pressing things on a page in Chromium."""


def field(page, pointer, form="action"):
    return page.locator(f'#form-{form} [name="{pointer}"]')


def enter(page, values, form="action"):
    for pointer, value in values.items():
        widget = field(page, f"/{pointer}", form)
        if widget.evaluate("element => element.tagName") == "SELECT":
            widget.select_option(value)
        else:
            widget.fill(str(value))


def press(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()
