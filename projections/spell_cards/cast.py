"""Changes to who is in the story."""

from projections.spell_cards.state import StoryMechanic

mechanic = StoryMechanic()
