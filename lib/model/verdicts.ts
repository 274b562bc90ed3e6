import type { Metadata } from "./fields";

/** A verifier's verdict in a hand-off's metadata, under Hermes' key. */
export function verdictOf(metadata: Metadata | null | undefined): "pass" | "fail" | null {
  const said = typeof metadata?.gate === "string" ? metadata.gate.trim().toLowerCase() : "";
  if (/^pass(ed)?$/.test(said)) return "pass";
  return /^fail(ed)?$/.test(said) ? "fail" : null;
}

export const NO_VERDICT = 'The card is a check, and the reply has no line "Verdict: pass" or "Verdict: fail"';

const VERDICT_LINE = /^[^\w\n]*verdict\W+(pass|fail)(.*)/gim;

/** The same in prose. A pass must stand alone on its line, and no other line may say otherwise. */
export function verdictIn(answer: string): "pass" | "fail" | null {
  const lines = [...answer.matchAll(VERDICT_LINE)];
  if (lines.some(([, word]) => word?.toLowerCase() === "fail")) return "fail";
  return lines.some(([, , rest = ""]) => /^(ed)?[^\w?]*$/i.test(rest)) ? "pass" : null;
}
