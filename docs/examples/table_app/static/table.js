// The page's controls, and the poll that keeps it up to date.

import {$, setText} from "./dom.js";
import {listenToFelt} from "./felt.js";
import {audit, checkWord, newWord} from "./proofs.js";
import {get, post} from "./server.js";
import {announce, difference, lastOutcome, money, playerOf, showTable, turnOf} from "./show.js";

// All in milliseconds.
const POLL_EVERY = 500;
const MESSAGE_LASTS = 10000;
// The second click of a double click may land after the result of the first.
const PAUSE_AFTER_RESULT = 800;

let table = null;
let online = true;
let pollsSent = 0;
let newestPoll = 0;
let playing = false;
let pausing = false;
let turnNews = "";
let messageTimer;

// Keeping up to date.

async function refresh() {
  const poll = ++pollsSent;
  let reply = null;
  try {
    reply = await get(`/table?version=${table?.version ?? ""}`);
  } catch {
    // With no reply, the page is shown as offline below.
  }
  // Replies can overtake each other.
  if (poll < newestPoll) return;
  newestPoll = poll;
  setOnline(reply !== null);
  if (reply?.id && reply.id !== document.body.dataset.id) {
    // The server now has another file, and perhaps another game.
    location.reload();
    return;
  }
  if (reply?.id) takeTable(reply);
  else if (reply) table.turn = reply.turn;
  if (table) showTurn();
}

function takeTable(reply) {
  const isNewResult = table && reply.number !== table.number;
  table = reply;
  showTable(table);
  // A promise that cannot be checked now is kept, and is checked at the next change.
  audit(table).catch(console.warn);
  if (!isNewResult) return;

  showMessage({});
  announce(`${table.call}. ${lastOutcome(table)} ${inHand()}`);
  $("event").animate({scale: [1.4, 1]}, 300);
  pausing = true;
  setTimeout(() => {
    pausing = false;
    showTurn();
  }, PAUSE_AFTER_RESULT);
}

function setOnline(isOnline) {
  if (isOnline && !online && $("error").textContent.startsWith("Not sent")) showMessage({});
  online = isOnline;
  $("offline").hidden = online;
  document.body.classList.toggle("offline", !online);
}

function showTurn() {
  const turn = turnOf(table);
  setText("turn", turn.text);
  $("turn").classList.toggle("urgent", turn.urgent);
  setText("play", turn.label);
  // A button that was really disabled would lose the focus.
  $("play").setAttribute("aria-disabled", !turn.mayPlay || playing || pausing || !online);
  if (turn.news && turn.news !== turnNews) announce(`${turn.news} ${turn.urgent ? turn.text : ""}`);
  turnNews = turn.news;
}

function showMessage({error = "", note = ""}) {
  setText("error", error);
  setText("note", note);
  clearTimeout(messageTimer);
  if (error || note) messageTimer = setTimeout(showMessage, MESSAGE_LASTS, {});
}

function inHand() {
  const me = playerOf(table);
  return me ? `${money(me.bankroll)} in hand.` : "";
}

async function keepPolling() {
  try {
    await refresh();
    // The word is sent only once the notice is over, so the house cannot know the spin early.
    const isSpinDue = table?.turn.ready.includes(table.me) && table.turn.seconds === 0;
    if (isSpinDue && online) play();
  } finally {
    setTimeout(keepPolling, POLL_EVERY);
  }
}

// Acting.

/** Send an action, show what came of it, and return the reply. */
async function act(action, body = {}) {
  let reply = {error: "Not sent, since the table is not answering."};
  if (online && table) {
    showMessage({});
    reply = await post(action, body);
    await refresh();
  }
  if (reply.error || reply.note) showMessage(reply);
  return reply;
}

