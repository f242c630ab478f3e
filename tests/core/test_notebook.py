"""What a notebook shows of a round, a view and a rule sheet."""

import pickle
from html.parser import HTMLParser

import pytest

from cardrules import SideBet, Table, _html, games, house_rule, load, rule_sheet
from tests.core.support import play, rule

MARKUP = '<b x="1">&amp;$1$'


class Page(HTMLParser):
    def __init__(self, thing):
        super().__init__()
        self.tags = set()
        self.text = ""
        self.feed(thing._repr_html_())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag in ("td", "th", "p"):
            self.text += "|"

    def handle_data(self, data):
        self.text += data


def test_an_open_round_shows_the_choices_in_the_games_words():
    text = Page(play("pontoon", "TH 9S 6D 8C", bets=[10])).text
    assert "A round of pontoon: seat 0 may buy, twist, stick" in text
    assert "|Dealer|??|||Seat 0, to act|10♥6♦|16|10" in text


def test_a_finished_round_shows_all_its_money():
    game = load("blackjack").with_rules(house_rule("perfect-pairs"))
    table = Table(game, stack="8S AH 8C 7D 3H TS KD")
    table.deal(10, side_bets={"perfect-pairs": 1})
    for action in ("insure", "split", "double", "stand"):
        round = table.act(action)
    for shown in (round, round.view()):
        text = Page(shown).text
        assert "over, net +27" in text
        assert "|Seat 0, hand 0|8♠3♥10♠|21|20|+20|win (higher" in text
        assert "chose: insure for 5, split, double for 10, stand." in text
        assert "insurance loses 5." in text
        assert "perfect-pairs wins 12: pair of one colour pays 12:1." in text


@pytest.mark.parametrize("name", games())
def test_the_page_does_not_depend_on_hidden_cards(name):
    game = load(name)
    before = "9S 9D 8H 7D 7S" if game.referee.deal.hands == 2 else "9S 8H 7D"
    one, other = (play(game, f"{before} {hidden}") for hidden in ("7C KS", "9C QS"))
    is_shown = one.view().dealer != other.view().dealer
    assert is_shown == (name == "double-exposure")
    assert (one._repr_html_() != other._repr_html_()) == is_shown


def test_a_void_round_and_a_void_deal():
    table = Table(load("blackjack"), stack="9S 8H 7D 7C")
    table.deal(10)
    for round in (table.void(), table.void(next_deal=True)):
        assert "void, and every stake goes back" in Page(round).text


def test_users_text_stays_text():
    bet = SideBet("<b>bet", lambda hand: MARKUP, {MARKUP: 2})
    plugin = rule(side_bets=lambda: [bet], action_name=lambda action: f"<b>{action}")
    game = load("blackjack").with_rules(plugin).named(MARKUP)
    round = Table(game, stack="9S 8H 7D 7C").deal(1, side_bets={"<b>bet": 1})
    for shown in (round, round.after("stand"), round.view(), rule_sheet(game)):
        page = Page(shown)
        assert "b" not in page.tags
        assert page.text.count(MARKUP) == 2


def test_an_attribute_stays_text():
    assert _html.element("p", title='"><b>') == '<p title="&quot;&gt;&lt;b&gt;"></p>'


def test_a_rule_sheet_is_still_a_list():
    sheet = rule_sheet(load("pontoon"))
    assert sheet == list(sheet) == pickle.loads(pickle.dumps(sheet))
    assert all(f"|{topic}|{words}" in Page(sheet).text for topic, words in sheet)
