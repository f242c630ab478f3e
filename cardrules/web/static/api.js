// Talking to the server. Every failure is an Error whose message is fit to show.

import { pause } from "./dom.js";

async function request(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    throw new Error("The table cannot be reached. Your chips and round are kept: try again.");
  }
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `The server failed (${response.status}).`);
  return answer;
}

export const get = (path, query = {}) => request(`${path}?${new URLSearchParams(query)}`);

export const post = (path, body) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

/** Ask until the game is solved, showing each answer, for as long as it is wanted. */
export async function poll(path, game, wanted, show) {
  while (wanted()) {
    const answer = await get(path, { game }).catch((error) => ({ why: error.message }));
    if (wanted()) show(answer);
    if (answer.status !== "solving") return;
    await pause(400);
  }
}
