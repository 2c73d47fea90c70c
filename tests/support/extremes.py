"""Seeded values for any type, drawn mostly from the edges of its limits."""

from msgspec import inspect as shapes

from domain.input.reading import shape_of, unwrap
from domain.wording import spellings

LETTERS = ("a", "한", "😀", "\ufdfa", "{x}", "e\u0301", "<", "%s", ".", '"\\')
RANKS = ("E", "C", "A+++", "EX", "ａ＋")
TIMES = ("1971-01-01T00:00Z", "9998-12-31T23:59+23:59", "2030-01-01T00:00-23:59:59")


class Extremes:
    """`ids` has the ids to use for each role."""

    def __init__(self, pick, ids=None):
        self.pick, self.ids = pick, ids or {}

    def of(self, annotated, depth=0):
        shape, marks = unwrap(annotated)
        pick = self.pick
        match shape:
            case shapes.UnionType():
                members = [m for m in shape.types if not isinstance(m, shapes.NoneType)]
                return self.of(pick.choice(members), depth)
            case shapes.IntType():
                low, high = shape.ge or 0, shape.le or 2**62
                return pick.choice((low, high, high, min(high, max(low, pick.randint(0, 9)))))
            case shapes.BoolType():
                return pick.random() < 0.5
            case shapes.LiteralType():
                return pick.choice(shape.values)
            case shapes.DateTimeType():
                return pick.choice(TIMES)
            case shapes.StrType():
                return self.text(shape, marks)
            case shapes.VarTupleType():
                return [self.of(shape.item_type, depth + 1) for _ in self.some(shape, depth)]
            case shapes.DictType():
                keys = (self.of(shape.key_type) for _ in self.some(shape, depth))
                return {key: self.of(shape.value_type, depth + 1) for key in keys}
            case shapes.StructType():
                fields = (f for f in shape.fields if f.required or pick.random() < 0.15)
                tag = {shape.tag_field: shape.tag} if shape.tag else {}
                return tag | {f.encode_name: self.of(f.type, depth + 1) for f in fields}
        return pick.choice((None, 2**70, 0.5, "x", [[{"a": None}]]))

    def some(self, shape, depth):
        longest = shape.max_length if shape.max_length and not depth else 2
        return range(max(shape.min_length or 0, self.pick.choice((0, 1, 1, 1, 2, 2, longest))))

    def text(self, shape, marks):
        known = self.ids.get(marks.get("role")) or list(spellings(marks.get("vocabulary", "")))
        if "parse" in marks:
            return self.pick.choice(RANKS)
        if known and self.pick.random() < 0.9:
            return self.pick.choice(known)
        length = self.pick.choice((1, 5, shape.max_length or 50))
        return (self.pick.choice(LETTERS) * length)[:length]

    def field(self, kind, *without):
        """One field of a Struct, as a patch."""
        field = self.pick.choice([f for f in shape_of(kind).fields if f.encode_name not in without])
        return {field.encode_name: self.of(field.type)}

    def overlay(self, shape, held):
        """Changes one value somewhere in a rule set, or adds or removes an entry."""
        shape = unwrap(shape)[0]
        if isinstance(shape, shapes.UnionType):
            return self.overlay(shape.types[0], held)
        if isinstance(shape, shapes.DictType) and held:
            if self.pick.random() < 0.3:
                return {self.of(shape.key_type): self.of(shape.value_type, 1)}
            key = self.pick.choice(list(held))
            return {key: self.overlay(shape.value_type, held[key])}
        if isinstance(shape, shapes.StructType) and held:
            fixed = ("name", "game", "edition", "basis")
            field = self.pick.choice([f for f in shape.fields if f.name not in fixed])
            return {field.name: self.overlay(field.type, held.get(field.name))}
        return None if self.pick.random() < 0.05 else self.of(shape, 1)
