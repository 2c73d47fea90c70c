"""The application service, and its doors: HTTP, the console and the command line."""

from importlib.resources import files

from api.http.app import create_app
from api.service.settings import Settings
from domain import wording

__all__ = ["Settings", "create_app"]


wording.include(files("api") / "words")
