"""A pure rule's answers, remembered by just the facts that it read."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

from .._hand_facts import FACTS
from .proxies import traced
from .tree import UNKNOWN, Branch, Tree, add_answer, answer_in

T = TypeVar("T")

_WHOLE_ARGUMENT = ""
"""The `fact` of a read of an argument that holds no cards."""


class DecisionTreeCache(Generic[T]):
    """A pure rule's answers as a decision tree, which starts afresh when it holds `limit`.

    `key_facts` are the facts of a hand that the keys of `ask_and_index` stand for.
    """

    def __init__(
        self, rule: Callable[..., T], limit: int = 10_000, key_facts: Iterable[str] = FACTS
    ) -> None:
        self.rule = rule
        self.limit = limit
        self._in_keys = frozenset([*key_facts, _WHOLE_ARGUMENT])
        self._tree: Tree = {}
        self.size = 0
        self.has_read_a_card = False
        """Whether any answer so far has rested on more than the facts of a hand."""
        self.by_key: dict[Hashable, T] = {}
        """The answers that `ask_and_index` has filed, each found again in one look-up."""

    def ask(self, *arguments: Any) -> T:
        """The rule's answer, from the tree if it is there."""
        answer: T = answer_in(self._tree, arguments)
        return self.learn(arguments) if answer is UNKNOWN else answer

    def ask_and_index(self, key: Hashable, *arguments: Any) -> T:
        """As `ask`. The answer is filed in `by_key` too, unless it rests on more than the key.

        The key must stand for the `key_facts` of each hand, and each argument that holds no cards.
        """
        key_decides = True
        node = self._tree.get(None, UNKNOWN)
        while type(node) is Branch:
            if node.place is not None or node.fact not in self._in_keys:
                key_decides = False
            node = node.next.get(node.fetch(arguments[node.argument]), UNKNOWN)
        if node is UNKNOWN:
            return self.learn(arguments)
        if key_decides:
            if len(self.by_key) >= self.limit:
                self.by_key.clear()
            self.by_key[key] = node
        answer: T = node
        return answer

    def learn(self, arguments: tuple[Any, ...]) -> T:
        """Ask the rule itself, and keep the answer."""
        reads: dict[Any, Hashable] = {}
        answer = self.rule(*traced(arguments, reads.__setitem__))
        if not self.has_read_a_card:
            self.has_read_a_card = any(place is not None for _, _, place in reads)
        if self.size >= self.limit:
            self._tree = {}
            self.size = 0
        self.size += 1
        # If the rule is not pure, this adds nothing, so its answer holds for this case alone.
        add_answer(self._tree, None, reads.items(), answer)
        return answer
