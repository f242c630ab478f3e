// Tells the player when the server is slow or gone.

import { NoAnswer } from "./api.js";
import { notifyOfConnection } from "./notices.js";

const SLOW_MS = 1500;

let isLost = false;

export const isServerLost = () => isLost;

function answered() {
  isLost = false;
  notifyOfConnection();
}

function lost(error) {
  if (!isLost) notifyOfConnection(`${error.message} Your chips and round are kept. Trying again…`);
  isLost = true;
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
