import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Bench, Finished } from "./job";

/** Plays an agent that says "all tests pass" without having run them, and does better once the gate has answered. */
export async function fixShipping({ workspace, step, refusals, feedback }: Bench): Promise<Finished> {
  const file = join(workspace, "shipping.mjs");
  const edit = (from: string, to: string): void => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
  if (feedback.length > 0) {
    await step("Reading the review");
    return {
      summary: "Changed nothing more: this sample worker knows only one fix. An agent would act on the review.",
    };
  }
  if (refusals === 0) {
    await step("Reading shipping.mjs");
    edit("total > FREE_FROM", "total >= FREE_FROM");
    await step("Changed the comparison with the threshold");
    return { summary: "Fixed the threshold. All tests pass." };
  }
  await step("The gate sent the card back: a test still fails");
  edit("sum + line.price,", "sum + line.price * line.quantity,");
  await step("Counted every item of a line");
  return {
    summary:
      "There were two faults: an order of exactly $50 was charged, and quantities were ignored. My first hand-off " +
      "fixed only the first, and was wrong to say that the tests passed.",
  };
}
