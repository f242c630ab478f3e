// Talking to the server. Every failure is an Error whose message is fit to show.

import { pause } from "./dom.js";

const GIVE_UP_MS = 10_000;
const ASK_AGAIN_MS = 400;

/** The server did not answer. It may still have acted on the request. */
export class NoAnswer extends Error {
  constructor(cause) {
    const timedOut = cause.name === "TimeoutError";
    super(timedOut ? "The server is not answering." : "The table cannot be reached.");
    this.timedOut = timedOut;
  }
}

async function request(path, options = {}) {
  let response;
  let text;
  try {
    response = await fetch(`api/${path}`, { ...options, signal: AbortSignal.timeout(GIVE_UP_MS) });
    text = await response.text();
  } catch (error) {
    throw new NoAnswer(error);
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (!isJson) throw new Error(`The server failed (${response.status}).`);
  const answer = JSON.parse(text);
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export function get(path, query = {}) {
  return request(`${path}?${new URLSearchParams(query)}`);
}

export function post(path, body) {
  return request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
}

/** Call `ask` until the game is solved, showing each answer, for as long as it is wanted. */
export async function poll(ask, isWanted, show) {
  while (isWanted()) {
    const answer = await ask().catch((error) => ({ status: "failed", why: error.message }));
    if (isWanted()) show(answer);
    if (answer.status !== "solving") return;
    await pause(ASK_AGAIN_MS);
  }
}
