import { mkdirSync, rmSync } from "node:fs";
import { z } from "zod";
import { loadBoard, toBoardView } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { plural } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { importResult } from "@/lib/model/views/transfer";
import { type Context, inReadTransaction, write } from "@/lib/platform/context";
import { type Column, columnsOf } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { randomHex } from "@/lib/platform/system/random";
import { CHECKSUMS, damaged, type Manifest } from "./format";
import { Renumbering } from "./renumbering";
import { findCounterparts } from "./repositories";
import { about, aboutRepositories, settle, whatIsMissing } from "./settle";
import { storeFiles, storeLogs, storeRows } from "./store";
import { CARRIED } from "./tables";
import { unpack } from "./unpack";
import { type Verified, verify } from "./verify";

interface Received {
  folder: string;
  archive: Verified;
  schema: Map<string, Column[]>;
}

export const importBoard = write({
  summary: "Import a board from its archive. It arrives as a new board, paused",
  route: "POST /board-imports",
  access: ["install"],
  upload: true,
  uploadLimit: { bytes: LIMITS.archiveBytes, of: "archive" },
  input: z.strictObject({
    as: field.boardSlug.optional().describe("The new board's slug; the one in the archive if omitted"),
    max_unpacked_gib: z.int().min(1).max(4096).default(1).describe("What any archive may unpack to, however small"),
  }),
  output: importResult,

  async prepare(ctx, input): Promise<Received> {
    if (!ctx.upload) throw new Refusal("invalid", "Send the archive's bytes as the body of the request.");
    const folder = ctx.app.home.path("tmp", `import-${randomHex(12)}`);
    mkdirSync(folder, { recursive: true });
    try {
      const unpacked = await unpack(ctx.upload, {
        folder,
        allowanceGib: input.max_unpacked_gib,
      });
      const schema = await inReadTransaction(ctx, schemaOf);
      return { folder, schema, archive: await verify(unpacked, schema) };
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      throw error;
    }
  },
  cleanUp: ({ folder }) => rmSync(folder, { recursive: true, force: true }),
  fingerprint: ({ archive }) => archive.entries.get(CHECKSUMS)?.sha256 ?? "",

  async run(ctx, input, { archive, schema }) {
    const { manifest } = archive;
    const slug = await freeSlug(ctx, manifest, input.as);
    // This writes events, so it comes before their numbers are planned.
    const repositories = await findCounterparts(ctx, manifest.repositories);
    const ids = await Renumbering.plan(ctx, archive, slug);
    const exportedAt = new Date(manifest.exported_at);
    const arrival = { ids, repositories, now: ctx.now.getTime(), exportedAt: exportedAt.getTime() };
    const counts: Record<string, number> = {};
    for (const [table, columns] of schema) counts[table] = await storeRows(ctx, archive, { table, columns }, arrival);
    if (slug !== manifest.board) await tellApart(ctx, slug);

    const forms = (archive.keys.get("Form") ?? []).filter((name) => ids.idOf("Form", name) !== name);
    const warnings = [
      ...(await settle(ctx, slug, exportedAt)),
      ...(await whatIsMissing(ctx, manifest, ids)),
      ...aboutRepositories(repositories),
      ...about(
        "Forms whose names were taken",
        forms.map((name) => `${name} is now ${ids.idOf("Form", name)}`),
      ),
    ];
    if (ids.renamed.size > 0)
      warnings.push(`New ids were drawn for ${plural(ids.renamed.size, "id")} already in use here.`);
    const payload = { from: manifest.board, exported_at: manifest.exported_at };
    await appendEvent(ctx, { kind: "board_imported", boardSlug: slug, payload });
    const board = await toBoardView(ctx, await loadBoard(ctx, slug));

    const { files, missing } = storeFiles(ctx.app.home, archive);
    if (missing > 0) warnings.push(`The archive lacks the content of ${plural(missing, "attached file")}.`);
    const logs = storeLogs(ctx.app.home, archive, ids);
    return { board, counts, files, logs, renamed: Object.fromEntries(ids.renamed), warnings };
  },
});

async function schemaOf({ db }: Context): Promise<Map<string, Column[]>> {
  const schema = new Map<string, Column[]>();
  for (const table of Object.keys(CARRIED)) schema.set(table, await columnsOf(db, table));
  return schema;
}

async function freeSlug(ctx: Context, manifest: Manifest, asked: string | undefined): Promise<string> {
  const slug = asked ?? field.boardSlug.safeParse(manifest.board).data;
  if (slug === undefined) throw damaged("its board has no valid slug");
  if (!(await ctx.db.board.findUnique({ where: { slug } }))) return slug;
  throw new Refusal(
    "conflict",
    `The board "${slug}" already exists, and an import never merges. Give the new one another slug.`,
    { field: "as", flag: "--as" },
  );
}

/** Lists show a board by its name, so a copy beside its original needs one of its own. */
async function tellApart(ctx: Context, slug: string): Promise<void> {
  const { name } = await loadBoard(ctx, slug);
  if ((await ctx.db.board.count({ where: { name } })) === 1) return;
  await ctx.db.board.update({ where: { slug }, data: { name: `${name} (${slug})` } });
}
