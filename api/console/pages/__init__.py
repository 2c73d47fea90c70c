"""The pages, by topic. Importing a module declares its pages."""

import importlib
import pkgutil

from api.console.page import PAGES

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["PAGES"]
