import type { Command } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { runIdOption } from "../../options";
import { group, plain } from "../../plain";
import { writeVerb } from "../../program";
import type { Session } from "../../session";

/** Only a new intent succeeds, so that `muster intent begin KEY && act` never acts twice. */
const EXIT_CODES = { new: 0, done: 3, unknown: 4 };

export const intentVerb = group("intent", "Record a side effect, so that a retry does not repeat it", [
  beginVerb,
  plain("done <key> <result...>", "intents.finish", (_, { key }) => `Recorded the result of ${key}`, {
    fields: { id: { flag: "--card <id>", help: "the worker's own unless given" } },
  }),
  plain("list [id]", "intents.list", formatIntents),
]);

function beginVerb(intent: Command, session: Session): void {
  writeVerb(intent, "begin", "Before the side effect. Exits 0 if it is new, 3 if done, 4 if its outcome is unknown")
    .argument("<key>", "the same on every attempt")
    .option("--card <id>", "the worker's own unless given")
    .option("--description <text>", "what it does, and how to check for it")
    .addOption(runIdOption())
    .action(async (key, { card, description }) => {
      const begun = await session.write("intents.begin", { ...session.guardedCard(card), key, description });
      session.exitCode = EXIT_CODES[begun.state];
      await session.report(begun, () => (begun.state === "new" ? "new" : formatOutcome(begun)));
    });
}

function formatIntents(intents: Output<"intents.list">): string[] {
  return intents.length > 0 ? intents.map((each) => `${each.key}  ${formatOutcome(each)}`) : ["No intents."];
}

function formatOutcome({ result }: Output<"intents.finish">): string {
  return result === null ? "begun, outcome unknown" : `done: ${result}`;
}
