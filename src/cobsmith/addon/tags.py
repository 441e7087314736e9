"""An item's named values: a PRAY block's tags, or a COB's fields presented the same way."""

import re
from abc import abstractmethod
from bisect import insort
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import NamedTuple, TypeVar

from cobsmith import codepage
from cobsmith.diagnostics import did_you_mean
from cobsmith.errors import FormatError
from cobsmith.formats.fields import RawDate
from cobsmith.formats.tags import TagLists, engine_order

Value = int | str
_V = TypeVar("_V", int, str)


class Tags(MutableMapping[str, Value]):
    """Values by name, as the game sees them. Setting a value changes nothing else."""

    def text(self, name: str) -> str | None:
        """The string of this name. To the game, a number in its place is no value at all."""
        value = self.get(name)
        return value if isinstance(value, str) else None

    def number(self, name: str) -> int | None:
        value = self.get(name)
        return value if isinstance(value, int) else None

    @abstractmethod
    def entries(self) -> list[tuple[str, Value]]:
        """Every tag as stored, repeats included."""

    def __repr__(self) -> str:
        return repr(dict(self))


class BlockTags(Tags):
    """A name may be stored twice, or as both a number and a string. The last value counts."""

    def __init__(self, lists: TagLists) -> None:
        self.lists = lists
        self.changed = False
        self._numbers, self._texts = dict(lists.integers), dict(lists.strings)
        self._indexes: dict[type, dict[str, int]] = {}
        """For numbers and for strings, where each name is last stored. Made when first needed."""

    def text(self, name: str) -> str | None:
        return self._texts.get(name)

    def number(self, name: str) -> int | None:
        return self._numbers.get(name)

    def entries(self) -> list[tuple[str, Value]]:
        return [*self.lists.integers, *self.lists.strings]

    def __getitem__(self, name: str) -> Value:
        return self._texts[name] if name in self._texts else self._numbers[name]

    def __setitem__(self, name: str, value: Value) -> None:
        codepage.encode(name, f'the tag name "{name}"')
        if isinstance(value, str):
            codepage.encode(value, f'the tag "{name}"')
            self._put(self.lists.strings, self._texts, name, value)
        elif isinstance(value, int):
            self._put(self.lists.integers, self._numbers, name, value)
        else:
            raise TypeError(f"a tag holds an int or a str, not {type(value).__name__}")

    def _put(self, stored: list[tuple[str, _V]], view: dict[str, _V], name: str, value: _V) -> None:
        if view.get(name) == value:
            return
        if name in view:
            if type(value) not in self._indexes:
                self._indexes[type(value)] = {tag[0]: index for index, tag in enumerate(stored)}
            stored[self._indexes[type(value)][name]] = (name, value)
        else:
            self.pop(name, None)  # A value of the other kind.
            insort(stored, (name, value), key=engine_order)
            self._indexes.clear()
        view[name] = value
        self.changed = True

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self.lists.integers[:] = [tag for tag in self.lists.integers if tag[0] != name]
        self.lists.strings[:] = [tag for tag in self.lists.strings if tag[0] != name]
        self._numbers.pop(name, None)
        self._texts.pop(name, None)
        self._indexes.clear()
        self.changed = True

    def __iter__(self) -> Iterator[str]:
        return iter({**self._numbers, **self._texts})

    def __len__(self) -> int:
        return len(self._numbers.keys() | self._texts.keys())


class Field(NamedTuple):
    """An attribute of a record. `record(True)` makes the record if it is missing."""

    record: Callable[[bool], object]
    attribute: str


class FieldTags(Tags):
    """A fixed set of names. Dates read and write as `YYYY-MM-DD`, with all zeros for no date."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self._fields = fields

    def entries(self) -> list[tuple[str, Value]]:
        return list(self.items())

    def __getitem__(self, name: str) -> Value:
        record, attribute = self._fields[name]
        value = getattr(record(False), attribute)
        return value if isinstance(value, int) else str(value or "")

    def __setitem__(self, name: str, value: Value) -> None:
        if name not in self._fields:
            remedy = did_you_mean(name, self) or f"its fields are: {', '.join(self)}"
            raise FormatError(f'this kind of COB has no field "{name}"', remedy=remedy)
        if isinstance(value, int) != isinstance(self[name], int):
            raise FormatError(f"{name} must be {'text' if isinstance(value, int) else 'a number'}")
        if value == self[name]:
            return
        record, attribute = self._fields[name]
        if isinstance(getattr(record(False), attribute), RawDate):
            setattr(record(True), attribute, parse_date(str(value), name))
        else:
            codepage.encode(str(value), name)
            setattr(record(True), attribute, value)

    def __delitem__(self, name: str) -> None:
        raise FormatError(f'the field "{name}" cannot be removed from a COB')

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)


def parse_date(text: str, what: str) -> RawDate:
    """`YYYY-MM-DD` as it stands, real date or not. Blank text or `never` is no date."""
    if text.strip().lower() in ("", "never"):
        return RawDate()
    found = re.fullmatch(r"(-?[0-9]{1,10})-(-?[0-9]{1,10})-(-?[0-9]{1,10})", text.strip())
    if not found:
        raise FormatError(f'{what} is "{text}", not a date', remedy="write it as YYYY-MM-DD")
    return RawDate(*map(int, found.groups()))
