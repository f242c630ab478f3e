// The server sends money as exact text, such as "15/2". Nothing here rounds what is shown.

import { html } from "./dom.js";

function parts(amount) {
  const [top, bottom = "1"] = String(amount).split("/");
  return [BigInt(top), BigInt(bottom)];
}

export const sign = (amount) => Math.sign(Number(parts(amount)[0]));

export function times(amount, factor) {
  const [top, bottom] = parts(amount);
  return `${top * BigInt(factor)}/${bottom}`;
}

/** Whole hundredths, which is how the page counts a bet. */
export function hundredths(amount) {
  const [top, bottom] = parts(amount);
  return Number((top * 100n) / bottom);
}

/** An amount's size: "1,007.5", or "3 1/3" where no short decimal is exact. */
export function size(amount) {
  const [signed, bottom] = parts(amount);
  const top = signed < 0n ? -signed : signed;
  const whole = (top / bottom).toLocaleString("en");
  const rest = top % bottom;
  if (!rest) return whole;
  if ((rest * 10000n) % bottom) return `${top < bottom ? "" : `${whole} `}${rest}/${bottom}`;
  return `${whole}.${String((rest * 10000n) / bottom)
    .padStart(4, "0")
    .replace(/0+$/, "")}`;
}

export const signed = (amount) => ["−", "", "+"][sign(amount) + 1] + size(amount);

/** A pile of chips, largest first, that comes as near to an amount as it can. */
export function pile(amount, chips) {
  const stack = [];
  let left = hundredths(amount);
  for (const chip of chips.toReversed()) {
    for (; left >= chip * 100 && stack.length < 8; left -= chip * 100) {
      const disc = html("span", { class: "chip", "data-chip": chip }, String(chip));
      disc.style.setProperty("--height", stack.length);
      stack.push(disc);
    }
  }
  return html("span", { class: "pile", "aria-hidden": true }, ...stack);
}
