"""Discord's error answers."""


class RefusalError(Exception):
    """One that a faultless bot can meet too, such as a missing permission."""

    def __init__(self, status, code, message, **more):
        super().__init__(message)
        self.status, self.body = status, {"code": code, "message": message, **more}


class BreachError(RefusalError):
    """One that is the bot's own fault."""


def require(holds, rule):
    if not holds:
        raise BreachError(400, 50035, f"Invalid Form Body: {rule}")
