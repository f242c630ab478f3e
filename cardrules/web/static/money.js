// An amount is exact text, such as "15/2", as the server sends it. Nothing here rounds what is shown.

import { html } from "./dom.js";

const TALLEST_PILE = 8;

/** An amount's numerator and denominator. */
function parts(amount) {
  const [top, bottom = "1"] = String(amount).split("/");
  return [BigInt(top), BigInt(bottom)];
}

export const sign = (amount) => Math.sign(Number(parts(amount)[0]));

export function isLess(first, second) {
  const [firstTop, firstBottom] = parts(first);
  const [secondTop, secondBottom] = parts(second);
  return firstTop * secondBottom < secondTop * firstBottom;
}

export function times(amount, count) {
  const [top, bottom] = parts(amount);
  return `${top * BigInt(count)}/${bottom}`;
}

/** Whole hundredths, rounded down, which is how the page counts a bet. */
export function hundredths(amount) {
  const [top, bottom] = parts(amount);
  return Number((top * 100n) / bottom);
}

export const fromHundredths = (count) => `${count}/100`;

/** The amount that a player typed, with at most two decimal places, or null. */
export function readAmount(text) {
  const typed = text.trim();
  const hasThousands = /^\d{1,3}(,\d{3})+(\.\d*)?$/.test(typed);
  const decimal = hasThousands ? typed.replaceAll(",", "") : typed.replace(",", ".");
  if (!/^(\d+\.?|\d*\.\d\d?)$/.test(decimal)) return null;
  return fromHundredths(Math.round(Number(decimal) * 100));
}

/** An amount without its sign: "1,007.5", or "3 1/3" where no short decimal is exact. */
export function moneyText(amount) {
  const [signedTop, bottom] = parts(amount);
  const top = signedTop < 0n ? -signedTop : signedTop;
  const whole = (top / bottom).toLocaleString("en");
  const rest = top % bottom;
  if (rest === 0n) return whole;
  if ((rest * 10000n) % bottom !== 0n) {
    const fraction = `${rest}/${bottom}`;
    return top < bottom ? fraction : `${whole} ${fraction}`;
  }
  const places = String((rest * 10000n) / bottom).padStart(4, "0");
  return `${whole}.${places.replace(/0+$/, "")}`;
}

export function signedText(amount) {
  if (sign(amount) < 0) return `−${moneyText(amount)}`;
  if (sign(amount) > 0) return `+${moneyText(amount)}`;
  return moneyText(amount);
}

/** What a net amount means for the player. */
export function outcomeOf(net) {
  if (sign(net) < 0) return "lose";
  if (sign(net) > 0) return "win";
  return "push";
}

/** A pile of chips, largest first, that comes as near to an amount as it can. */
export function pile(amount, chips) {
  const discs = [];
  let left = hundredths(amount);
  for (const chip of chips.toReversed()) {
    while (left >= chip * 100 && discs.length < TALLEST_PILE) {
      const disc = html("span", { class: "chip", "data-chip": chip }, String(chip));
      disc.style.setProperty("--height", discs.length);
      discs.push(disc);
      left -= chip * 100;
    }
  }
  return html("span", { class: "pile", "aria-hidden": true }, ...discs);
}
