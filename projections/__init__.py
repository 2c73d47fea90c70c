"""The fold that derives balances from actions, and what each viewer may see of it."""

from projections.engine.book import Posting

__all__ = ["Posting"]
