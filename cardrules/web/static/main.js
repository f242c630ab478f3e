// The table. The page holds the server's last answer and the bets that are being placed, and
// draws everything from those.

import { showMove } from "./animation.js";
import { get, NoAnswer, post } from "./api.js";
import { Bets, circleName, circlesAt, drawCircles, MAIN } from "./bets.js";
import { isServerLost, watched } from "./connection.js";
import {
  actionRequest,
  drawActions,
  focusControls,
  lockControls,
  unlockControls,
} from "./controls.js";
import { $, html, pause } from "./dom.js";
import { clearFelt, drawFrame, say } from "./felt.js";
import { fit } from "./fit.js";
import { frameOf } from "./frames.js";
import { loadGuide, openGuide } from "./guide.js";
import { clearHint, hintHasFailed, showHint } from "./hints.js";
import { onKey } from "./keys.js";
import { fromHundredths, hundredths, moneyText, outcomeOf, sign } from "./money.js";
import { notify } from "./notices.js";
import { recall, remember } from "./storage.js";
import { headline, outOfChips, tableInWords, waiver } from "./words.js";

const MOVED_ON = "The table had moved on. This is how it stands now.";
const NOT_PLAYED = "That move was not played. Try again.";

const DOUBLE_CLICK_MS = 500; // The usual setting of Windows and macOS.
const LOOK_AGAIN_MS = 2000;

let lobby = null; // The answer to GET games.
let state = null; // The answer to GET table, or to a move.
let bets = new Bets();
let chosenCircle = MAIN;
let isFeltCleared = false; // Whether the last round has been put away, for the next bet.
let isBusy = false;
let isBehind = false; // Whether to catch up as soon as the page is not busy.
let looking = null; // The look at the table that is under way.
let unanswered = null; // The game and turn of a move that got no answer, until its fate is known.

const isInRound = () => Boolean(state.round && !state.round.over);
const showsRound = () => isInRound() || Boolean(state.round && !isFeltCleared && !state.was_reset);
const lastBets = () => Bets.last(state).offeredAt(state);
const costOf = (placed) => placed.cost(state.hands_per_seat);
const linkTo = (game) => `#${encodeURIComponent(game)}`;

function canPlace(wanted) {
  const isWithinLimit = [...wanted.stakes.values()].every((each) => each <= lobby.max_bet * 100);
  return !isInRound() && isWithinLimit && costOf(wanted) <= hundredths(state.balance);
}

// Drawing

function bettingPrompt() {
  if (outOfChips(state)) return outOfChips(state);
  if (chosenCircle !== MAIN) return `Chips go on ${circleName(chosenCircle)}`;
  if (bets.on(MAIN) === 0) return "Place your bet";
  return state.side_bets.length > 0 ? "Deal, or choose a side bet" : "Deal when you are ready";
}

function bettingDetail() {
  if (bets.total > 0 && bets.on(MAIN) === 0) return "A side bet needs a main bet too.";
  return state.hands_per_seat > 1 ? "You play two hands, with your main bet on each." : "";
}

function drawFelt() {
  if (showsRound()) {
    const { round } = state;
    drawFrame(frameOf(state), lobby.chips);
    const outcome = round.over ? outcomeOf(state.net) : "";
    say(headline(state), { outcome, detail: `${waiver(state)} ${outOfChips(state)}`.trim() });
  } else {
    clearFelt();
    drawCircles(state, bets, chosenCircle, lobby.chips);
    say(bettingPrompt(), { detail: bettingDetail() });
  }
}

function drawBetting() {
  for (const button of $("chips").children) {
    button.disabled = !canPlace(bets.withChip(chosenCircle, button.dataset.chip));
  }
  $("clear").disabled = isInRound() || (bets.total === 0 && !showsRound());
  $("repeat").disabled = lastBets().total === 0 || !canPlace(lastBets());
  $("deal").disabled = bets.on(MAIN) === 0;
  $("deal").hidden = state.can_reset;
  $("reset").disabled = !state.can_reset;
  $("reset").hidden = !state.can_reset;
}

function drawMoney() {
  const { round } = state;
  $("balance").textContent = moneyText(state.balance);
  $("bet").textContent = moneyText(isInRound() ? round.in_play : fromHundredths(costOf(bets)));
  const isOwed = isInRound() && sign(round.to_collect) > 0;
  $("to-collect").textContent = isOwed ? `· ${moneyText(round.to_collect)} to collect` : "";
}

