"""Lists. Positions count from 0, or from the end where negative.

Operators that make lists are lenient, so that one program serves short lists too: a missing item
is left out, and an edit whose position or value is missing changes nothing.
"""

import itertools
from collections.abc import Callable
from typing import Any

from synth.operators import list_witnesses as witness
from synth.operators.declaration import Items, Number, operator
from synth.operators.roles import Role

LONGEST_LIST = 10_000  # that an operator may build out of less
LARGEST_PRODUCT = 10**1000


def has_position(items: Items, place: int | None) -> bool:
    return place is not None and -len(items) <= place < len(items)


def checked_length(size: int) -> int:
    if size > LONGEST_LIST:
        raise OverflowError("the list would be too long")
    return size


def checked_product(left: Number, right: Number) -> Number:
    if not -LARGEST_PRODUCT <= left <= LARGEST_PRODUCT >= right >= -LARGEST_PRODUCT:
        raise OverflowError("the product is too large")
    return left * right


# Building


@operator()
def empty_list() -> Items:
    """The list with no items."""
    return ()


@operator(role=Role.SINGLETON, witnesses=(witness.only_item,), strict=False)
def singleton(item: Any) -> Items:
    """A list of one item, or of none if it is missing."""
    return () if item is None else (item,)


@operator(role=Role.PREPEND, strict=False)
def prepend(item: Any, items: Items) -> Items:
    """The item, unless it is missing, and then the list."""
    return singleton(item) + items


@operator(role=Role.CONCATENATION)
def concat_lists(left: Items, right: Items) -> Items:
    """One list after the other."""
    return left + right


@operator(role=Role.REARRANGEMENT)
def interleave(left: Items, right: Items) -> Items:
    """An item of each list in turn, then the rest of the longer."""
    pairs = itertools.zip_longest(left, right)
    return tuple(item for pair in pairs for item in pair if item is not None)


@operator(witnesses=(None, witness.repetitions), strict=False)
def repeat_list(items: Items, times: int | None) -> Items:
    """The whole list, this many times."""
    checked_length(len(items) * (times or 0))
    return items * (times or 0)


@operator(witnesses=(witness.first_of_range, witness.last_of_range), strict=False)
def list_range(first: int | None, last: int | None) -> Items:
    """The integers from the first up to and including the last."""
    if first is None or last is None:
        return ()
    checked_length(last - first)
    return tuple(range(first, last + 1))


@operator()
def digit_list(number: int) -> Items:
    """The decimal digits of an integer."""
    return tuple(map(int, f"{abs(number):d}"))


@operator()
def flatten(lists: Items) -> Items:
    """The items of a list of lists."""
    return tuple(item for part in lists for item in (part if type(part) is tuple else (part,)))


# Parts


@operator(witnesses=(None, witness.place_of_item))
def index(items: Items, place: int) -> Any:
    """The item at a position; missing if there is none."""
    return items[place] if -len(items) <= place < len(items) else None


@operator(
    role=Role.SELECTION, witnesses=(None, witness.end_count(front=True, keeps=True)), strict=False
)
def take(items: Items, count: int | None) -> Items:
    """The first so many items."""
    return items[: max(count or 0, 0)]


@operator(
    role=Role.SELECTION, witnesses=(None, witness.end_count(front=False, keeps=False)), strict=False
)
def drop(items: Items, count: int | None) -> Items:
    """All but the first so many items."""
    return items[max(count or 0, 0) :]


@operator(
    role=Role.SELECTION, witnesses=(None, witness.end_count(front=False, keeps=True)), strict=False
)
def take_last(items: Items, count: int | None) -> Items:
    """The last so many items."""
    return items[max(len(items) - (count or 0), 0) :]


@operator(
    role=Role.SELECTION, witnesses=(None, witness.end_count(front=True, keeps=False)), strict=False
)
def drop_last(items: Items, count: int | None) -> Items:
    """All but the last so many items."""
    return items[: max(len(items) - (count or 0), 0)]


@operator(
    role=Role.SELECTION, witnesses=(None, witness.sublist_start, witness.sublist_end), strict=False
)
def sublist(items: Items, start: int | None, end: int | None) -> Items:
    """The items from one position up to, but not including, another."""
    return items[:0] if start is None or end is None else items[start:end]


