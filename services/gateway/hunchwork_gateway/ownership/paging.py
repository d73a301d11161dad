"""Long lists, a page at a time."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from msgspec import Struct

PAGE_SIZE = 50

T = TypeVar("T")
Source = TypeVar("Source")


class Page(Struct, Generic[T]):
    items: list[T]
    total: int
    page: int
    pages: int


def page_of(everything: Sequence[Source], number: int, described: Callable[[Source], T]) -> Page[T]:
    """A number past either end gives the nearest page, since a list may have shrunk since it was shown."""
    pages = max(1, -(-len(everything) // PAGE_SIZE))
    number = min(max(number, 1), pages)
    shown = everything[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
    return Page([described(each) for each in shown], len(everything), number, pages)


def page_number(query: Mapping[str, str]) -> int:
    asked = query.get("page", "")
    return int(asked[:9]) if asked.isdecimal() else 1
