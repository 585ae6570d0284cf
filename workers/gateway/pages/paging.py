"""Pages of a long list. Each begins at an item and not at a number, so new arrivals shift nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fastapi import Request

SHOWN = 50


@dataclass(frozen=True)
class Page[Item]:
    items: Sequence[Item]
    previous: str | None  # the queries of the pages on either side
    next: str | None


def paged[Item](
    request: Request, found: Sequence[Item], place_of: Callable[[Item], object], forwards: str, backwards: str
) -> Page[Item]:
    """`found` is up to SHOWN + 1 items, going away from the place in the parameter `forwards` or `backwards`."""
    items, has_more, bare = found[:SHOWN], len(found) > SHOWN, request.url.remove_query_params([forwards, backwards])
    has_previous, has_next = forwards in request.query_params, has_more
    if backwards in request.query_params:
        items, has_previous, has_next = items[::-1], has_more, True

    def link(parameter: str, edge: Sequence[Item]) -> str:
        """From a page that has become empty, it leads to the start."""
        return f"?{(bare.include_query_params(**{parameter: place_of(edge[0])}) if edge else bare).query}"

    return Page(
        items, link(backwards, items[:1]) if has_previous else None, link(forwards, items[-1:]) if has_next else None
    )
