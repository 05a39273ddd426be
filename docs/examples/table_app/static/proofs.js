// Checking each event against the promise that this browser saw before it.

import {$, setText} from "./dom.js";
import {get} from "./server.js";

// Each table's file has its own promises, and they outlast a reload.
const KEY = `promises-${document.body.dataset.id}`;
const verb = document.body.dataset.verb;
let memory = {promises: {}, broken: [], verified: null};

function remember(change) {
  try {
    memory = JSON.parse(localStorage.getItem(KEY)) ?? memory;
  } catch {
    // Storage is turned off, so the memory lasts only as long as the page.
  }
  change();
  try {
    localStorage.setItem(KEY, JSON.stringify(memory));
  } catch {
    // As above.
  }
}

export function newWord() {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}

function hex(bytes) {
  return [...bytes].map(byte => byte.toString(16).padStart(2, "0")).join("");
}

async function sha256(text) {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))));
}

async function isKept(proof, promise, ways) {
  if (!proof) return false;
  const draw = BigInt("0x" + await sha256(`${proof.secret} ${proof.word}`)) % BigInt(ways.length);
  return await sha256(proof.secret) === promise && ways[draw] === proof.event;
}

function markBroken(number) {
  if (!memory.broken.includes(number)) memory.broken.push(number);
}

/** Check that the house used the word that this page gave it. */
export function checkWord(proof, number, word) {
  if (proof?.number === number && proof.word !== word) remember(() => markBroken(number));
}

/** Keep the table's promise, and check every earlier one that has fallen due. */
export async function audit(table) {
  setText("number", String(table.number));
  setText("promise", table.promise);
  if (!crypto.subtle) {
    setText("proof", "This browser cannot check the proofs here. Check them by hand.");
    return;
  }
  remember(() => { memory.promises[table.number] ??= table.promise; });
  const due = Object.entries(memory.promises).filter(([number]) => number < table.number);
  for (const [key, promise] of due) {
    const number = Number(key);
    let proofs = [table.proof];
    if (table.proof?.number !== number) proofs = await get(`/proofs?after=${number - 1}`);
    const kept = await isKept(proofs.find(proof => proof.number === number), promise, table.ways);
    remember(() => {
      delete memory.promises[number];
      if (kept) memory.verified = number;
      else markBroken(number);
    });
  }
  showVerdict();
}

function showVerdict() {
  let verdict = "";
  if (memory.verified) verdict = `${verb} ${memory.verified} is verified.`;
  if (memory.broken.length) {
    verdict = `${verb} ${memory.broken.join(", ")} was NOT AS PROMISED.`;
    setText("broken", verdict);
    $("broken").hidden = false;
  }
  setText("proof", verdict);
}