/** Change the layout for the event that the player sees as next, and for no later one. */
async function move(action, body = {}) {
  const reply = await act(action, {...body, number: table?.number});
  if (reply.error) return false;
  const bets = Object.entries(playerOf(table)?.bets ?? {})
    .filter(([name]) => !body.bet || name === body.bet)
    .map(([name, bet]) => `${money(bet.stake)} on ${name}`);
  announce(`${bets.join(", ") || `Nothing on ${body.bet ?? "the felt"}`}. ${inHand()}`);
  return true;
}

async function play() {
  if (playing || pausing || !table) return;
  playing = true;
  showTurn();
  const number = table.number;
  const word = newWord();
  const reply = await act("play", {word, number});
  if (!reply.error && !reply.wait) {
    checkWord(table.proof, number, word);
    audit(table).catch(console.warn);
  }
  // Another player's page made the same spin first, which is no fault.
  if (reply.error && table.number > number) showMessage({});
  playing = false;
  showTurn();
}

function isTakingDown() {
  return $("down").getAttribute("aria-pressed") === "true";
}

function setTakingDown(isOn) {
  $("down").setAttribute("aria-pressed", isOn);
  showMessage({note: isOn ? "Pick the bet to take down." : ""});
}

function takeDown(bet) {
  move("down", {bet});
}

function choose(bet) {
  if (isTakingDown()) {
    setTakingDown(false);
    takeDown(bet);
  } else {
    move("bet", {bet, amount: $("chip").value});
  }
}

function showChip() {
  for (const chip of document.querySelectorAll("[data-chip]")) {
    chip.setAttribute("aria-pressed", chip.dataset.chip === $("chip").value);
  }
}

function askToCashOut() {
  const amount = table.cash_value;
  const staying = difference(playerOf(table).equity, amount);
  let detail = "That is your chips in hand, and any bets, which will come down.";
  if (staying !== "0") {
    detail = `Another ${staying} must stay on the felt until it is decided. What it wins is kept for you.`;
  }
  setText("cash-question", `Cash out ${money(amount)}?`);
  setText("cash-detail", `${detail} You can buy in again.`);
  $("cash-yes").onclick = () => act("cash", {leave: true, amount});
  $("cashing").showModal();
}

/** Handle a form, and ignore it while its last submission is still under way. */
function onSubmit(id, handle) {
  let busy = false;
  $(id).addEventListener("submit", async event => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    await handle();
    busy = false;
  });
}

onSubmit("join", () => act("join", {name: $("name").value}));
onSubmit("say", async () => {
  const phrase = $("phrase").value;
  const done = await move("say", {phrase});
  if (done && $("phrase").value === phrase) $("phrase").value = "";
});
onSubmit("buy-form", async () => {
  $("buying").close();
  const reply = await act("buy", {amount: $("buy-amount").value});
  if (!reply.error) announce(inHand());
});

listenToFelt(choose, takeDown);
$("play").onclick = play;
$("undo").onclick = () => move("undo");
$("repeat").onclick = () => move("repeat");
$("down").onclick = () => setTakingDown(!isTakingDown());
$("cash").onclick = askToCashOut;
$("buy").onclick = () => $("buying").showModal();
$("buy-no").onclick = () => $("buying").close();
for (const action of ["leave", "rejoin", "pass"]) $(action).onclick = () => act(action);
$("chip").oninput = showChip;

document.addEventListener("click", event => {
  const {chip, common, down} = event.target.dataset;
  if (common) choose(common);
  if (down) takeDown(down);
  if (chip) {
    $("chip").value = chip;
    setTakingDown(false);
    showChip();
  }
});

// The second click of a double click, or a held key, could press whatever took a button's place.
// Only chips and bets are meant to be pressed in quick succession.
document.addEventListener("click", event => {
  const isOnceOnly = event.target.matches("button:not([data-chip], [data-common], #undo, #play)");
  if (isOnceOnly && event.detail > 1) {
    event.preventDefault();
    event.stopPropagation();
  }
}, {capture: true});
document.addEventListener("keydown", event => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});

showChip();
keepPolling();
