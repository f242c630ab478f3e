"""How plugins stack, and the mistakes in them that are refused."""

import pickle
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from cardrules import (
    Action,
    CardRulesError,
    Hand,
    InputError,
    Insurance,
    Outcome,
    PluginError,
    SplitAces,
    Tier,
    Variant,
    errors,
    hookimpl,
    house_rule,
    load,
    load_plugin,
    parse_cards,
)
from cardrules._hooks import HOOKS
from tests.core.support import play, refused, rule, ruled, state, table

BLACKJACK = load("blackjack")
TIE = ("T T 9 9", "stand")


class Misspelt:
    @hookimpl
    def resolve_ties(self): ...


class Undecorated:
    def resolve_tie(self): ...


class Sound:
    @hookimpl
    def resolve_tie(self):
        return Outcome.LOSE


class Overriding(Sound):
    def resolve_tie(self): ...


class Defaulted:
    @hookimpl
    def resolve_tie(self, hnad=None): ...


class Starred:
    @hookimpl
    def resolve_tie(self, **hand): ...


class Selfless:
    @hookimpl
    def resolve_tie(hand): ...


class Yielding:
    @hookimpl
    def resolve_tie(self):
        yield


class NotYielding:
    @hookimpl(wrapper=True)
    def resolve_tie(self): ...


class OldWrapper:
    @hookimpl(hookwrapper=True)
    def resolve_tie(self):
        yield


class Awaiting:
    @hookimpl
    async def resolve_tie(self): ...


class Property:
    @property
    def deck_count(self): ...


NEVER_ASKED = "would never be asked. Make it a function with @hookimpl, from cardrules, directly..."
YIELD = "must either yield and have @hookimpl(wrapper=True), or do neither."


@pytest.mark.parametrize(
    ("kind", "hook", "problem"),
    [
        (Misspelt, "resolve_ties", "is not a hook. Did you mean 'resolve_tie'? Choose from: ..."),
        (Undecorated, "resolve_tie", NEVER_ASKED),
        (Overriding, "resolve_tie", NEVER_ASKED),
        (Property, "deck_count", NEVER_ASKED),
        (
            Defaulted,
            "resolve_tie",
            "takes 'hnad=None', ... Did you mean 'hand'? Choose from: dealer, ..., upcards.",
        ),
        (Starred, "resolve_tie", "takes '**hand', which is not a plain argument of resolve_tie..."),
        (Selfless, "resolve_tie", "is a method, so its first argument must be self."),
        (Yielding, "resolve_tie", YIELD),
        (NotYielding, "resolve_tie", YIELD),
        (OldWrapper, "resolve_tie", "is an old-style hookwrapper. Use @hookimpl(wrapper=True)."),
        (Awaiting, "resolve_tie", "is async. Write it with a plain def."),
    ],
)
def test_a_trap_is_refused_when_the_variant_is_built(kind, hook, problem):
    with refused(PluginError, f"{kind.__name__}.{hook} {problem}") as caught:
        BLACKJACK.with_rules(kind())
    assert (caught.value.plugin, caught.value.hook) == (kind.__name__, hook)


def test_a_class_for_an_instance():
    with refused(PluginError, "Sound is a class. Give an instance of it: Sound()."):
        BLACKJACK.with_rules(Sound)


@pytest.mark.parametrize("plugin", [None, [Sound()]])
def test_what_is_not_a_plugin(plugin):
    with refused(PluginError, "... implements no hook. A plugin is an instance with @hookimpl..."):
        BLACKJACK.with_rules(plugin)


def ask(game, hook):
    hand = Hand("T 9")
    given = {"action": Action.HIT, "hand": hand, "dealer": hand, "upcards": (), "hand_count": 1}
    return getattr(game.hooks, hook)(
        **{a: given.get(a, Tier.POINTS) for a in HOOKS[hook].arguments}
    )


