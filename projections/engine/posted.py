"""What a game offers to read a sheet as players post it."""


class SheetReader:
    pass