function drawOpenRounds() {
  const others = state.open_games.filter((game) => game !== state.game);
  const links = others.map((game) => html("a", { href: linkTo(game) }, game));
  $("elsewhere").replaceChildren(...links);
  if (links.length > 0) $("elsewhere").prepend("You have a round open in");
}

function draw() {
  $("game").value = state.game;
  drawFelt();
  drawBetting();
  drawMoney();
  drawActions(state);
  drawOpenRounds();
  fit();
}

function chipButton(chip, index) {
  const labels = { "aria-label": `Add a chip of ${chip}`, "aria-keyshortcuts": index + 1 };
  const button = html("button", { class: "chip", "data-chip": chip, ...labels }, String(chip));
  button.disabled = true;
  button.addEventListener("click", (event) => place(bets.withChip(chosenCircle, chip), event));
  return button;
}

// Placing bets

function place(placed, event) {
  bets = placed;
  isFeltCleared = true;
  if (bets.total === 0) chosenCircle = MAIN;
  notify();
  draw();
  // Enter deals next, unless the player is tabbing from button to button.
  const isTabbing = event.detail === 0 && document.activeElement === event.currentTarget;
  if (isTabbing) return;
  if ($("deal").disabled) focusControls();
  else $("deal").focus({ preventScroll: true });
}

function chooseCircle(circle) {
  if (isBusy || isInRound()) return;
  chosenCircle = circle;
  isFeltCleared = true;
  draw();
  $("spoken").textContent = `Chips go on ${circleName(circle)}.`;
}

function chooseNextCircle() {
  if (!state) return;
  const circles = circlesAt(state);
  const next = (circles.indexOf(chosenCircle) + 1) % circles.length;
  chooseCircle(circles[next]);
}

// Keeping up with the server

/** Take an answer as the table, and keep as much of the bet as still makes sense. */
function adopt(fresh) {
  const isSameGame = fresh.game === state?.game;
  const hasMoved = isSameGame && fresh.turn !== state.turn;
  state = fresh;
  bets = bets.offeredAt(state);
  if (hasMoved || !canPlace(bets)) bets = new Bets();
  if (hasMoved || !isSameGame || !circlesAt(state).includes(chosenCircle)) {
    chosenCircle = MAIN;
    isFeltCleared = bets.total > 0;
  }
  if (state.round) Bets.of(state.round).rememberFor(state.game);
  if (state.notices.length > 0) notify(...state.notices);
  if (isSameGame) return;
  document.title = `${state.game} · cardrules`;
  loadGuide(state.game);
}

/**
 * Do some work with the controls locked, and then show the table as it stands.
 *
 * They stay locked for at least `leastMs`. So the second half of a double click, tap or key press
 * does nothing, whichever button is under it by then.
 */
async function whileBusy(work, leastMs = DOUBLE_CLICK_MS) {
  isBusy = true;
  const focused = document.activeElement;
  const leastWait = pause(leastMs);
  lockControls();
  clearHint();
  try {
    await work();
  } catch (error) {
    // A failure to answer has its own notice, which goes when the server is back.
    if (!(error instanceof NoAnswer)) notify(error.message);
  }
  if (state) {
    draw();
    lockControls();
    $("spoken").textContent = tableInWords(state);
  }
  await leastWait;
  isBusy = false;
  if (state) {
    drawBetting();
    drawActions(state);
    if ($("auto-hint").checked) showHint(state, catchUp);
  }
  unlockControls(focused);
  if (isBehind) catchUp();
}

/** Tell the player what became of a move that got no answer, once the table is known again. */
function reportUnanswered(fresh) {
  if (fresh.game === unanswered?.game && fresh.notices.length === 0) {
    notify(fresh.turn === unanswered.turn ? NOT_PLAYED : MOVED_ON);
  }
  unanswered = null;
}

/** A move that failed may have been played all the same, here or in another tab. */
async function recoverFrom(error) {
  const { turn, game } = state;
  if (error instanceof NoAnswer) unanswered = { game, turn };
  if (error.timedOut) throw error;
  adopt(await watched(get("table", { game })));
  if (unanswered) reportUnanswered(state);
  else if (state.notices.length === 0) notify(state.turn === turn ? error.message : MOVED_ON);
}

