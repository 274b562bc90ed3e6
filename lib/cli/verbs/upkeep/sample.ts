import type { Command } from "@commander-js/extra-typings";
import { forgetBoard } from "../../current-board";
import { seconds } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";

export function sampleVerbs(program: Command, session: Session): void {
  const sample = verb(program, "sample", "Add or remove a sample board, whose cards run with no model or key");

  writeVerb(sample, "add", "Add the sample board and its lanes").action(async () => {
    await session.report(await session.write("sample.add", {}), ({ board, added }) => [
      added ? "Added the sample board. Its cards run while `muster up` does." : "The sample board is already there.",
      `See it with \`muster list --board ${board}\`.`,
    ]);
  });

  writeVerb(sample, "remove", "Cancel and hide the sample's cards, and remove its board and lanes")
    .alias("rm")
    .action(async () => {
      const removed = await session.write("sample.remove", {});
      forgetBoard(session.io, removed.board);
      await session.report(removed, () => "Removed the sample board.");
    });

  verb(sample, "work", "Work on the card of this run, as the sample's lanes do", { hidden: true })
    .option("--pace <seconds>", "the pause after each step, which lets a person follow along", seconds, 1.5)
    .action(async ({ pace }) => (await import("../../sample/work")).workOnSampleCard(session, pace));
}
