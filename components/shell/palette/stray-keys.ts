/** After a pause this long, a person has seen that their field is gone. */
const PAUSE_MS = 1500;
const ENDS_TYPING = ["Enter", "Escape", "Tab"];

/** When a field vanishes in the middle of a word, the rest of that typing reaches no shortcut and no button. */
export function dropStrayKeys(fields: string, signal: AbortSignal): void {
  let typing: { field: Element; at: number } | undefined;
  const hear = (event: KeyboardEvent): void => {
    const { target, key, timeStamp: at } = event;
    const field = target instanceof Element ? target.closest(fields) : null;
    const isLost = typing && !typing.field.isConnected && at - typing.at < PAUSE_MS;
    if (field) {
      typing = ENDS_TYPING.includes(key) && !(key === "Enter" && isNewLine(event)) ? undefined : { field, at };
    } else if (typing && isLost && key !== "Escape" && key !== "Tab" && !event.ctrlKey && !event.metaKey) {
      typing.at = at;
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      typing = undefined;
    }
  };
  window.addEventListener("keydown", hear, { capture: true, signal });
  window.addEventListener(
    "pointerdown",
    () => {
      typing = undefined;
    },
    { capture: true, signal },
  );
}

function isNewLine({ target, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return target instanceof HTMLTextAreaElement && !ctrlKey && !metaKey;
}
