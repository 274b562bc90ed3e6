import { z } from "zod";
import { loadBoard } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { inReadTransaction, task } from "@/lib/platform/context";
import { PROBES, type Reading } from "./probes";
import { inline, listing, reportView } from "./text";

const SHOWN = 50;

const memory = z.record(z.string(), z.object({ subject: field.note, state: field.note, healthy: z.boolean() }));
type Memory = z.output<typeof memory>;

export const probeReport = task({
  summary: "Probe the fleet, and report what has changed since an earlier probe",
  route: "POST /boards/{board}/reports/probe",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug,
    previous: memory.optional().describe("The `readings` of the last probe. Without them, whatever is wrong is news"),
  }),
  output: reportView.extend({ readings: memory }),
  async run(scope, { board, previous }) {
    await inReadTransaction(scope, (ctx) => loadBoard(ctx, board));
    const found = (await Promise.all(PROBES.map((probe) => probe(scope, board)))).flat();
    const readings = Object.fromEntries(
      found.map(({ key, subject, state, healthy }) => [key, { subject, state, healthy }]),
    );
    const gone = Object.entries(previous ?? {})
      .filter(([key]) => !Object.hasOwn(readings, key))
      .map(
        ([, { subject, state, healthy }]) =>
          `${inline(subject, 200)}: ${healthy ? "gone" : "cleared"} (was ${inline(state)})`,
      );
    const changes = [...found.flatMap((reading) => changeOf(reading, previous) ?? []), ...gone];
    const heading = previous ? "Changes in the fleet" : "Trouble in the fleet";
    return { readings, text: listing(heading, changes.slice(0, SHOWN), changes.length) };
  },
});

function changeOf({ key, subject, state, healthy, detail }: Reading, previous?: Memory): string | null {
  const was = previous?.[key]?.state;
  if (was === state || (!previous && healthy)) return null;
  const past = previous ? ` (${was === undefined ? "new" : `was ${inline(was)}`})` : "";
  return `${subject}: ${state}${past}${detail ? `. ${inline(detail, 200)}` : ""}`;
}
