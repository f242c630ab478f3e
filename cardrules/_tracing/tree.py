"""A pure rule's reads as a decision tree, whose leaves are its answers.

A tree is a dict that holds its root under some key, so that it can be empty, or have several roots.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from .proxies import Read, getter

UNKNOWN: Any = object()
"""Stands where the rule has not been asked yet."""

Tree = dict[Hashable, Any]


class Branch:
    """A point at which a rule makes a read. Each value leads to a further branch, or to an answer.

    A read that is a plain tuple has the fields of a `Read`. Any other is the caller's own, such as
    a call of a hook, and has no `fact`.
    """

    __slots__ = ("argument", "fact", "fetch", "next", "place", "read")
    argument: int
    place: int | None

    def __init__(self, read: Any) -> None:
        self.read = read
        self.next: Tree = {}
        self.fact: Any = None
        if type(read) is tuple:
            self.argument, self.fact, self.place = read
            if isinstance(self.fact, str):
                self.fetch = getter(Read(*read))


def add_answer(
    tree: Tree, root: Hashable, reads: Iterable[tuple[Any, Hashable]], answer: object
) -> bool:
    """Add the answer that some reads, each with its value, led to.

    Returns False if the same values once led to another read, which shows that the rule is not
    pure.
    """
    key = root
    for read, value in reads:
        if key not in tree:
            tree[key] = Branch(read)
        branch = tree[key]
        if type(branch) is not Branch or branch.read != read:
            return False
        tree = branch.next
        key = value
    tree.setdefault(key, answer)
    return True


def answer_in(tree: Tree, arguments: Sequence[Any], root: Hashable = None) -> Any:
    """The answer for one case, or `UNKNOWN`."""
    node = tree.get(root, UNKNOWN)
    while type(node) is Branch:
        found = arguments[node.argument]
        if node.fact:
            found = node.fetch(found)
        node = node.next.get(found, UNKNOWN)
    return node
