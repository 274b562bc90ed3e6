import { type Actor, can } from "./access";
import { plural } from "./format";
import type { ErasureView } from "./views/erase";

export function mayErase(actor: Pick<Actor, "kind" | "permissions">): boolean {
  return actor.kind === "person" && can(actor, "install");
}

const NAMED_CARDS = 10;

/** The report in words, for the command line and the browser. */
export function erasureSections(view: ErasureView): { heading: string; lines: string[] }[] {
  const found = view.found.map(({ place, count, cards }) => {
    const more = cards.length > NAMED_CARDS ? ` and ${plural(cards.length - NAMED_CARDS, "other card")}` : "";
    return `${place}: ${count}${cards.length > 0 ? `, on ${cards.slice(0, NAMED_CARDS).join(", ")}${more}` : ""}`;
  });
  const nowhere = `No row, log or stored file. ${view.erased ? "The database's free space was cleared" : "Erasing still clears the database's free space"}.`;
  const warning = view.interrupted && !view.erased ? ["Erase the same text or file again, to finish it."] : [];
  return [
    { heading: "The last erase did not finish", lines: warning },
    { heading: view.erased ? "Erased from" : "Found in", lines: found.length > 0 ? found : [nowhere] },
    { heading: view.erased ? "As a result" : "If you erase it", lines: view.effects },
    { heading: "Backups that still hold it", lines: view.backups },
    { heading: "Muster cannot clean", lines: view.remains },
  ].filter(({ lines }) => lines.length > 0);
}
