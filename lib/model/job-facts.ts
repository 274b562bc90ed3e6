// What a write to a job can name as seen. The server and the pages share it.
import type { JobSpec } from "./jobs";
import type { Seen } from "./seen";

const TEMPLATE_BLANKS: Record<keyof NonNullable<JobSpec["card"]>, unknown> = {
  title: null,
  body: null,
  assignee: null,
  tenant: null,
  repo: null,
  priority: null,
  triage: false,
  review: null,
  gates: [],
  consequence: null,
  goal_mode: false,
};

/** Each field of the card's template under a name of its own, such as `card.title`, so that it is edited alone. */
export function templateFacts(card: JobSpec["card"]): Seen {
  const given: Seen = card ?? {};
  return Object.fromEntries(
    Object.entries(TEMPLATE_BLANKS).map(([key, blank]) => [`card.${key}`, given[key] ?? blank]),
  );
}

/** The inverse, for those of the fields that are a template's. */
export function splitTemplate(fields: Seen): { card: Seen; rest: Seen } {
  const entries = Object.entries(fields);
  return {
    card: Object.fromEntries(
      entries.flatMap(([key, value]) => (key.startsWith("card.") ? [[key.slice(5), value]] : [])),
    ),
    rest: Object.fromEntries(entries.filter(([key]) => !key.startsWith("card."))),
  };
}
