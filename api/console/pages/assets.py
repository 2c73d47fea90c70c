"""The styles, the scripts and the icon."""

from functools import cache
from pathlib import Path

from litestar.response.base import ASGIResponse

from api.console.page import Page, page
from domain.refusals import NotFoundError

_FOLDER = Path(__file__).parents[1] / "static"
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def _files() -> dict[str, bytes]:
    """The styles go as one, the base first."""
    styles = sorted((_FOLDER / "styles").iterdir(), key=lambda path: (path.stem != "base", path))
    files = {path.name: path.read_bytes() for path in _FOLDER.iterdir() if path.suffix in _TYPES}
    return files | {"console.css": b"\n".join(path.read_bytes() for path in styles)}


@page("/static/{file}")
async def static(page: Page) -> ASGIResponse:
    if (name := page.path["file"]) not in _files():
        raise NotFoundError.of("no_route")
    headers = {"Cache-Control": "max-age=300"}
    return page.respond(_files()[name], 200, headers, _TYPES[Path(name).suffix])
