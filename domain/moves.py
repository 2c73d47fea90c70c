"""What a player asks for in a game that is played in the open."""

from domain.values import CharacterId, Value


class Move(Value, frozen=True, tag_field="type"):
    """A character's own choice. It has no field for a die, or for anything that the GM decides."""

    actor: CharacterId

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)
