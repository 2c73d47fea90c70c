"""A campaign's journal: its stored form, its effective history, and adding to it."""
