// Writing the table's state into the page.

import {$, element, patch, setText} from "./dom.js";
import {drawFelt} from "./felt.js";

const verb = document.body.dataset.verb;

/** An amount with commas. The server's digits are kept as they are. */
export function money(amount) {
  return amount.replace(/\d+/, whole => BigInt(whole).toLocaleString("en-US"));
}

/** The difference of two amounts, for display only. */
export function difference(more, less) {
  const places = Math.max(...[more, less].map(amount => amount.split(".")[1]?.length ?? 0));
  return money((more - less).toFixed(places).replace(/\.0+$/, ""));
}

export function playerOf(table) {
  return table.players.find(player => player.name === table.me);
}

/** Say something to a screen reader. */
export function announce(text) {
  $("spoken").append(element("p", {}, text));
  if ($("spoken").children.length > 5) $("spoken").firstChild.remove();
}

/** What the last event did to the player's bets, if anything. */
export function lastOutcome(table) {
  const result = table.results[0];
  return result?.number === table.number - 1 ? outcome(result) : "";
}

function outcome(result) {
  if (result.net > 0) return `You win ${money(result.net)}.`;
  if (result.net < 0) return `You lose ${money(result.net.slice(1))}.`;
  if (result.settlements.some(each => Number(each.net))) return "You break even.";
  return `Your ${result.settlements.map(settlementText).join(", ")}.`;
}

function settlementText({bet, result, net, becomes}) {
  const amount = money(net.replace("-", ""));
  const words = {
    win: `wins ${amount}`,
    lose: `loses ${amount}`,
    push: "pushes",
    travel: `travels to ${becomes}`,
  };
  return `${bet} ${words[result] ?? `is ${result}`}`;
}

function row(left, ...right) {
  return element("li", {}, element("span", {}, left), ...right);
}

function amountCell(amount) {
  return element("strong", {}, money(amount));
}

export function showTable(table) {
  const me = playerOf(table);
  const focused = document.activeElement;
  drawFelt(table.felt);
  showSeat(table, me);
  showResults(table, me);
  patch($("bets"), Object.entries(me?.bets ?? {}).map(betRow));
  patch($("players"), table.players.map(player => playerRow(player, table)));
  patch($("ledger"), table.ledger.map(entry => row(entry.kind, amountCell(entry.amount))));
  keepFocus(focused, me);
}

/** If the control that had the focus has gone, give the focus to the one that follows from it. */
function keepFocus(focused, me) {
  if (focused === document.body || focused.getClientRects().length) return;
  if (!me) $("sit").focus();
  else if (me.left) $("rejoin").focus();
  else if (focused.dataset.down) $("bets-heading").focus();
  else $("play").focus();
}

function showSeat(table, me) {
  const wasSeated = $("join").hidden;
  document.body.classList.toggle("playing", Boolean(me));
  $("join").hidden = Boolean(me);
  if (!me && wasSeated) $("name").value = table.name ?? "";
  setText("sit", table.name ? "Buy in again" : "Sit down");
  setText("bankroll", me ? money(me.bankroll) : "–");
  setText("staked", me ? difference(me.equity, me.bankroll) : "–");

  const isAway = Boolean(me?.left);
  for (const id of ["leave", "undo", "repeat", "down"]) $(id).hidden = isAway;
  $("rejoin").hidden = !isAway;
  const playing = table.players.filter(player => !player.left);
  $("pass").hidden = !me || table.turn.shooter !== table.me || playing.length < 2;
}

function betRow([name, bet]) {
  const label = bet.working ? name : `${name} (off)`;
  let last = element("small", {}, "must stay");
  if (bet.can_take_down) {
    last = element("button", {"data-down": name, "aria-label": `Take down ${name}`}, "Take down");
  }
  return row(label, amountCell(bet.stake), last);
}

function playerRow(player, table) {
  const notes = [];
  if (player.name === table.me) notes.push("you");
  if (player.name === table.turn.shooter) notes.push("has the dice");
  if (player.left) notes.push("sitting out");
  return row(player.name, element("small", {}, notes.join(", ")), amountCell(player.bankroll));
}

function eventClass(event) {
  return `event ${event.colour ?? "dice"}`;
}

function showResults(table, me) {
  patch($("recent"), table.recent.map(event => element("li", {class: eventClass(event)}, event.name)));
  patch($("results"), table.results.map(result => {
    const settled = result.settlements.map(settlementText).join(", ");
    return row(`${verb} ${result.number} (${result.event}): ${settled}`);
  }));

  const event = table.recent[0];
  if (!event) return;
  $("event").hidden = false;
  $("event").className = eventClass(event);
  setText("event", event.name);
  setText("call", table.call);

  // However often the others play, this player's result stays until she bets again.
  const result = table.results[0];
  let text = lastOutcome(table);
  if (!text && result && me && !Object.keys(me.bets).length) {
    text = `${verb} ${result.number}: ${outcome(result)}`;
  }
  setText("outcome", text);
  $("outcome").className = result?.net < 0 ? "lost" : "won";
}

/** Whose move it is: `text` for the eye, `news` for the ear, and the main button's state. */
export function turnOf(table) {
  const me = playerOf(table);
  const {shooter, ready} = table.turn;
  const seconds = Math.ceil(table.turn.seconds);
  const turn = {text: "Place your bets.", news: "", label: verb, mayPlay: Boolean(me), urgent: false};

  if (ready.length) {
    const amReady = ready.includes(table.me);
    turn.text = `${ready[0]} has called the spin. Last bets: ${seconds} s.`;
    if (amReady) turn.text = `Spinning in ${seconds} s, or when the others are ready.`;
    turn.news = `${ready[0]} has called the spin. Last bets, please.`;
    turn.label = amReady ? "Waiting" : "Spin now";
    turn.mayPlay &&= !amReady;
    turn.urgent = true;
  } else if (shooter && shooter === table.me) {
    turn.text = turn.news = "You have the dice.";
  } else if (shooter) {
    turn.text = turn.news = `${shooter} has the dice.`;
    if (me && seconds) turn.text += ` You may take them in ${seconds} s.`;
    if (me && !seconds) turn.text = turn.news = `${shooter} has the dice, but is idle. You may roll.`;
    turn.mayPlay &&= !seconds;
  }

  if (me?.left) {
    turn.text = turn.news = "You are sitting out. Your chips are kept for you.";
    turn.mayPlay = table.players.every(player => player.left);
  }
  const lastEntry = table.ledger[0];
  if (!me && lastEntry?.kind === "cash-out") turn.text = `You cashed out ${money(lastEntry.amount)}.`;
  return turn;
}
