// Both operations are tasks, which keep no receipt, and both take the text in a request's body, which is never logged.
import { z } from "zod";
import { indexBatch } from "@/lib/cards/search";
import { mayErase } from "@/lib/model/erase";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { erasureView } from "@/lib/model/views/erase";
import { forbid, inWriteTransaction, type TaskContext, task } from "@/lib/platform/context";
import { dropFreedBytes, purgeIndex } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { maintaining } from "@/lib/platform/system/locks";
import { blankInFiles } from "./files";
import { Needle } from "./needle";
import { eraseInRows } from "./rows";
import { type Plan, searchForFile, searchForText } from "./search";
import { dropUploads, eraseFile } from "./stored-files";

const target = z.strictObject({
  text: field.note.optional(),
  attachment_id: field.rowId.optional().describe("In place of a text"),
});

export const previewErasure = task({
  summary: "Show where a text or a file occurs, before erasing it",
  route: "POST /erase/preview",
  access: ["install"],
  input: target,
  output: erasureView,
  async run(scope, input) {
    requirePerson(scope);
    const { findings } = await search(scope, input);
    return findings.toView({ erased: false, interrupted: await wasInterrupted(scope) });
  },
});

export const erase = task({
  summary: "Erase a text or a file from everything that Muster stores. It cannot be undone",
  route: "POST /erase",
  access: ["install"],
  input: target,
  output: erasureView,
  async run(scope, input) {
    requirePerson(scope);
    // A backup that was taken meanwhile would hold the text, and not be named.
    return maintaining(scope.app.home, "run of `muster erase`", async () => {
      const plan = await search(scope, input);
      const interrupted = await wasInterrupted(scope);
      const payload = { what: plan.needle ? "text" : "file", attachment: input.attachment_id } as const;
      await inWriteTransaction(scope, (ctx) => appendEvent(ctx, { kind: "erase_started", payload }));
      await carryOut(scope, plan);
      const outcome = { ...payload, cards: plan.findings.cards.size, backups: plan.findings.backups.length };
      await inWriteTransaction(scope, (ctx) => appendEvent(ctx, { kind: "erase_finished", payload: outcome }));
      return plan.findings.toView({ erased: true, interrupted });
    });
  },
});

function requirePerson({ actor }: TaskContext): void {
  if (mayErase(actor)) return;
  throw forbid(
    "Erasing takes the own credential of an admin who is a person. Sign in, or set MUSTER_TOKEN to that person's token.",
  );
}

function search(scope: TaskContext, { text, attachment_id }: z.output<typeof target>): Promise<Plan> {
  if (text !== undefined && attachment_id === undefined) return searchForText(scope, new Needle(text));
  if (text === undefined && attachment_id !== undefined) return searchForFile(scope, attachment_id);
  throw new Refusal("invalid", "Give either a text or an attachment.");
}

/** Each step leaves the data sound and can be repeated, so an erase that was cut short is finished by running it again. */
async function carryOut(scope: TaskContext, { needle, logs, files, uploads }: Plan): Promise<void> {
  const { app } = scope;
  const told = new Set<string>();
  for (const sha256 of files) await eraseFile(scope, sha256, needle, told);
  await dropUploads(scope, uploads);
  if (!needle) return;
  for (const paths of logs) await blankInFiles(paths, needle);
  await eraseInRows(scope, needle, told);
  // Even if no row held it: the index and the free pages remember what was edited away.
  while (await indexBatch(app));
  await purgeIndex(app.database);
  if (await dropFreedBytes(app.home.database)) return;
  throw new Refusal(
    "conflict",
    "The text is gone from rows, logs and files, but not yet from the database file's free space, because another " +
      "program, or an export, is in the middle of using the database. Erase it again when that has finished.",
  );
}

async function wasInterrupted({ app }: TaskContext): Promise<boolean> {
  const where = { kind: { in: ["erase_started", "erase_finished"] } };
  const last = await app.database.read((db) => db.event.findFirst({ where, orderBy: { id: "desc" } }));
  return last?.kind === "erase_started";
}
