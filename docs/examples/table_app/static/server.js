// Talking to the server: one action at a time, and never a backlog behind a stall.

// All in milliseconds.
const POLL_TIMEOUT = 3000;
const ACTION_TIMEOUT = 20000;
const STALLED_AFTER = 2000;

let queue = Promise.resolve();

export async function get(path) {
  const reply = await fetch(path, {cache: "no-store", signal: AbortSignal.timeout(POLL_TIMEOUT)});
  if (!reply.ok) throw new Error(`${path} gave ${reply.status}`);
  return reply.json();
}

/** Send an action after those before it. The reply has an `error` if it was not carried out. */
export function post(action, body) {
  const asked = performance.now();
  queue = queue.then(previous => {
    // Clicks that pile up behind a stall are mostly repeats of the first.
    if (previous?.stalled && previous.ended > asked) {
      return {...previous, reply: {error: "The table stalled, so your later clicks were not sent."}};
    }
    return send(action, body);
  });
  return queue.then(sent => sent.reply);
}

async function send(action, body) {
  const began = performance.now();
  try {
    const response = await fetch(`/${action}`, {
      method: "POST",
      headers: {"Content-Type": "application/json"},
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(ACTION_TIMEOUT),
    });
    const reply = await response.json();
    const ended = performance.now();
    return {reply, ended, stalled: ended - began > STALLED_AFTER};
  } catch {
    const error = "The table did not answer. When it is back, look to see whether that was done.";
    return {reply: {error}, ended: performance.now(), stalled: true};
  }
}
