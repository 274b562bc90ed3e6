// What an approval sets off, in the words that every surface uses.
import { firstLine, plural } from "./format";
import type { Sequel } from "./views/card";

const NAMED = 2;

/** Completes "Approving …". */
export function whatApprovalStarts(sequels: Sequel[]): string {
  if (sequels.length === 0) return "marks the card done. No other card waits for it.";
  const starting = sequels.filter(({ obstacle }) => obstacle === null);
  const held = sequels.filter(({ obstacle }) => obstacle !== null);
  const names = starting.slice(0, NAMED).map((card) => `${nameOf(card)} (${card.assignee})`);
  if (starting.length > NAMED) names.push(plural(starting.length - NAMED, "other card"));
  const when = starting.some(({ queued }) => queued) ? " as slots come free" : "";
  return [
    names.length > 0
      ? `starts ${new Intl.ListFormat("en-GB").format(names)}${when}.`
      : "marks the card done, and starts nothing.",
    ...held.slice(0, NAMED).map((card) => `${nameOf(card)} will not start yet: ${card.obstacle}.`),
    ...(held.length > NAMED ? [`Nor will ${plural(held.length - NAMED, "other card")}.`] : []),
  ].join(" ");
}

function nameOf({ title }: Sequel): string {
  return `“${firstLine(title, 60)}”`;
}
