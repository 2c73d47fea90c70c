"""Typed answers: the GM's, and what any other viewer may see."""
