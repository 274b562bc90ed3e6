import type { Parameters } from "fast-check";

function wholeNumber(name: string, usual: number): number {
  const text = process.env[name] ?? String(usual);
  if (!/^-?\d+$/.test(text)) throw new Error(`${name} must be a whole number, not "${text}".`);
  return Number(text);
}

/** The same few cases every time, unless FUZZ_SEED asks for others, or FUZZ_SCALE for that many times more. */
export function fuzzing(cases: number): Pick<Parameters, "seed" | "numRuns"> {
  return { seed: wholeNumber("FUZZ_SEED", 8), numRuns: cases * Math.max(1, wholeNumber("FUZZ_SCALE", 1)) };
}
