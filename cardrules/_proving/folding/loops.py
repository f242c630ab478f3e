"""Folding a `for` statement over a hand.

The loop's body has been made a function of one item, and shares the loop's variables through its
closure. Those that have a value when the loop begins are *carried* from item to item, and their
values are the fold's state. To tabulate, the variables are set to a state, the body is run on an
item, and they are read back. Any other variable is left unset each time, so a body that needs its
last value fails, and the loop is then run card by card.
"""

import functools
from collections.abc import Callable, Hashable
from types import CellType, FunctionType
from typing import Any

from .plain import Exact, NoFoldError
from .rewriting import RETURN
from .streams import Fold
from .views import Generated, View

Exit = tuple[str, Any] | None
"""How a body left its loop, if it did: `BREAK` or `RETURN`, and the value returned."""
Names = tuple[str, ...]

_UNSET = CellType()


def fold_loop(
    source: View,
    body: FunctionType,
    names: tuple[Names, Names, Names],
    memo_key: Callable[[], Hashable],
) -> Exit:
    """Do what a loop would do, by reading one fold.

    `names` are all the variables that the loop assigns, its targets, and those that are read after
    it. `memo_key` gives a key for all that the body can see, or None.
    """
    variables, targets, outlasting = names
    cells = dict(zip(body.__code__.co_freevars, body.__closure__ or (), strict=True))
    before = {name: cells[name].cell_contents for name in variables if _is_set(cells[name])}
    carried = [name for name in before if name not in targets]
    # A generator may read a variable that the body changes between its items.
    takes_turns = isinstance(source, Generated) and source.runs_rules_code
    if takes_turns or not set(outlasting) <= set(carried):
        raise NoFoldError
    stream = source.stream()
    reader = source.reader

    def set_variables(values: dict[str, Any]) -> None:
        for name in variables:
            cells[name].cell_contents = values.get(name)
            if name not in values:
                del cells[name].cell_contents

    def step(state: Exact, item: Any) -> Exact:
        exit_, values = state.value
        if exit_:
            return state
        reader.effort.spend(8)
        set_variables(dict(zip(carried, values, strict=True)))
        exit_ = body(item)
        return Exact((exit_, tuple([cells[name].cell_contents for name in carried])))

    def answer(state: Exact) -> tuple[Exit, tuple[Any, ...]]:
        exit_, values = state.value
        if exit_ and exit_[0] == RETURN:
            return exit_, ()
        return exit_, tuple([values[carried.index(name)] for name in outlasting])

    start = Exact((None, tuple([before[name] for name in carried])))
    tabulate: Callable[[], Fold] = functools.partial(
        reader.tabulate, lambda: stream.fold(start, step, answer)
    )
    try:
        set_variables({})
        key = memo_key()
        fold = tabulate() if key is None else stream.once((key, start, *carried), tabulate)
    finally:
        set_variables(before)
    found: tuple[Exit, tuple[Any, ...]] = reader.read(fold)
    exit_, values = found
    set_variables(dict(zip(outlasting, values, strict=False)))
    source.use_up()
    return exit_


def _is_set(cell: CellType) -> bool:
    return cell != _UNSET  # An empty cell equals only another that is empty.
