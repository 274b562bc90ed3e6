import type { Consent, DependentView, Removable } from "@/lib/model/dependents";
import { Refusal } from "@/lib/model/errors";
import { answersYes } from "./ask";
import type { Session } from "./session";
import { describeDependent, table } from "./text";

export function formatDependents(dependents: DependentView[]): string[] {
  const rows = dependents.map(({ label, board, effect }) => [label, board, effect]);
  return table(["DEPENDENT", "BOARD", "EFFECT"], rows, "Nothing depends on it.");
}

/** On a terminal, shows what a removal would break, and asks. Elsewhere the operation refuses it, and says the same. */
export async function askConsent(session: Session, subject: Removable, given: Consent): Promise<Consent> {
  if (given.force || given.dependents || session.options.json || session.io.stdin().isTTY !== true) return {};
  const dependents = await session.call("dependents.list", subject);
  if (!dependents.some(({ breaks }) => breaks)) return {};
  session.print.note(formatDependents(dependents).join("\n"));
  if (await answersYes(session, "Go ahead?")) return { dependents: dependents.map(({ key }) => key) };
  throw new Refusal("conflict", "It was not confirmed, so nothing was done.");
}

function warnings({ dependents }: { dependents: DependentView[] }): string[] {
  return dependents.filter(({ breaks }) => breaks).map(describeDependent);
}

/** The settings of a plain verb that removes such a thing. */
export function removing(kind: Removable["kind"]): {
  adjust(input: Consent & { name?: string; address?: string }, session: Session): Promise<Consent>;
  warnings: typeof warnings;
} {
  return {
    adjust: (input, session) => askConsent(session, { kind, name: input.address ?? input.name ?? "" }, input),
    warnings,
  };
}
