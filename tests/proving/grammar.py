"""Random rules, as source. Most can be folded, and some hold a trap for a careless prover."""

from hypothesis import strategies as st


def one_of(*templates, **parts):
    """Any template, with each `{part}` in it drawn from a strategy. A part is drawn just once."""

    def filled(template):
        used = {name: part for name, part in parts.items() if f"<{name}>" in template}
        return st.fixed_dictionaries(used).map(lambda drawn: _fill(template, drawn))

    return st.sampled_from(templates).flatmap(filled)


def _fill(template, drawn):
    for name, text in drawn.items():
        template = template.replace(f"<{name}>", text)
    return template


def rules(with_suits):
    """The source of `rule(hand, upcards)`."""

    def either(plain, suited):
        return [*plain, *suited] if with_suits else plain

    number = st.sampled_from("0123")
    fact = one_of(
        *either(["c.rank", "c.value"], ["c.suit", "c.color", "str(c)", "(c.rank, c.color)"])
    )
    test = one_of(
        *either(
            ["c.rank == '7'", "c.value > 1", "c.rank in 'KQ'", "c.rank == hand[0].rank"],
            ["c.suit == 'H'", "c.color == 'red'", "c.suit == upcards[0].suit", "c == hand[-1]"],
        ),
        *either(["c.value == upcards[0].value"], ["c.suit == hand[1].suit", "c is hand[0]"]),
    )
    item = one_of(
        "<fact>", "<test>", "(<test>) or 1", "1 // (c.value - 7)", "helper(c)", fact=fact, test=test
    )
    cards = one_of(
        *["hand", "hand.cards", "hand[1:]", "hand[:2]", "hand[:-1]", "hand[-2:]", "hand[::2]"],
        *["[*hand]", "reversed(hand)", "[c for c in hand if <test>]", "[*hand, *upcards]"],
        *["filter(lambda c: <test>, hand)", "sorted(hand, key=lambda c: <fact>)"],
        *either(["sorted(hand, key=lambda c: c.value, reverse=True)"], ["sorted(hand)"]),
        fact=fact,
        test=test,
    )
    items = one_of(
        "[<item> for c in <cards>]",
        "(<item> for c in <cards>)",
        "[<item> for c in <cards> if <test>]",
        "map(lambda c: <item>, <cards>)",
        "[<item> for i, c in enumerate(<cards>) if i % 2]",
        "[c.rank == d.rank for c, d in zip(hand, hand[1:])]",
        "[(<fact>, d.value) for c, d in itertools.pairwise(<cards>)]",
        "{<item> for c in <cards>}",
        "Counter(<item> for c in <cards>)",
        "Counter(<item> for c in <cards>).values()",
        "sorted(<item> for c in <cards>)",
        "''.join(c.rank for c in <cards>)",
        *either(["hand.ranks"], ["hand.suits", "hand.colors"]),
        item=item,
        cards=cards,
        test=test,
        fact=fact,
    )
    constant = one_of("'7'", "7", "1", "True", "'H'", "'red'", "'AS'", "'77'")
    question = one_of(
        *["sum(xs)", "any(xs)", "all(xs)", "len(xs)", "bool(xs)", "min(xs)", "max(xs, default=0)"],
        *["len(set(xs))", "sorted(xs)", "sorted(xs, reverse=True)[:2]", "list(xs)[<n>]", "xs[-1]"],
        *["<k> in xs", "list(xs).count(<k>)", "xs == [<k>, <l>]", "tuple(xs) != (<k>, <l>, <k>)"],
        *["sorted(xs) == [<k>, <l>]", "set(xs) == {<k>}", "set(xs) >= {<k>, <l>}", "xs[<k>]"],
        *["{<k>, <l>} > set(xs)", "len(set(xs) & {<k>, <l>})", "len(set(xs) - {<k>})"],
        *["set(xs).issubset([<k>, <l>])", "max(Counter(xs).values())", "Counter(xs).get(<k>)"],
        *["Counter(xs).most_common(1)", "next(iter(xs), None)", "next(x for x in xs)", "list(xs)"],
        *["{(<k>, <l>): 5}.get(tuple(xs))", "tuple(xs) in [(<k>, <l>), (<k>,)]", "xs == ys"],
        *["xs == sorted(xs)", "sorted(xs, reverse=True) == xs"],
        *["[x for x in xs if x == <k>]", "sorted(x for x, n in Counter(xs).items() if n > 1)"],
        *["functools.reduce(lambda a, x: a + (x == <k>), xs, 0)", "set(xs).isdisjoint(ys)"],
        *["max(hand, key=lambda c: <fact>).rank", "hand.count(rank=7)", "'K' in hand"],
        *either(["hand.same_rank"], ["hand.count(rank='7', color='red')", "'7H' in hand"]),
        n=number,
        k=constant,
        l=constant,
        fact=fact,
    )
    statement = one_of(
        "pass",
        "pass",
        "if hand.total > 17: return len(hand)",
        "any(xs)",
        "ys = xs",
        "ys = xs = list(xs); change(ys)",
        "xs = list(xs); xs.sort(key=str)",
        "xs = list(xs); ys = xs; xs += [7]",
        "first, *xs = xs",
        "xs = []\nfor c in <cards>:\n    if <test>:\n        xs.append(<item>)",
        "xs = set()\nfor c in <cards>:\n    xs.add(<item>)",
        "xs = []\nfor c in <cards>:\n    xs.append(<item>)\nn = c.value",
        "xs = defaultdict(int)\nfor c in <cards>:\n    xs[<fact>] += 1",
        "seen = set()\nxs = [<fact> in seen or seen.add(<fact>) for c in <cards>]",
        "it = iter(range(9))\nxs = [next(it) for c in <cards> if <test>]",
        "xs = (c.value > n for c in <cards>)\nn = 7",
        "for c in <cards>:\n    if <test>:\n        n += 1",
        "for c in <cards>:\n    n = n + 1 if <test> else 0\n    if n == 2:\n        return 'run'",
        "for c in <cards>:\n    if <test>:\n        break\n    n += c.value\nelse:\n    n = -n",
        "for c in <cards>:\n    if <test>:\n        continue\n    n = <item>",
        "for c in <cards>:\n    if <test>:\n        break\nn = c.rank",
        "for x in xs:\n    n = x",
        "for x in (c.value for c in hand if c.value > n):\n    n = x",
        "def over():\n    return n > 7\nfor c in <cards>:\n    if not over():\n        n += 4",
        "def add(c):\n    nonlocal n\n    n += c.value\nxs = [add(c) for c in <cards>]",
        "for r in 'A7':\n    for c in <cards>:\n        n += c.rank == r",
        "match xs:\n    case ['7', _] | [7, 7, 7]:\n        return 'matched'",
        "match xs:\n    case [first, *_]:\n        n = first",
        cards=cards,
        test=test,
        item=item,
        fact=fact,
    )
    return one_of(
        "def helper(c):\n    return c.value if c.rank != 'A' else None\n"
        "def change(items):\n    del items[:1]\n"
        "def rule(hand, upcards):\n"
        "    n = 0\n    xs = <xs>\n    ys = [c.rank for c in hand]\n    <statement>\n"
        "    return n, <question>\n",
        xs=items,
        statement=statement.map(lambda lines: lines.replace("\n", "\n    ")),
        question=question.map("repr({})".format) | question.map("({}) == 1".format),
    )
