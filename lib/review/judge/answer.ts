import { z } from "zod";
import { VERDICTS } from "@/lib/model/checks";

const ECHOED_VERDICT = "it repeats a verdict that was written in the evidence";

/** What the judge is asked for. Findings come first, so that the verdict is written after the evidence is weighed. */
export function answerForm(criteria: number): z.ZodType {
  const numbers = Array.from({ length: criteria }, (_, index) => index + 1);
  return z.strictObject({
    findings: z
      .array(z.strictObject({ criterion: z.literal(numbers), evidence: z.string(), met: z.boolean() }))
      .length(criteria),
    reason: z.string(),
    verdict: z.enum(VERDICTS),
    wait_seconds: z.number().nullable(),
    wait_pid: z.number().nullable(),
  });
}

const lowerKeys = (value: unknown): unknown =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key.toLowerCase(), inner]))
    : value;

const word = z.string().trim().toLowerCase();
const prose = z.string().trim().catch("");
const target = z.coerce.number().positive().nullable().catch(null);
/** "Partly", like any other word that is not a yes, is a no. */
const met = z.union([z.boolean(), word.transform((said) => ["true", "yes", "met"].includes(said))]).nullish();

const finding = z.object({ criterion: z.union([z.number(), z.string()]).nullish(), met, evidence: prose });

const answer = z.object({
  verdict: word.pipe(z.enum(VERDICTS)),
  reason: prose,
  findings: z.array(z.preprocess(lowerKeys, finding)).nullish(),
  wait_seconds: target,
  wait_for_seconds: target,
  wait_pid: target,
  wait_on_pid: target,
});
export type Answer = z.output<typeof answer>;

/** Parses more loosely than `answerForm` asks, but refuses a verdict that already stood in the prompt. */
export function answerSchema(prompt: string): z.ZodType<Answer> {
  const shown = lettersOf(prompt);
  const isEcho = ({ verdict, reason }: Answer): boolean =>
    new RegExp(`verdict\\\\*["']\\s*:\\s*\\\\*["']\\s*${verdict}`, "i").test(prompt) &&
    (reason === "" || shown.includes(`reason${lettersOf(reason)}`));
  return z.preprocess(lowerKeys, answer).refine((given) => !isEcho(given), ECHOED_VERDICT);
}

/** What is left of a text however it is spaced, quoted or escaped. */
function lettersOf(text: string): string {
  return text
    .replace(/\\u([0-9a-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .toLowerCase()
    .replace(/\\[nrt]|[^\p{L}\p{N}]/gu, "");
}
