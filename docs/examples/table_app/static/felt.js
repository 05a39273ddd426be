// The felt: drawing it, and choosing an area by mouse, touch or keyboard.

import {$, patch, setText} from "./dom.js";

const felt = $("felt");
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
const onPhone = matchMedia("(max-width: 900px), (max-height: 480px)");
// In milliseconds. A double tap to zoom in must not also bet.
const DOUBLE_TAP = 400;
// Where a phone's view of the felt starts.
const FIRST_IN_VIEW = {craps: "place 6", roulette: "straight 5"};

export function drawFelt(markup) {
  const isFirst = !felt.firstChild;
  const svg = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  felt.style.setProperty("--natural-width", `${svg.viewBox.baseVal.width}px`);
  patch(felt, [svg]);
  if (isFirst) {
    const area = felt.querySelector(`[data-bet="${FIRST_IN_VIEW[document.body.dataset.game]}"]`);
    if (area) zoomTo(...middle(area));
  }
}

/** Call `choose` or `takeDown` with the name of a bet, when the player picks its area. */
export function listenToFelt(choose, takeDown) {
  let zoomedAt = -Infinity;
  felt.addEventListener("click", event => {
    const area = event.target.closest("[data-bet]");
    // The areas of the whole felt are too small for a finger, so a tap there only zooms in.
    if (onPhone.matches && felt.classList.contains("whole")) {
      zoomTo(event.clientX, event.clientY);
      zoomedAt = event.timeStamp;
    } else if (area && event.timeStamp - zoomedAt > DOUBLE_TAP) {
      choose(area.dataset.bet);
    }
  });
  felt.addEventListener("keydown", event => {
    const area = event.target.closest("[data-bet]");
    if (!area || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) neighbour(area, ...ARROWS[event.key])?.focus();
    else if (event.key === "Escape") $("play").focus();
    else if (event.key === "Delete" || event.key === "Backspace") takeDown(area.dataset.bet);
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (!event.repeat) choose(area.dataset.bet);
    event.preventDefault();
  });
  $("zoom").addEventListener("click", () => {
    if (felt.classList.contains("whole")) zoomTo(...middle(felt));
    else showWhole(true);
  });
}

function showWhole(whole) {
  felt.classList.toggle("whole", whole);
  setText("zoom", whole ? "Zoom in" : "Whole felt");
}

/** Show the felt large, centred on what is now at this point of the screen. */
function zoomTo(x, y) {
  const svg = felt.firstChild;
  const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM().inverse());
  showWhole(false);
  const moved = point.matrixTransform(svg.getScreenCTM());
  const [middleX, middleY] = middle(felt);
  felt.scrollBy(moved.x - middleX, moved.y - middleY);
}

function middle(area) {
  const box = area.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** The nearest area in a direction. One that is straight ahead beats one that is to the side. */
function neighbour(area, across, down) {
  const [fromX, fromY] = middle(area);
  let nearest = null;
  let least = Infinity;
  for (const other of felt.querySelectorAll("[data-bet][tabindex]")) {
    const [x, y] = middle(other);
    const ahead = (x - fromX) * across + (y - fromY) * down;
    const aside = Math.abs((x - fromX) * down + (y - fromY) * across);
    const distance = ahead + 3 * aside;
    if (ahead > 1 && distance < least) {
      nearest = other;
      least = distance;
    }
  }
  return nearest;
}
