"""Bearer tokens, and who stands behind one."""

import secrets
from hashlib import sha256
from typing import Literal

from msgspec import Struct

from api.service.errors import ForbiddenError

Role = Literal["operator", "gm", "relay", "bot", "player", "public"]


class Caller(Struct, frozen=True):
    role: Role
    name: str
    campaign: str | None = None
    id: str | None = None
    digest: str | None = None  # of its token, which may be revoked while it waits
    via: str | None = None  # the name of the bot that acts as this player

    @property
    def signature(self) -> str:
        """What goes into `by`."""
        return f"{self.name} ({self.via})" if self.via else self.name

    @property
    def is_gm(self) -> bool:
        """The operator could issue itself a GM's token anyway, so it needs none."""
        return self.role in ("operator", "gm")

    @property
    def is_bot(self) -> bool:
        """By itself, or as one of its players."""
        return self.role == "bot" or self.via is not None

    def as_operator(self) -> "Operator":
        if self.role != "operator":
            raise ForbiddenError.of("not_operator")
        return OPERATOR


class Operator(Caller, frozen=True):
    """What only the operator may do asks for this type."""


OPERATOR = Operator("operator", "operator")
OWN_BOT = Operator("operator", "Discord")
PUBLIC = Caller("public", "public")


def new_id() -> str:
    return secrets.token_hex(8)


def new_token(campaign: str = "operator", secret: bytes | None = None) -> str:
    """A token names its campaign, so that finding its owner takes one stream, not all."""
    return f"grail_{campaign}_{(secret or secrets.token_bytes())[:24].hex()}"


def campaign_of(token: str) -> str | None:
    parts = token.split("_")
    return parts[1] if len(parts) == 3 else None


def token_hash(token: str) -> str:
    """Tokens are long and random, so a plain hash is enough to keep them."""
    return sha256(token.encode(errors="replace")).hexdigest()
