"""What the operator chooses."""

from msgspec import Struct
from platformdirs import user_data_path


def default_database() -> str:
    return str(user_data_path("grail-ledger", appauthor=False) / "grail.db")


class Settings(Struct, frozen=True, kw_only=True):
    database: str
    create_database: bool = True
    admin_token: str | None = None
    public_url: str | None = None
    allow_private_webhooks: bool = False
    rate_limit: float = 0
    heartbeat_seconds: float = 15
    cached_campaigns: int = 1_000
    backups: int = 7  # daily ones to keep beside a SQLite database
    own_bot_token: str | None = None  # the operator's rights, for a bot that starts with the server
