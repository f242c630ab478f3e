"""Cases that are awkward to reach through a request."""

import hashlib
import signal
from fractions import Fraction

from starlette.requests import Request

from cardrules import Action, Table, load
from cardrules.web._chips import affordable_amounts, chips_text, read_amount
from cardrules.web._security import COOKIE, player
from cardrules.web._server import until_stopped


def test_a_limit_may_be_staked_though_it_is_no_whole_number_of_cents():
    third = Fraction(1, 3)
    assert read_amount("1/3", limits=(Fraction(0), third)) == third


def test_chips_are_never_rounded():
    assert [chips_text(Fraction(15, 2)), chips_text(Fraction(10, 3))] == ["7.5", "3 1/3"]


def test_insurance_runs_from_a_cent_to_the_balance():
    view = Table(load("blackjack"), stack="6 A 5 9").deal(10).view()
    assert affordable_amounts(view, Fraction(3))[Action.INSURE] == (Fraction(1, 100), 3)


def test_a_player_is_known_by_a_hash_of_the_cookie():
    secret = "1" * 64
    request = Request({"type": "http", "headers": [(b"cookie", f"{COOKIE}={secret}".encode())]})
    assert player(request) == hashlib.sha256(secret.encode()).hexdigest()


def test_a_request_to_terminate_ends_the_serving_quietly():
    steps = []
    with until_stopped():
        steps.append("serving")
        signal.raise_signal(signal.SIGTERM)
        steps.append("still serving")
    assert steps == ["serving"]