@operator(role=Role.SELECTION, witnesses=(None, witness.stride))
def every_nth(items: Items, step: int) -> Items | None:
    """The first item, and each one that is a multiple of so many positions after it."""
    return items[::step] if step > 0 else None


# Edits


@operator(witnesses=(None, witness.inserted_place, witness.inserted_item), strict=False)
def insert_at(items: Items, place: int | None, item: Any) -> Items:
    """Put an item before a position, or at the end if that is the list's length."""
    if place is None or item is None or abs(place) > len(items):
        return items
    return (*items[:place], item, *items[place:])


@operator(
    role=Role.EDIT, witnesses=(None, witness.replaced_place, witness.replaced_item), strict=False
)
def replace_at(items: Items, place: int, item: Any) -> Items:
    """Change the item at a position."""
    if item is None or not has_position(items, place):
        return items
    return (*items[:place], item, *items[place:][1:])


@operator(role=Role.SELECTION, witnesses=(None, witness.removed_place), strict=False)
def remove_at(items: Items, place: int) -> Items:
    """Leave out the item at a position."""
    return items[:place] + items[place:][1:] if has_position(items, place) else items


@operator(role=Role.SELECTION, witnesses=(None, witness.removed_item(every=True)), strict=False)
def remove_all(items: Items, unwanted: Any) -> Items:
    """Leave out every item equal to a value."""
    return tuple([item for item in items if item != unwanted])


@operator(role=Role.SELECTION, witnesses=(None, witness.removed_item(every=False)), strict=False)
def remove_first(items: Items, unwanted: Any) -> Items:
    """Leave out the first item equal to a value."""
    return remove_at(items, items.index(unwanted)) if unwanted in items else items


@operator(
    role=(Role.SELECTION, Role.EDIT),
    witnesses=(None, witness.swapped_place, witness.swapped_place),
    strict=False,
)
def swap(items: Items, one: int, other: int) -> Items:
    """Exchange the items at two positions."""
    if not (has_position(items, one) and has_position(items, other)):
        return items
    swapped = list(items)
    swapped[one], swapped[other] = items[other], items[one]
    return tuple(swapped)


# Order


@operator(inverse=lambda _, result: result[::-1])
def reverse_list(items: Items) -> Items:
    """The items from last to first."""
    return items[::-1]


@operator(role=Role.SELECTION, witnesses=(None, witness.rotation), strict=False)
def rotate(items: Items, steps: int | None) -> Items:
    """Move the first item to the end, this many times; backwards if negative."""
    cut = (steps or 0) % (len(items) or 1)
    return items[cut:] + items[:cut]


@operator(role=Role.SORT)
def sort(items: Items) -> Items:
    """The items from smallest to largest."""
    return tuple(sorted(items))


@operator(role=Role.SORT)
def sort_descending(items: Items) -> Items:
    """The items from largest to smallest."""
    return tuple(sorted(items, reverse=True))


@operator(role=Role.SELECTION)
def unique(items: Items) -> Items:
    """The first of each group of equal items."""
    return tuple(dict.fromkeys(items))


@operator(role=Role.SELECTION)
def collapse_runs(items: Items) -> Items:
    """One item for each run of equal neighbours."""
    return tuple(item for item, _ in itertools.groupby(items))


# With a function of `item` and `position`


@operator(role=Role.ITEMWISE, item_witnesses=(witness.mapped,))
def map_(items: Items, function: Callable[..., Any]) -> Items:
    """The function's value for each item."""
    return tuple(map(function, items, range(len(items))))


@operator(
    role=Role.ITEMWISE,
    item_witnesses=(witness.equal_pieces, witness.pieces_from_items, witness.pieces_up_to_items),
)
def flat_map(items: Items, function: Callable[..., Any]) -> Items:
    """The function's lists for each item, one after the other."""
    joined: list[Any] = []
    for place, item in enumerate(items):
        joined += function(item, place)
        checked_length(len(joined))
    return tuple(joined)


@operator(
    role=(Role.ITEMWISE, Role.SELECTION), item_witnesses=(witness.surely_kept, witness.kept_first)
)
def filter_(items: Items, test: Callable[..., Any]) -> Items:
    """The items that pass the test."""
    return tuple(itertools.compress(items, map(test, items, range(len(items)))))


@operator(role=Role.ITEMWISE, item_witnesses=(witness.listed,))
def positions_where(items: Items, test: Callable[..., Any]) -> Items:
    """The positions of the items that pass the test."""
    return tuple([place for place, item in enumerate(items) if test(item, place)])


