import { existsSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type CardRow, openParents, reconsider } from "@/lib/cards";
import { blobPath, keepBlob } from "@/lib/cards/attachments";
import { needOf, openAttention, resolveAttention } from "@/lib/cards/attention";
import { SYSTEM } from "@/lib/model/access";
import { inWriteTransaction, type WriteContext } from "@/lib/platform/context";
import {
  ATTENTION_RULE,
  addParts,
  missingParts,
  ORPHAN_RULE,
  READY_RULE,
  RECOMPUTED_RULES,
  recompute,
} from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { listBackups } from "@/lib/platform/system/backup-catalog";
import type { Home } from "@/lib/platform/system/home";
import { randomHex } from "@/lib/platform/system/random";
import { copyFlushed, holds, makeFolder, objectPath, type Site, withApp } from "@/lib/upkeep/backups";
import { SCHEMA_RULE, type Survey } from "./survey";

/** Each fix works its answer out again under the write lock, so Muster may be running. */
export async function fixFaults(site: Site, { faults, lostBlobs }: Survey, keptIn: string): Promise<void> {
  const { home } = site;
  const culprits = (...rules: string[]): string[] =>
    faults.flatMap((fault) => (rules.includes(fault.rule) ? fault.culprits : []));
  if (culprits(SCHEMA_RULE).length > 0) addParts(home.database, missingParts(home.database));
  recompute(
    home.database,
    RECOMPUTED_RULES.filter((rule) => culprits(rule).length > 0),
  );
  const backups = lostBlobs.length > 0 ? listBackups(home).map(({ path }) => path) : [];
  for (const blob of lostBlobs) recoverBlob(home, blob, backups, keptIn);

  await withApp(site, home, async (app) => {
    const change = (work: (ctx: WriteContext) => Promise<void>): Promise<void> =>
      inWriteTransaction({ app, actor: SYSTEM }, work);
    for (const id of culprits(READY_RULE, ORPHAN_RULE)) await change((ctx) => followParents(ctx, id));
    for (const id of culprits(ATTENTION_RULE)) await change((ctx) => renewAttention(ctx, id));
    await change((ctx) =>
      appendEvent(ctx, { kind: "fleet_repaired", payload: { rules: faults.map(({ rule }) => rule) } }),
    );
  });
}

/** Never opens a card: if a link was lost, that would start its work too early. */
async function followParents(ctx: WriteContext, id: string): Promise<void> {
  const card = (await ctx.db.card.findUniqueOrThrow({ where: { id } })) as CardRow;
  if (card.reference || (await openParents(ctx, id)).length > 0) await reconsider(ctx, card);
}

async function renewAttention(ctx: WriteContext, id: string): Promise<void> {
  const card = await ctx.db.card.findUniqueOrThrow({ where: { id } });
  const need = needOf(card);
  await resolveAttention(ctx, id);
  if (need) await openAttention(ctx, id, { ...need, title: card.title, boardSlug: card.boardSlug, cardId: id });
}

function recoverBlob(home: Home, { sha256 }: { sha256: string }, backups: readonly string[], keptIn: string): void {
  const source = backups.map((backup) => objectPath(backup, sha256)).find((path) => holds(path, sha256));
  if (!source) return;
  const [draft, target] = [home.path("tmp", randomHex(12)), blobPath(home, sha256)];
  try {
    const content = copyFlushed(source, draft, 0o400);
    if (content.sha256 !== sha256) return;
    if (existsSync(target)) {
      const aside = join(keptIn, "damaged-files", sha256);
      makeFolder(dirname(aside));
      renameSync(target, aside);
    }
    keepBlob(home, { path: draft, ...content });
  } finally {
    rmSync(draft, { force: true });
  }
}
