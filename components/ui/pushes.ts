// Notices elements that the page has pushed to another place, and marks them `data-pushed` for a moment.
import { ARMING_MS } from "./use-armed";

/** A ticking age nudges its neighbours by less than this, which turns no press into another. */
const NUDGE_PX = 12;

interface Point {
  x: number;
  y: number;
}

interface Place {
  onScreen: Point;
  /** Scrolling does not change it. */
  inLayout: Point;
}

const watched = new Map<HTMLElement, Place | undefined>();
const timers = new WeakMap<HTMLElement, number>();
let watching: AbortController | undefined;
let due = false;
let pressed = false;

/** Returns the function that stops watching it. */
export function watchPlace(element: HTMLElement): () => void {
  watching ??= watchPage();
  watched.set(element, undefined);
  checkBeforePaint();
  return () => {
    watched.delete(element);
    if (watched.size > 0) return;
    watching?.abort();
    watching = undefined;
  };
}

function watchPage(): AbortController {
  const controller = new AbortController();
  const options = { capture: true, signal: controller.signal };
  const changes = new MutationObserver(checkBeforePaint);
  const attributeFilter = ["class", "open", "hidden"];
  changes.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter });
  controller.signal.addEventListener("abort", () => changes.disconnect());
  pressed = false;
  const press = ({ type }: Event): void => {
    pressed = type === "pointerdown";
    checkBeforePaint();
  };
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) document.addEventListener(type, press, options);
  // A picture that loads and a field that grows push things too, with no change to the document.
  for (const type of ["load", "input"]) document.addEventListener(type, checkBeforePaint, options);
  window.addEventListener("resize", checkBeforePaint, options);
  return controller;
}

function checkBeforePaint(): void {
  if (due) return;
  due = true;
  requestAnimationFrame(() => {
    due = false;
    // A press that began on a control in its place is meant for it.
    if (!pressed) check();
  });
}

function check(): void {
  const places = [...watched].map(([element, was]) => ({ element, was, now: placeOf(element) }));
  for (const { element, was, now } of places) {
    watched.set(element, now);
    if (!was || !now || !isApart(was.onScreen, now.onScreen) || !isApart(was.inLayout, now.inLayout)) continue;
    element.toggleAttribute("data-pushed", true);
    clearTimeout(timers.get(element));
    const timer = window.setTimeout(() => element.removeAttribute("data-pushed"), ARMING_MS);
    timers.set(element, timer);
  }
}

function placeOf(element: HTMLElement): Place | undefined {
  const { x, y, width } = element.getBoundingClientRect();
  if (width === 0) return undefined;
  const inLayout = { x: 0, y: 0 };
  for (let box: Element | null = element; box instanceof HTMLElement; box = box.offsetParent) {
    inLayout.x += box.offsetLeft;
    inLayout.y += box.offsetTop;
  }
  return { onScreen: { x, y }, inLayout };
}

function isApart(a: Point, b: Point): boolean {
  return Math.hypot(a.x - b.x, a.y - b.y) > NUDGE_PX;
}
