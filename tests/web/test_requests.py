"""What the server refuses, and what it never sends."""

import json

import pytest

from cardrules import HiddenCards
from cardrules.web._security import COOKIE, MAX_BODY
from tests.web.support import Player, audit, query, serving, with_side_bets

DEAL = {"game": "blackjack", "turn": 0, "bet": "10"}
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def untouched(tmp_path_factory):
    """A server whose database no request may change."""
    database = tmp_path_factory.mktemp("web") / "chips.sqlite"
    with serving(database) as url:
        yield url
    assert audit(database) == {}


@pytest.fixture
def http(untouched):
    return Player(untouched).http


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
        {"Host": "127.0.0.1.elsewhere.example"},
        {"Host": "elsewhere.example@localhost"},
    ],
    ids=str,
)
def test_other_sites_are_refused(http, headers):
    assert http.post("api/deal", json=DEAL, headers=headers).status_code == 403
    assert http.get("api/table?game=blackjack", headers=headers).status_code == 403
    assert "set-cookie" not in http.get("api/games", headers=headers).headers


@pytest.mark.parametrize("host", ["localhost:8021", "LOCALHOST", "[::1]:8021", "192.0.2.7:8021"])
def test_the_table_answers_to_localhost_and_to_addresses(http, host):
    headers = {"Host": host, "Origin": f"http://{host.lower()}", "Sec-Fetch-Site": "same-origin"}
    assert http.get("api/games", headers=headers).status_code == 200


def test_a_link_from_another_site_opens_the_page(http):
    assert http.get("", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


@pytest.mark.parametrize("path", ["", "static/main.js", "api/games", "api/table", "missing"])
def test_every_response_carries_the_policy(http, path):
    headers = http.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert (headers["cache-control"], headers["x-content-type-options"]) == ("no-store", "nosniff")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"\xff\xfe\xfd",
        b"[" * 2000,
        b"[]",
        *(
            json.dumps(DEAL | change).encode()
            for change in (
                {"bet": 10},
                {"bet": None},
                {"bet": "\ud800"},
                {"turn": False},
                {"turn": float("nan")},
                {"game": ["blackjack"]},
                {"game": "\ud800"},
                {"cards": "A 9 K 7"},
            )
        ),
    ],
    ids=lambda body: repr(body[-40:]),
)
def test_a_malformed_body_is_refused(http, body):
    response = http.post("api/deal", content=body, headers=JSON)
    assert response.status_code == 400
    assert response.json()["error"]


def test_an_oversized_body_is_refused_with_or_without_its_length(http):
    padded = json.dumps(DEAL).encode().ljust(MAX_BODY + 1)
    for content in (padded, iter([padded[:1000], padded[1000:]])):
        response = http.post("api/deal", content=content, headers=JSON)
        assert response.status_code == 413
        assert "2,048 bytes" in response.json()["error"]


def test_a_move_is_a_post_of_json(http):
    assert http.post("api/deal", content=json.dumps(DEAL)).status_code == 415
    assert http.get("api/deal").status_code == 405
    assert http.post("api/deal", json=DEAL | {"turn": 10**100}).status_code == 409


def test_an_unknown_game_gets_a_suggestion(http):
    assert "Did you mean 'pontoon'?" in http.get("api/table?game=ponton").json()["error"]


def test_a_move_needs_a_well_formed_cookie(http):
    http.cookies.clear()
    for headers in ({}, {"Cookie": f"{COOKIE}=1"}):
        assert http.post("api/deal", json=DEAL, headers=headers).status_code == 403


def test_the_cookie_is_kept_from_scripts_other_sites_and_the_database(sit, database):
    player = sit()
    player.deal(1)
    token = player.http.cookies[COOKIE]
    cookie = player.http.get("api/games").headers["set-cookie"].split("; ")
    assert {f"{COOKIE}={token}", "HttpOnly", "SameSite=strict"} <= set(cookie)
    proxied = player.http.get("api/games", headers={"X-Forwarded-Proto": "https"})
    assert "Secure" in proxied.headers["set-cookie"]
    assert token not in str(query(database, "SELECT * FROM players"))


def test_responses_do_not_depend_on_the_hidden_cards_or_the_shoe(sit):
    """Two players see the same cards, over different hidden ones, and get the same bytes."""
    over_hidden_cards = {
        HiddenCards.HOLE_CARD: ("2S KS 3S 7D 4S 9D", "2S KS 3S 5C 4S QC"),
        HiddenCards.BOTH_HIDDEN: ("2S 9H 3S 7D 4S 9D", "2S 6C 3S 5C 4S QC"),
        HiddenCards.NO_HOLE_CARD: ("2S KS 3S 4S 7D", "2S KS 3S 4S 5C"),
    }
    served = [with_side_bets("buster", game=name) for name in ("blackjack", "pontoon", "european")]
    stacks = [stack for game in served for stack in over_hidden_cards[game.referee.hidden_cards]]
    first = sit(*stacks, games=served)
    players = first, Player(first.url)
    for game in served:
        seen = [
            [
                player.at(game.name).post("deal", bet="10", side_bets={"buster": "1"}).text,
                player.post("act", action="hit").text,
                player.post("act", action="split").text,
                player.post("deal", bet="10").text,
                player.get("table").text,
            ]
            for player in players
        ]
        assert '"4S"' in seen[0][-1]
        assert seen[0] == seen[1]


def test_a_hint_does_not_depend_on_the_hole_card(sit):
    first = sit("T 9 6 2 5", "T 9 6 K K")
    second = Player(first.url)
    for player in (first, second):
        player.deal(10)
    assert first.solved("hint") == second.solved("hint")


def test_a_finished_round_shows_no_card_that_was_not_dealt(sit):
    player = sit("TS 7S 9S KS 2D 3D")
    player.deal(10)
    text = player.post("act", action="stand").text
    assert '"KS"' in text
    assert not any(secret in text for secret in ("2D", "3D", '"key"', '"shoe"', "checksum"))
