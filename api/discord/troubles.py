"""What can go wrong for someone who uses the bot. Each has words that name the remedy."""

from typing import Any

from domain.wording import Words


class TroubleError(Exception):
    def __init__(self, key: str, /, **params: Any) -> None:
        super().__init__(key)
        self.key, self.params = key, params

    def said(self, words: Words) -> str:
        return words.say(f"discord.trouble.{self.key}", **self.params)


class RefusalError(TroubleError):
    """The ledger's own, under its `code`. Those that a late button meets have words of ours."""

    def said(self, words: Words) -> str:
        own = f"discord.refused.{self.key}"
        return words.say(own) if words.has(own) else str(self.params["detail"])
