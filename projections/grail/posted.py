"""Sheets as players post them."""

from projections.engine.posted import SheetReader


class WarSheetReader(SheetReader):
    pass
