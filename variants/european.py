"""European blackjack: no hole card, so a dealer's natural takes doubles and splits too."""

from cardrules.variants.blackjack import blackjack

european = blackjack.named("european").with_options(
    hidden_cards="no-hole-card", double_totals="9-11", max_hands=2
)
