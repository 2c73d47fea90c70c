"""Sign-in links, as text and as QR codes."""

import segno
from markupsafe import Markup
from msgspec import Struct

from api.console.page import Page
from api.service import addresses
from api.service.access import GmAccess


class Link(Struct, frozen=True):
    text: str
    code: Markup  # drawn within the page, so that no request carries the token


class Links:
    def __init__(self, page: Page, access: GmAccess) -> None:
        self.address = addresses.chosen(access) or f"{page.raw.url.scheme}://{page.host}"
        self.reach = addresses.reach(self.address)

    def to(self, token: str) -> Link:
        text = f"{self.address}/join#{token}"
        # Trying each mask takes most of the time, and gains little where the text is random.
        code = segno.make_qr(text, error="m", mask=2)
        drawn = code.svg_inline(light="#fff", omitsize=True, svgclass=None, lineclass=None)
        return Link(text, Markup(drawn))
