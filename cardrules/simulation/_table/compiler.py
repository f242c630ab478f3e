"""From a game's tables and its players to the program that the table kernel runs."""

import math
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from ..._cards import ALL_CARDS, Card
from ..._solver import Deals, Model
from ..._strategy.by_count import Bands
from ..._tables import Tables
from ...amounts import Exact
from .._counters import BATCHES, require_few_counters
from .._hand_automata import DealerAutomaton, KernelLimitError, Need, PlayerAutomaton
from .._kernel_records import Counting
from .._round_automaton import Symbol
from .._seating import Seating
from .._staked_bets import StakedBets, side_money
from .chunks import CompiledTable
from .deal_layout import DealLayout, dealt_hands
from .hand_layout import DealerLayout, HandsLayout
from .records import LANES, TableProgram, TableShoe, TableStakes

MAX_RESULTS = 2**62
MAX_CELL_BITS = 17


def compile_table(
    tables: Tables,
    seating: Seating,
    bands: Bands,
    others: Bands,
    *,
    staked: StakedBets,
    symbol_of: dict[Card, Symbol],
    counting: Counting,
    insure_at: Exact | None,
    cut: int,
) -> CompiledTable:
    """The player goes by `bands`, and the other players by `others`."""
    groups: dict[object, list[Card]] = {}
    for card, symbol in symbol_of.items():
        groups.setdefault(card if staked.look_at_cards else symbol, []).append(card)
    symbols = sorted(groups.values(), key=lambda cards: symbol_of[cards[0]])
    classes = [symbol_of[cards[0]].card_class for cards in symbols]

    dealer = DealerAutomaton(tables, staked.side_column, staked.need)
    player = PlayerAutomaton(tables, bands, dealer)
    players = [player if others is bands else PlayerAutomaton(tables, others, dealer), player]
    deals = Deals(Model(tables, exact=False))
    dealers = DealerLayout(dealer, len(tables.shown.tokens), classes)
    hands = HandsLayout(players, dealt_hands(tables, deals, player), dealers)
    deal = DealLayout(tables, deals, dealers, players, insure_at)

    nets = [verdict.net for verdict in hands.verdicts]
    scale = _common_denominator([*nets, *dealers.insurance_nets])
    on_a_hand = tables.players.most_hands * _largest(nets) + _largest(dealers.insurance_nets)
    most_net = seating.spots * deals.deal.hands * deal.most_bet * on_a_hand
    net_scale = scale * deal.bet_scale
    stakes, money_scale = _stakes(staked, counting, seating, int(most_net * net_scale))
    counters = len(hands.verdicts) + stakes.money.shape[1]
    require_few_counters(counting, BATCHES * counters)

    program = TableProgram(
        shoe=_shoe(tables, deals, seating, symbols, symbol_of, cut),
        deal=deal.for_kernel(seating, staked.for_kernel.strides),
        hands=hands.for_kernel(classes, dealer.hidden_cards, scale),
        dealer=dealers.for_kernel(scale),
        counting=counting,
        side_bets=staked.for_kernel,
        stakes=stakes,
    )
    return CompiledTable(
        program=program,
        verdicts=list(hands.verdicts),
        net_scale=net_scale,
        money_scale=money_scale,
        side_bets=staked.lines,
        symbols=symbols,
        unused_plays=bands.unused_plays,
    )


def _common_denominator(amounts: Iterable[Exact]) -> int:
    return math.lcm(*(amount.denominator for amount in amounts))


def _largest(amounts: Iterable[Exact]) -> Fraction:
    return Fraction(max(max(amount, -amount) for amount in amounts))


def _stakes(
    staked: StakedBets, counting: Counting, seating: Seating, most_net: int
) -> tuple[TableStakes, int]:
    """The stakes, and what their money is multiplied by."""
    counts = range(counting.lowest, counting.highest + 1)
    amounts, amount_of = side_money(staked.lines, counts)
    scale = _common_denominator(amounts)
    most_money = int(seating.spots * _largest(amounts) * scale)
    results = len(counts) * (2 * most_net + 1) * (2 * most_money + 1)
    if results > MAX_RESULTS:
        raise KernelLimitError(
            "The payouts and stakes are too large, or in too fine fractions, for the kernel to add "
            "up a round of several hands exactly."
        )
    needs = [
        max(
            (bet.need for bet in staked.lines if bet.stake.is_followed_at(count)),
            default=Need.NOTHING,
        )
        for count in counts
    ]
    money = np.array([int(amount * scale) for amount in amounts], np.int64)[amount_of]
    # A bet that is followed at one count is followed at every higher one.
    need_two_from = sum(need < Need.SECOND_CARD for need in needs)
    need_all_from = sum(need < Need.WHOLE_HAND for need in needs)
    # The kernel stops at half full, and each lane may add a result before it sees that.
    cell_bits = min((2 * (results + LANES)).bit_length(), MAX_CELL_BITS)
    return TableStakes(need_two_from, need_all_from, money, most_net, most_money, cell_bits), scale


def _shoe(
    tables: Tables,
    deals: Deals,
    seating: Seating,
    symbols: list[list[Card]],
    symbol_of: dict[Card, Symbol],
    cut: int,
) -> TableShoe:
    game = tables.game
    number_of = {card: number for number, cards in enumerate(symbols) for card in cards}
    examples = [cards[0] for cards in symbols]
    token_of = tables.players.summaries.tokens
    tokens = [deals.tokens.index(token_of[symbol_of[card].card_class]) for card in examples]
    return TableShoe(
        cards=np.array([number_of[card] for card in game.cards], np.uint8),
        reserve=len(game.cards) - cut,
        most_rounds=seating.most_rounds(deals.deal, cut),
        tokens=np.array([] if tokens == list(range(len(tokens))) else tokens, np.uint32),
        tags=np.array([symbol_of[card].tag for card in examples], np.int32),
        card_number=np.array(list(map(ALL_CARDS.index, examples)), np.uint32),
    )
