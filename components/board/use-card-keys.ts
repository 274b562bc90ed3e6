import { useLayoutEffect } from "react";
import { cardLinkAround, keepCardFocus } from "./card-focus";

const CARD = "[data-stack] [data-card-link]";
const BUSY = "[role=dialog], [role=menu], [data-in-hand]";

type Step = (from: HTMLElement) => HTMLElement | undefined;

const STEPS: Record<string, Step> = {
  ArrowDown: (from) => along(from, 1),
  j: (from) => along(from, 1),
  ArrowUp: (from) => along(from, -1),
  k: (from) => along(from, -1),
  ArrowRight: (from) => across(from, 1),
  l: (from) => across(from, 1),
  ArrowLeft: (from) => across(from, -1),
  h: (from) => across(from, -1),
};

/** Moves the focus between cards. A column always renders a few beyond its edge, so the next one is there. */
export function useCardKeys(): void {
  useLayoutEffect(keepCardFocus, []);
  useLayoutEffect(() => {
    // The keys go on from the last card that had the focus.
    let lastId: string | undefined;
    const remember = ({ target }: FocusEvent): void => {
      lastId = target instanceof HTMLElement ? (cardLinkAround(target)?.dataset.cardLink ?? lastId) : lastId;
    };
    const move = (event: KeyboardEvent): void => {
      const step = STEPS[event.key];
      const { target } = event;
      if (!step || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      if (!(target instanceof HTMLElement) || takesKeys(target) || document.querySelector(BUSY)) return;
      const from = cardLinkAround(target);
      const cards = cardsIn(document);
      const next = from ? step(from) : (cards.find((card) => card.dataset.cardLink === lastId) ?? cards[0]);
      if (from || next) event.preventDefault();
      next?.focus({ preventScroll: true });
      next?.scrollIntoView({ block: "nearest", inline: "nearest" });
    };
    // On the window, so that whatever else wants these keys has had them first.
    window.addEventListener("keydown", move);
    window.addEventListener("focusin", remember);
    return () => {
      window.removeEventListener("keydown", move);
      window.removeEventListener("focusin", remember);
    };
  }, []);
}

function takesKeys(element: HTMLElement): boolean {
  return element.matches("input:not([type=checkbox]), textarea, select, [data-editing] *");
}

function cardsIn(root: ParentNode, selector = CARD): HTMLElement[] {
  return [...root.querySelectorAll<HTMLElement>(selector)];
}

/** Up or down a column, and on into the next swimlane. */
function along(from: HTMLElement, direction: 1 | -1): HTMLElement | undefined {
  const status = from.closest<HTMLElement>("[data-stack]")?.dataset.stack;
  const cards = cardsIn(document, `[data-stack="${status}"] [data-card-link]`);
  return cards[cards.indexOf(from) + direction];
}

/** To the card at the same height in the next column that has any. */
function across(from: HTMLElement, direction: 1 | -1): HTMLElement | undefined {
  const stack = from.closest<HTMLElement>("[data-stack]");
  const row = stack?.parentElement?.parentElement;
  if (!stack || !row) return undefined;
  const stacks = cardsIn(row, "[data-stack]:has([data-card-link])");
  const next = stacks[stacks.indexOf(stack) + direction];
  const { top } = from.getBoundingClientRect();
  const distance = (card: HTMLElement): number => Math.abs(card.getBoundingClientRect().top - top);
  return next && cardsIn(next).sort((a, b) => distance(a) - distance(b))[0];
}
