"""The application service, and its doors: HTTP, the console and the command line."""

from api.http.app import create_app
from api.service.settings import Settings

__all__ = ["Settings", "create_app"]
