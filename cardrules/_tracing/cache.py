"""A pure rule's answers, remembered by just the facts that it read."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from .proxies import Read, getter, traced

T = TypeVar("T")

UNKNOWN: Any = object()
"""Stands where the rule has not been asked yet."""


class Node:
    """A point at which a rule reads a fact. Each value leads to a further node or to an answer.

    >>> from cardrules import Hand
    >>> Node(Read(0, "total")).fetch(Hand("T 6"))
    16
    """

    __slots__ = ("argument", "fact", "fetch", "next", "read")

    def __init__(self, read: Read) -> None:
        self.read = read
        self.argument = read.argument
        self.fact = read.fact
        self.fetch = getter(read)
        self.next: dict[Hashable, Any] = {}


class DecisionTreeCache(Generic[T]):
    """A pure rule's answers as a decision tree, which starts afresh when it holds `limit`.

    >>> from cardrules import Hand
    >>> cache = DecisionTreeCache(lambda hand: hand.total < 17)
    >>> cache.ask(Hand("T 6")), cache.ask(Hand("9 7")), cache.size
    (True, True, 1)
    """

    def __init__(self, rule: Callable[..., T], limit: int = 10_000) -> None:
        self.rule = rule
        self.limit = limit
        self.root: Any = UNKNOWN
        self.size = 0
        self.by_key: dict[Hashable, T] = {}
        """The answers that `ask_and_index` has filed, each found again in one look-up."""

    def ask(self, *arguments: Any) -> T:
        """The rule's answer, from the tree if it is there."""
        node = self.root
        while type(node) is Node:
            found = arguments[node.argument]
            if node.fact:
                found = node.fetch(found)
            node = node.next.get(found, UNKNOWN)
        return self.learn(arguments) if node is UNKNOWN else node

    def ask_and_index(self, key: Hashable, *arguments: Any) -> T:
        """As `ask`. The answer is filed in `by_key` too, unless it came of reading a card.

        The key must stand for all of the arguments but their single cards.
        """
        reads_a_card = False
        node = self.root
        while type(node) is Node:
            if node.read.place is not None:
                reads_a_card = True
            node = node.next.get(node.fetch(arguments[node.argument]), UNKNOWN)
        if node is UNKNOWN:
            return self.learn(arguments)
        if not reads_a_card:
            if len(self.by_key) >= self.limit:
                self.by_key.clear()
            self.by_key[key] = node
        answer: T = node
        return answer

    def learn(self, arguments: tuple[Any, ...]) -> T:
        """Ask the rule itself, and keep the answer."""
        reads: dict[Any, Hashable] = {}
        answer = self.rule(*traced(arguments, reads.__setitem__))
        if self.size >= self.limit:
            self.root = UNKNOWN
            self.size = 0
        self.size += 1

        above_root = {None: self.root}
        branches: dict[Any, Any] = above_root
        branch: Hashable = None
        for read, value in reads.items():
            node = branches.get(branch, UNKNOWN)
            if node is UNKNOWN:
                node = branches[branch] = Node(Read(*read))
            elif type(node) is not Node or node.read != read:
                return answer  # The rule is not pure, so its answer holds for this case alone.
            branches = node.next
            branch = value
        if branches.get(branch, UNKNOWN) is UNKNOWN:
            branches[branch] = answer
        self.root = above_root[None]
        return answer
