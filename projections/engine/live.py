"""What a game offers to let players make their own moves."""


class LivePlay:
    pass