function play(path, fields = {}) {
  if (isBusy) return;
  unanswered = null;
  notify();
  whileBusy(async () => {
    let fresh;
    try {
      fresh = await watched(post(path, { game: state.game, turn: state.turn, ...fields }));
    } catch (error) {
      return recoverFrom(error);
    }
    if (fresh.dealing) {
      $("balance").textContent = moneyText(fresh.dealing.balance);
      await showMove(fresh, lobby.chips);
    }
    adopt(fresh);
  });
}

function deal() {
  bets.rememberFor(state.game);
  play("deal", bets.toRequest());
}

const chosenGame = () =>
  lobby.games.find((game) => linkTo(game) === location.hash) ?? lobby.games[0];

/** The table that the address names. The games are listed again: the server may have restarted. */
async function fetchTable() {
  const fresh = await get("games");
  if (JSON.stringify(fresh) !== JSON.stringify(lobby)) {
    lobby = fresh;
    $("game").replaceChildren(...lobby.games.map((game) => new Option(game, game)));
    $("chips").replaceChildren(...lobby.chips.map(chipButton));
    if (state && !isBusy) draw();
  }
  return get("table", { game: chosenGame() });
}

function goToChosenGame() {
  isBehind = isBusy;
  if (isBusy) return;
  notify();
  whileBusy(async () => adopt(await watched(fetchTable())), 0);
}

/** An answer without the parts that tell only of the request that it answers. */
function lasting({ notices, dealing, ...rest }) {
  return JSON.stringify(rest);
}

/** Look at the table again. The page is left alone if nothing changed. */
async function lookAgain() {
  const before = state;
  const wasLost = isServerLost();
  const fresh = await watched(fetchTable()).catch(() => null);
  if (!fresh) return;
  // The server says each notice only once.
  if (fresh.notices.length > 0) notify(...fresh.notices);
  if (isBusy || state !== before) return;
  reportUnanswered(fresh);
  const hasChanged = lasting(fresh) !== lasting(before);
  // The server may have been restarted, with other rules.
  if ((wasLost || hasChanged) && fresh.game === state.game) loadGuide(state.game);
  if (hasChanged) await whileBusy(() => adopt(fresh));
  else if (hintHasFailed()) showHint(state, catchUp);
}

/** Catch up with other windows, and with the server. */
async function catchUp() {
  if (document.hidden) return;
  isBehind = isBusy;
  if (isBusy) return;
  if (!state) return goToChosenGame();
  looking ??= lookAgain().finally(() => (looking = null));
  await looking;
}

/** A window that is left open beside another may be behind, so it catches up first. */
async function askForHint() {
  const { turn } = state;
  await catchUp();
  if (isBusy) return;
  if (state.turn !== turn && state.notices.length === 0) notify(MOVED_ON);
  showHint(state, catchUp);
}

// Wiring

$("clear").addEventListener("click", (event) => place(new Bets(), event));
$("repeat").addEventListener("click", (event) => place(lastBets(), event));
$("felt").addEventListener("click", ({ target }) => {
  const button = target.closest(".circle");
  if (button) chooseCircle(button.dataset.circle);
});
onKey("B", chooseNextCircle);
$("deal").addEventListener("click", deal);
$("reset").addEventListener("click", () => play("reset"));
$("actions").addEventListener("click", ({ target }) => {
  const button = target.closest("button:enabled");
  if (button) play("act", actionRequest(button.dataset.action));
});

$("hint").addEventListener("click", askForHint);
$("auto-hint").checked = recall("auto-hint") === true;
$("auto-hint").addEventListener("change", ({ target }) => {
  remember("auto-hint", target.checked);
  if (target.checked && state && !isBusy) showHint(state, catchUp);
  else clearHint();
});

$("open-guide").addEventListener("click", () => {
  if (state) openGuide(state);
});
$("game").addEventListener("change", ({ target }) => {
  location.hash = linkTo(target.value);
});
addEventListener("hashchange", goToChosenGame);

document.addEventListener("visibilitychange", catchUp);
setInterval(() => {
  if (!isBusy) catchUp();
}, LOOK_AGAIN_MS);
goToChosenGame();
