// The page's one piece of state is the server's last answer, and the bet that is being built.

import { get, post } from "./api.js";
import { actionButtons, drawActions, lock, onSingleClick } from "./controls.js";
import { $, html } from "./dom.js";
import { dealOut, describe, drawBet, drawRound } from "./felt.js";
import { loadGuide, openGuide } from "./guide.js";
import { clearHint, showHint } from "./hints.js";
import { hundredths, size } from "./money.js";

const MOVED_ON = "The table had moved on. This is how it stands now.";

let lobby;
let state;
let bet = 0; // In hundredths of a chip.
let busy = false;

const inRound = () => state.round && !state.round.over;
const lastBet = () => (state.round ? hundredths(state.round.seats[0].bet) : 0);
const mayBet = (amount) =>
  !inRound() && amount > 0 && amount <= Math.min(hundredths(state.balance), lobby.max_bet * 100);
const linkTo = (game) => `#${encodeURIComponent(game)}`;

function notify(notices) {
  $("notices").replaceChildren(...notices.map((text) => html("p", {}, text)));
}

function draw() {
  if (!mayBet(bet)) bet = 0;
  if (state.round && !bet) drawRound(state, lobby.chips);
  else
    drawBet(
      `${bet}/100`,
      lobby.chips,
      bet ? "" : state.can_reset ? "You are out of chips" : "Place your bet",
    );

  $("game").value = state.game;
  $("balance").textContent = size(state.balance);
  $("bet").textContent = size(inRound() ? state.round.staked : `${bet}/100`);
  for (const chip of $("chips").children) chip.disabled = !mayBet(bet + chip.dataset.chip * 100);
  $("clear").disabled = $("deal").disabled = !bet;
  $("repeat").disabled = !mayBet(lastBet());
  $("deal").hidden = state.can_reset;
  $("reset").hidden = $("reset").disabled = !state.can_reset;
  drawActions(state);

  const others = state.open_games.filter((game) => game !== state.game);
  const links = others.map((game) => html("a", { href: linkTo(game) }, game));
  $("elsewhere").replaceChildren(...(links.length ? ["You have a round open in", ...links] : []));
}

/** Run one exchange with the server, with the controls locked until its cards are down. */
async function exchange(talk) {
  if (busy) return;
  busy = true;
  $("table").ariaBusy = "true";
  const refocus = lock();
  clearHint();
  notify([]);
  try {
    state = await talk();
    notify(state.notices);
  } catch (error) {
    // The move may have been played all the same, here or in another tab.
    const fresh = state && (await get("table", { game: state.game }).catch(() => null));
    const moved = fresh && fresh.turn !== state.turn;
    if (moved) bet = 0;
    state = fresh ?? state;
    notify(fresh?.notices.length ? fresh.notices : [moved ? MOVED_ON : error.message]);
  }
  busy = false;
  $("table").ariaBusy = "false";
  if (!state) return;
  draw();
  refocus();
  const spoken = [...(state.round ? describe(state) : []), `Chips: ${size(state.balance)}`];
  $("spoken").textContent = spoken.map((part) => part.replace(/[^?]$/, "$&.")).join(" ");
  if ($("auto-hint").checked) showHint(state);
}

async function play(path, fields) {
  await exchange(async () => {
    const next = await post(path, { game: state.game, turn: state.turn, ...fields });
    bet = 0;
    if (next.dealing) {
      $("balance").textContent = size(next.dealing.balance);
      await dealOut(next, lobby.chips);
    }
    return next;
  });
  if (chosenGame() !== state.game) sit();
}

const chosenGame = () =>
  lobby.games.find((game) => linkTo(game) === location.hash) ?? lobby.games[0];

/** Go to the game that the address names, even if that changes on the way. */
async function sit() {
  if (busy) return;
  await exchange(async () => {
    if (!lobby) await enter();
    let next;
    while (next?.game !== chosenGame()) next = await get("table", { game: chosenGame() });
    document.title = `${next.game} · cardrules`;
    loadGuide(next.game);
    return next;
  });
  if (state && chosenGame() !== state.game) history.replaceState(null, "", linkTo(state.game));
}

function setBet(amount, event) {
  bet = amount;
  notify([]);
  draw();
  // Enter deals next, unless the player is tabbing from button to button.
  if (event.detail || document.activeElement !== event.currentTarget) {
    $(bet ? "deal" : "betting").focus({ preventScroll: true });
  }
}

async function enter() {
  lobby = await get("games");
  $("game").append(...lobby.games.map((game) => new Option(game, game)));
  lobby.chips.forEach((chip, index) => {
    const labels = { "aria-label": `Add a chip of ${chip}`, "aria-keyshortcuts": index + 1 };
    const button = html(
      "button",
      { class: "chip", "data-chip": chip, disabled: "", ...labels },
      String(chip),
    );
    button.addEventListener("click", (event) => setBet(bet + chip * 100, event));
    $("chips").append(button);
  });
}

/** Catch up with other tabs. Not on focus, which would change the hand under a click. */
async function catchUp() {
  const before = state;
  if (!before || busy || document.hidden) return;
  const fresh = await get("table", { game: before.game }).catch(() => before);
  if (busy || state !== before || (fresh.turn === before.turn && fresh.balance === before.balance))
    return;
  exchange(async () => fresh);
}

$("clear").addEventListener("click", (event) => setBet(0, event));
$("repeat").addEventListener("click", (event) => setBet(lastBet(), event));
onSingleClick($("deal"), () => play("deal", { bet: `${bet}/100` }));
onSingleClick($("reset"), () => play("reset"));
for (const button of actionButtons)
  onSingleClick(button, () => play("act", { action: button.dataset.action }));

$("hint").addEventListener("click", () => showHint(state));
$("auto-hint").addEventListener("change", ({ target }) => {
  localStorage.setItem("auto-hint", target.checked);
  if (target.checked && state && !busy) showHint(state);
  else clearHint();
});

$("open-guide").addEventListener("click", () => state && openGuide(state));
$("close-guide").addEventListener("click", () => $("guide").close());
// The focus would go back to How to play, and Enter would open it again in place of dealing.
$("guide").addEventListener("close", () =>
  $($("controls").dataset.stage)?.focus({ preventScroll: true }),
);
$("game").addEventListener("change", ({ target }) => (location.hash = linkTo(target.value)));
addEventListener("hashchange", sit);
document.addEventListener("visibilitychange", catchUp);
sit();
// Last, because a browser that blocks cookies throws here, and must still be told why it cannot play.
$("auto-hint").checked = localStorage.getItem("auto-hint") === "true";
