import type { JudgeBrief } from "./brief";

export interface Criterion {
  /** What a finding is filed under. */
  name: string;
  /** What the judge is asked. */
  question: string;
}

/** In the order in which the judge sees them numbered, from 1. */
export function criteriaOf({ title, contract }: JudgeBrief): Criterion[] {
  const clause = (label: string, text: string | null | undefined): Criterion[] =>
    text ? [{ name: `${label}: ${text}`, question: `${label}: ${text}` }] : [];
  const asked = { name: title, question: `The task is carried out as its title and description ask: ${title}` };
  return [
    clause("Outcome", contract?.outcome)[0] ?? asked,
    ...clause("Verification", contract?.verification),
    ...clause("Constraints", contract?.constraints),
    ...clause("Boundaries", contract?.boundaries),
    ...(contract?.criteria ?? []).map((text) => ({ name: text, question: text })),
  ];
}
