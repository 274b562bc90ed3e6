import type { Blueprint, Filled } from "../blueprint";
import { deliver, LANE, text } from "../slots";
import { splitList } from "../values";

interface Prompted extends Pick<Blueprint, "key" | "title" | "description" | "category" | "slots"> {
  /** Completes "Its lane must be able to". */
  ability?: string;
  /** A skill that comes with Hermes. */
  skill?: string;
  /** The slot that tells two jobs of this blueprint apart, and so goes into the job's name. */
  subject?: string;
  /** Each run is given the last one's output. */
  remembers?: true;
  schedule?(values: Filled): string;
  prompt(values: Filled): string;
}

export const SILENT = "answer with exactly [SILENT]";

/** A built-in blueprint that puts a prompt to a lane. */
export function prompted({
  ability,
  skill,
  subject,
  remembers,
  schedule,
  prompt,
  slots,
  ...about
}: Prompted): Blueprint {
  const skills = skill
    ? [text("skills", "Skills", { default: skill, help: "Names with commas between them, or none" })]
    : [];
  const honesty = `For this you must be able to ${ability}. If you cannot, say what you lack, and invent nothing.`;
  return {
    ...about,
    source: "built-in",
    needs: ability ? `Its lane must be able to ${ability}.` : "Its lane needs only a model, and no tools.",
    slots: [...slots, LANE, ...skills, deliver()],
    job: (values) => ({
      name: subject ? `${about.title}: ${values.get(subject)}` : about.title,
      schedule: schedule?.(values) ?? values.cron,
      prompt: `${prompt(values)}\n\n${ability ? honesty : "You need no tools for this."} Your answer is sent as it stands.`,
      skills: splitList(values.get("skills")).filter((name) => name.toLowerCase() !== "none"),
      context_from: remembers ? ["self"] : [],
    }),
  };
}
