// Tells the player when the server is slow or gone, and keeps trying until it is back.

import { NoAnswer } from "./api.js";
import { notifyOfConnection } from "./notices.js";

const SLOW_MS = 1500;
const RETRY_MS = 2000;

let isLost = false;
let retryTimer;
let retry = () => {};

/** Name the function that looks at the table again, once the server has failed to answer. */
export function onRetry(callback) {
  retry = callback;
}

function answered() {
  isLost = false;
  notifyOfConnection();
}

function lost(error) {
  if (!isLost) notifyOfConnection(`${error.message} Your chips and round are kept. Trying again…`);
  isLost = true;
  clearTimeout(retryTimer);
  retryTimer = setTimeout(retry, RETRY_MS);
}

/** Wait for a request, saying so if that takes long. */
export async function watched(request) {
  const slowTimer = setTimeout(() => {
    if (!isLost) notifyOfConnection("Waiting for the server…");
  }, SLOW_MS);
  try {
    const answer = await request;
    answered();
    return answer;
  } catch (error) {
    if (error instanceof NoAnswer) lost(error);
    else answered();
    throw error;
  } finally {
    clearTimeout(slowTimer);
  }
}
