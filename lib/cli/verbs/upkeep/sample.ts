import type { Command } from "@commander-js/extra-typings";
import { forgetBoard } from "../../current-board";
import { seconds } from "../../options";
import { addFields, readFields } from "../../plain";
import { verb, writeVerb } from "../../program";
import { askConsent, removing } from "../../removal";
import type { Session } from "../../session";

export function sampleVerbs(program: Command, session: Session): void {
  const sample = verb(program, "sample", "Add or remove a sample board, whose cards run with no model or key");

  writeVerb(sample, "add", "Add the sample board and its lanes").action(async () => {
    await session.report(await session.write("sample.add", {}), ({ board, added }) => [
      added ? "Added the sample board. Its cards run while `muster up` does." : "The sample board is already there.",
      `See it with \`muster list --board ${board}\`.`,
    ]);
  });

  const remove = writeVerb(sample, "remove", "Cancel and hide the sample's cards, and remove its board and lanes");
  const sources = addFields(remove.alias("rm"), "sample.remove", [], {});
  remove.action(async () => {
    const given = await readFields<"sample.remove">(sources, session);
    const board = (await session.call("boards.list", { archived: true })).find((one) => one.sample);
    const asked = board && (await askConsent(session, { kind: "sample", name: board.slug }, given));
    const removed = await session.write("sample.remove", { ...given, ...asked });
    forgetBoard(session.io, removed.board);
    await session.report(removed, () => "Removed the sample board.");
    session.warn(...removing("sample").warnings(removed));
  });

  verb(sample, "work", "Work on the card of this run, as the sample's lanes do", { hidden: true })
    .option("--pace <seconds>", "the pause after each step, which lets a person follow along", seconds, 1.5)
    .action(async ({ pace }) => (await import("../../sample/work")).workOnSampleCard(session, pace));
}