@operator(role=(Role.ITEMWISE, Role.SELECTION), item_witnesses=(witness.taken,))
def take_while(items: Items, test: Callable[..., Any]) -> Items:
    """The items before the first that fails the test."""
    return items[: next((i for i, item in enumerate(items) if not test(item, i)), None)]


@operator(role=(Role.ITEMWISE, Role.SELECTION), item_witnesses=(witness.dropped,))
def drop_while(items: Items, test: Callable[..., Any]) -> Items:
    """The items from the first that fails the test."""
    return items[len(take_while(items, test)) :]


@operator(role=(Role.ITEMWISE, Role.SELECTION))
def sort_by(items: Items, key: Callable[..., Any]) -> Items:
    """The items by rising key; those with equal keys keep their order."""
    return tuple(items[i] for i in sorted(range(len(items)), key=lambda i: key(items[i], i)))


@operator(role=Role.QUANTIFIER)
def any_item(items: Items, test: Callable[..., Any]) -> bool:
    """Whether some item passes the test."""
    return any(map(test, items, range(len(items))))


@operator(role=Role.QUANTIFIER)
def every_item(items: Items, test: Callable[..., Any]) -> bool:
    """Whether every item passes the test."""
    return all(map(test, items, range(len(items))))


# Scans


@operator(role=Role.SUMMARY)
def differences(numbers: Items) -> Items:
    """Each item after the first, less the one before it."""
    return tuple(after - before for before, after in itertools.pairwise(numbers))


@operator(inverse=lambda _, totals: totals[:1] + differences(totals))
def running_sum(numbers: Items) -> Items:
    """The sum of the items so far, at each position."""
    return tuple(itertools.accumulate(numbers, initial=0))[1:]


@operator()
def running_product(numbers: Items) -> Items:
    """The product of the items so far, at each position."""
    return tuple(itertools.accumulate((1, *numbers), checked_product))[1:]


@operator(role=Role.SUMMARY)
def running_max(items: Items) -> Items:
    """The largest item so far, at each position."""
    return tuple(itertools.accumulate(items, max))


@operator()
def running_min(items: Items) -> Items:
    """The smallest item so far, at each position."""
    return tuple(itertools.accumulate(items, min))


# Summaries and tests


@operator(role=Role.SUMMARY)
def length(items: Any) -> int:
    """The number of items in a list, or of characters in a text."""
    return len(items)


@operator(role=Role.SUMMARY)
def list_sum(numbers: Items) -> Number:
    """The sum of the items; 0 for none."""
    total: Number = sum(numbers)
    return total


@operator(role=Role.SUMMARY)
def list_product(numbers: Items) -> Number:
    """The product of the items; 1 for none."""
    product: Number = running_product((1, *numbers))[-1]
    return product


@operator(role=Role.SUMMARY)
def largest(items: Items) -> Any:
    """The largest item; missing for none."""
    return max(items) if items else None


@operator(role=Role.SUMMARY)
def smallest(items: Items) -> Any:
    """The smallest item; missing for none."""
    return min(items) if items else None


@operator()
def count_of(items: Items, wanted: Any) -> int:
    """How many items equal a value."""
    return items.count(wanted)


@operator()
def position_of(items: Items, wanted: Any) -> int | None:
    """The first position of a value; missing if it has none."""
    return items.index(wanted) if wanted in items else None


@operator(role=Role.RELATION, strict=False)
def has_item(items: Items, wanted: Any) -> bool:
    """Whether some item equals a value."""
    return wanted is not None and wanted in items


@operator(strict=False)
def is_even(number: int | None) -> bool:
    """Whether an integer is even."""
    return type(number) is int and number % 2 == 0


@operator(strict=False)
def is_odd(number: int | None) -> bool:
    """Whether an integer is odd."""
    return type(number) is int and number % 2 == 1


@operator(strict=False)
def is_multiple(number: int | None, factor: int | None) -> bool:
    """Whether one integer is a multiple of another, which is not 0."""
    return type(number) is int and type(factor) is int and factor != 0 and number % factor == 0


@operator()
def ones_digit(number: int) -> int:
    """The last decimal digit of an integer."""
    return abs(number) % 10


@operator()
def tens_digit(number: int) -> int:
    """The decimal digit before the last; 0 if there is none."""
    return abs(number) // 10 % 10