@pytest.mark.parametrize(
    ("hook", "answer"),
    [
        *((hook, 1.5) for hook in HOOKS),
        *(("payout", odds) for odds in (-1, True, 10**6 + 1, "3:2")),
        *(("deck_count", count) for count in (0, 101, True)),
        *(("deck", cards) for cards in ([], ["AS"], parse_cards("A") * 105)),
        ("penetration", 2),
        ("insurance", True),
        ("resolve_tie", "win"),
        ("dealer_hits", 1),
        ("tier_name", " "),
        *(("target", target) for target in (11, 32)),
        ("card_value", 0),
        ("hand_total", -1),
        *(("raise_limits", limits) for limits in (1, (1,), (2, 1), (0, 0), (-1, 1), (0.5, 1))),
        ("side_bets", ["pairs"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_answer_of_the_wrong_type(hook, answer):
    advice = f"Answer {HOOKS[hook].accepts.description}, or None for no opinion."
    with refused(PluginError, f"Rule.{hook}() answered .... {advice}") as caught:
        ask(ruled("blackjack", **{hook: lambda: answer}), hook)
    assert (caught.value.plugin, caught.value.hook) == ("Rule", hook)


@pytest.mark.parametrize(
    ("hook", "answer"),
    [("payout", 0), ("loss", 10**6), ("deck", parse_cards("A") * 104)],
    ids=range(3),
)
def test_answers_at_the_limits(hook, answer):
    assert ask(ruled("blackjack", **{hook: lambda: answer}), hook) == answer


def test_answer_types_check_their_fields():
    with refused(InputError, "SplitAces' hit is 'no', but must be True or False."):
        SplitAces(hit="no")
    with refused(InputError, "A term of insurance is 0, but must be more than zero."):
        Insurance(stake=0, pays=2)


def test_an_error_quotes_the_case_but_not_the_dealers_hand():
    game = ruled("blackjack", payout=lambda hand, tier, dealer: dealer)
    with refused(
        PluginError,
        "Rule.payout(hand=Hand('AS KS'), tier=NATURAL, dealer=<the dealer's hand>) "
        "answered a Hand. ...",
    ):
        play(game, "AS 7 KS 9")


def test_a_misspelt_fact():
    with refused(
        PluginError,
        "... no attribute 'totl' (test_plugins.py, line ...). Did you mean 'total'? ...",
    ):
        play(ruled("blackjack", ends_hand=lambda hand: hand.totl), "T 7 5 9")


def test_a_hook_that_nobody_implements():
    with refused(
        PluginError,
        "No plugin implements deck_count, penetration, hidden_card_policy, dealer_peeks, "
        "is_natural, is_card_trick, split_ace_rules, dealer_hits, payout. Implement them, ...",
    ):
        Variant("bare", Sound())


def test_a_hook_that_nobody_answers():
    class Silent:
        @hookimpl(wrapper=True)
        def resolve_tie(self):
            yield

    with refused(
        PluginError,
        "Nobody answered resolve_tie(hand=Hand('TS 9D'), ...): Basics, Silent gave None. "
        ""
        "Answer Outcome.WIN, Outcome.PUSH or Outcome.LOSE.",
    ) as caught:
        play(BLACKJACK.with_rules(Silent()), *TIE)
    assert (caught.value.plugin, caught.value.hook) == ("Silent", "resolve_tie")


def test_later_plugins_win_and_none_passes():
    wins, passes = rule(resolve_tie=lambda: Outcome.WIN), rule(resolve_tie=lambda: None)
    stacks = [(), (wins, Sound()), (Sound(), wins), (Sound(), passes)]
    assert [play(BLACKJACK.with_rules(*stack), *TIE).net for stack in stacks] == [0, -1, 1, -1]


def test_equal_plugins_do_not_collide():
    ties = house_rule("dealer-wins-ties")
    assert play(BLACKJACK.with_rules(ties, ties, house_rule("dealer-wins-ties")), *TIE).net == -1


def test_no_plugin_lifts_anothers_veto():
    game = ruled("blackjack", forbids=lambda action: action is Action.DOUBLE)
    game = game.with_rules(rule(forbids=lambda: False, allows=lambda: True))
    assert state(play(game, "5 9 6 T")) == "hit split stand surrender"


def wrapping(hook, change):
    class Wrapper:
        @hookimpl(wrapper=True, specname=hook)
        def wrap(self):
            return change((yield))

    return BLACKJACK.with_rules(Wrapper())


def test_a_wrapper_changes_the_answer():
    assert play(wrapping("payout", lambda odds: odds * 3), "A 7 K 9").net == Fraction(9, 2)
    assert state(play(wrapping("forbids", lambda _: []), "5 9 4 T 2", "double")) == "hit stand"


@pytest.mark.parametrize(
    ("hook", "change", "problem"),
    [
        ("payout", float, "answered 1.0. Answer odds..."),
        ("payout", len, "raised TypeError: ..."),
        ("forbids", any, "answered False. Wrap it with a list of the plugins' answers, each..."),
    ],
)
def test_a_wrapper_is_checked_too(hook, change, problem):
    with refused(PluginError, f"Wrapper.{hook}() {problem}"):
        ask(wrapping(hook, change), hook)


def returns_early():
    return 2
    yield


def yields_twice():
    yield
    yield


def yields_again_on_failure():
    try:
        yield
    except PluginError:
        yield


@pytest.mark.parametrize(
    ("steps", "problem"),
    [
        (returns_early, "returned before its yield"),
        (yields_twice, "yielded twice"),
        (yields_again_on_failure, "yielded twice"),
    ],
)
def test_a_wrapper_yields_exactly_once(steps, problem):
    wrapper = type("Wrapper", (), {"payout": staticmethod(hookimpl(wrapper=True)(steps))})()
    inner = rule(payout=lambda: -1 if steps is yields_again_on_failure else 1)
    played = table(BLACKJACK.with_rules(inner, wrapper), "T 9 T 9")
    before = played.save()
    with refused(PluginError, f"Wrapper.payout() {problem}. A wrapper must yield exactly once."):
        played.act("stand")
    assert played.save() == before


def test_a_wrapper_may_answer_for_a_plugin_that_fails():
    class Fallback:
        @hookimpl(wrapper=True)
        def payout(self):
            try:
                return (yield)
            except ZeroDivisionError:
                return 7

    assert ask(BLACKJACK.with_rules(rule(payout=lambda: 1 / 0), Fallback()), "payout") == 7
    with refused(PluginError, "Rule.payout() raised KeyError: 1 ...") as caught:
        ask(BLACKJACK.with_rules(rule(payout=lambda: {}[1]), Fallback(), Fallback()), "payout")
    assert isinstance(caught.value.__cause__, KeyError)


@pytest.mark.parametrize(
    ("marks", "word"),
    [(["tryfirst", ""], "0"), (["", "trylast"], "0"), (["trylast"] * 2, "0"), (["", ""], "1")],
)  # fmt: skip
def test_tryfirst_and_trylast_order_plugins_ahead_of_the_default(marks, word):
    def named(number, mark):
        marked = hookimpl(**{mark: True} if mark else {})(lambda: str(number))
        return type("Rule", (), {"action_name": staticmethod(marked)})()

    game = BLACKJACK.with_rules(*map(named, range(2), marks))
    assert game.action_name(Action.HIT) == word


def test_every_hook_has_its_arguments_answers_and_default_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "hooks.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"(?ms)^### `(.*?)`$(.*?)(?=^##|\Z)", page))
    assert list(sections) == [f"{h.name}({', '.join(h.arguments)})" for h in HOOKS.values()]
    for hook, text in zip(HOOKS.values(), sections.values(), strict=True):
        assert re.findall(r"(?m)^- \*\*(\w+):", text) == ["Asked", "Answer", "Default"], hook.name
        assert ("**Default:** none." in text) == (not hook.default and not hook.optional), hook.name


def test_a_wrapper_is_not_blamed_for_what_it_wraps():
    with refused(PluginError, "Rule.payout() answered -1. ..."):
        ask(wrapping("payout", abs).with_rules(rule(payout=lambda: -1)), "payout")


SOURCE = "from cardrules import *\n@hookimpl\ndef resolve_tie():\n    return Outcome.WIN\n"


def test_a_variant_pickles_with_instances_modules_and_files(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("\ufeff" + SOURCE, encoding="utf-8", newline="\r\n")
    (tmp_path / "tie_rule.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    plugins = (
        house_rule("charlie", size=6),
        __import__("tie_rule"),
        load_plugin(tmp_path / "random.py"),
    )
    game = load("pontoon", decks=2).with_rules(*plugins)
    twin = pickle.loads(pickle.dumps(game))
    assert (twin.identity, play(twin, *TIE).net) == (game.identity, 1)
    assert repr(twin) == "<Variant 'pontoon': Basics, Pontoon, Charlie, tie_rule, random>"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            "x = 1\n1 / 0",
            "The plugin ...rule.py, line 2 raised ZeroDivisionError: division by zero",
        ),
        ("def (", "The plugin ...rule.py raised SyntaxError: ... (rule.py, line 1)"),
        ("import sys\nsys.exit(3)", "The plugin ...rule.py, line 2 raised SystemExit: 3"),
        ("", "rule implements no hook. ..."),
        ("def payout(): ...", f"rule.payout {NEVER_ASKED}"),
    ],
)
def test_a_broken_plugin_file(tmp_path, source, message):
    (tmp_path / "rule.py").write_text(source)
    with refused(PluginError, message):
        BLACKJACK.with_rules(load_plugin(tmp_path / "rule.py"))


def test_a_missing_plugin_file():
    with refused(InputError, "Cannot read absent.py: No such file or directory."):
        load_plugin("absent.py")


def test_one_kind_of_file_or_name_given_for_another(tmp_path):
    (tmp_path / "rule.py").write_text("", encoding="utf-16")
    with refused(InputError, "...rule.py is a file, but a variant file's name ends in .toml..."):
        load(str(tmp_path / "rule.py"))
    with refused(InputError, "...rule.py is not UTF-8 text..."):
        load_plugin(tmp_path / "rule.py")
    with refused(InputError, "club.toml is a variant file, not a plugin..."):
        load_plugin("club.toml")
    with refused(PluginError, "'charlie' is text, not a plugin. Use house_rule..."):
        BLACKJACK.with_rules("charlie")


def test_a_hook_may_not_end_the_program():
    with refused(PluginError, "Rule.ends_hand() raised SystemExit..."):
        play(ruled("blackjack", ends_hand=lambda: sys.exit(0)), "T 7 5 9")


def test_what_is_no_card_is_named():
    with refused(PluginError, "Rule.deck() answered cards with 'JOKER' among them..."):
        ruled("blackjack", deck=lambda: [*BLACKJACK.cards[:52], "JOKER"])


def test_every_error_has_one_base():
    kinds = [kind for name, kind in vars(errors).items() if name.endswith("Error")]
    assert {issubclass(kind, CardRulesError) for kind in kinds} == {True}


def test_playing_loads_no_heavy_dependency():
    heavy = "numpy numba hypothesis matplotlib starlette uvicorn distributed rich click"
    script = (
        "import sys, cardrules; cardrules.Table(cardrules.load('pontoon')).deal(1); "
        f"print(*sys.modules.keys() & {heavy.split()})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"
