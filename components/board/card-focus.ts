// A card that changes column is another element, so the focus would fall back to the top of the page.

const ABOUT_A_CARD = "[role=dialog], [role=menu], [data-bulk]";

/** The card that has the focus, or that the open dialog is about. */
let followed: string | undefined;
/** After the person's own move: who gets the focus if the card has gone out of sight, nearest first. */
let heirs: string[] = [];
let byKeyboard = false;

export function cardLinkAround(element: Element): HTMLElement | undefined {
  return element.closest("[data-stack] li")?.querySelector<HTMLElement>("[data-card-link]") ?? undefined;
}

function linkOf(id: string): HTMLElement | undefined {
  return document.querySelector<HTMLElement>(`[data-stack] [data-card-link="${CSS.escape(id)}"]`) ?? undefined;
}

/** Gives a card the focus whenever nothing has it. `column` holds the ids of the cards that it is leaving. */
export function followCard(id: string, column: string[] = []): void {
  const place = column.indexOf(id);
  followed = id;
  heirs = byKeyboard && place >= 0 ? [...column.slice(place + 1), ...column.slice(0, place).reverse(), id] : [];
}

/** Keeps the focus on its card, until the returned function is called. */
export function keepCardFocus(): () => void {
  const controller = new AbortController();
  const options = { capture: true, signal: controller.signal };
  window.addEventListener("focusin", noteFocus, options);
  window.addEventListener("keydown", noteInput, options);
  window.addEventListener("pointerdown", noteInput, options);
  const changes = new MutationObserver(restore);
  changes.observe(document.body, { subtree: true, childList: true });
  return () => {
    controller.abort();
    changes.disconnect();
    followed = undefined;
  };
}

function noteFocus({ target }: Event): void {
  if (!(target instanceof Element) || target.closest(ABOUT_A_CARD)) return;
  const id = cardLinkAround(target)?.dataset.cardLink;
  if (id !== followed) heirs = [];
  followed = id;
}

function noteInput(event: Event): void {
  byKeyboard = event.type === "keydown";
  if (byKeyboard) return;
  heirs = [];
  noteFocus(event);
}

function restore(): void {
  if (!followed || document.activeElement !== document.body) return;
  if (document.querySelector("[role=dialog], [role=menu]")) return;
  const ownMove = heirs.length > 0;
  const next = linkOf(followed) ?? (ownMove ? heir() : undefined);
  next?.focus({ preventScroll: !ownMove });
}

/** The last resort is the first heading that can be opened, since the card went into a folded column. */
function heir(): HTMLElement | null {
  for (const id of heirs) {
    const link = linkOf(id);
    if (link) return link;
  }
  return document.querySelector<HTMLElement>("main h2 button:enabled");
}
