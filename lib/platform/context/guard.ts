import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import { type Change, changesSince, fieldLabel, quoted, type Seen } from "@/lib/model/seen";
import type { Context } from "./context";

/** What a write is about, as its sender could read it now. */
interface Sight {
  /** As a sentence begins with it: "t_1a2b3c4d", or 'The lane "coder"'. */
  subject: string;
  /** The JSON that shows the subject to this caller, and nothing that the caller may not read. */
  facts: Seen;
  /** For facts whose names are not known beforehand, such as ids. */
  says?: Sayings;
}

/** Each tells a change in better words than its values do. Null leaves out a change that another one implies. */
export type Sayings = Record<string, (change: Change, all: Change[]) => string | null>;

/** Lets a write take `seen`, and refuses the write if any field of `seen` has changed. */
export interface SeenGuard<Input> {
  look(ctx: Context, input: Input): Promise<Sight>;
  says?: Sayings;
}

/** The write has a field of its own that names what was seen, such as a hand-off's hash, and its handler checks it. */
interface FieldGuard {
  field: string;
}

export type Guard<Input> = SeenGuard<Input> | FieldGuard;

export const seenField = z
  .record(z.string(), z.unknown(), "must be a JSON object")
  .optional()
  .describe("Fields of the JSON that you read, with their values then; refused if one has changed");

export function takesSeen<Input>(guard: Guard<Input> | undefined): guard is SeenGuard<Input> {
  return guard !== undefined && "look" in guard;
}

export async function requireAsSeen<Input>(
  ctx: Context,
  guard: SeenGuard<Input>,
  input: Input,
  seen: Seen | undefined,
): Promise<void> {
  if (seen === undefined) return;
  const { subject, facts, says = guard.says } = await guard.look(ctx, input);
  const unknown = Object.keys(seen).find((field) => !Object.hasOwn(facts, field));
  if (unknown !== undefined) {
    const message = `seen has no field named ${quoted(unknown)}. Its fields are ${Object.keys(facts).join(", ")}.`;
    throw new Refusal("invalid", message, { field: "seen" });
  }
  const changed = changesSince(seen, facts);
  if (changed.length === 0) return;
  const message = `${subject} has changed since you saw it: ${tellChanges(changed, says)}. Nothing was done.`;
  throw new Refusal("conflict", message, { changed });
}

export function tellChanges(changed: Change[], says: Sayings = {}): string {
  return changed.flatMap((change) => (says[change.field] ?? sayPlainly)(change, changed) ?? []).join("; ");
}

function sayPlainly({ field, saw, now }: Change): string {
  return `its ${fieldLabel(field)} was ${quoted(saw)}, and is now ${quoted(now)}`;
}
