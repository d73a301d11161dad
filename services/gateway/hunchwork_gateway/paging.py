"""Long lists, a page at a time."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from msgspec import Struct

PAGE_SIZE = 50

T = TypeVar("T")
Described = TypeVar("Described")


class Page(Struct, Generic[T]):
    items: list[T]
    total: int
    page: int
    pages: int

    def map(self, describe: Callable[[T], Described]) -> "Page[Described]":
        return Page([describe(each) for each in self.items], self.total, self.page, self.pages)

    @property
    def first(self) -> int:
        """The place of its first item in the whole list."""
        return (self.page - 1) * PAGE_SIZE + 1


def page_of(everything: Sequence[T], number: int) -> Page[T]:
    """A number past either end gives the nearest page, since a list may have shrunk since it was shown."""
    pages = max(1, -(-len(everything) // PAGE_SIZE))
    number = min(max(number, 1), pages)
    shown = everything[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
    return Page(list(shown), len(everything), number, pages)


def page_from_end(everything: Sequence[T], number: int) -> Page[T]:
    """The last one first, with no copy of the whole."""
    return page_of(range(len(everything))[::-1], number).map(everything.__getitem__)


def page_number(query: Mapping[str, str]) -> int:
    asked = query.get("page", "")
    return int(asked[:9]) if asked.isdecimal() else 1
