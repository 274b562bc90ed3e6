import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { findUnused, forgetWorkspace, spentWorkspaces } from "@/lib/fleet/dispatch";
import { addSeconds } from "@/lib/model/time";
import { inReadTransaction, inWriteTransaction, type TaskContext, task } from "@/lib/platform/context";
import { RunLog } from "@/lib/platform/run-logs";
import { removeLeftovers, removeScratch } from "@/lib/platform/workspaces";

const DAY_SECONDS = 86_400;

export const collectGarbage = task({
  summary: "Remove archived cards' workspaces, and old logs. History is never removed",
  route: "POST /gc",
  access: ["install"],
  input: z.strictObject({ log_retention_days: z.int().min(0).max(36_500).default(30) }),
  output: z.object({ workspaces: z.int(), logs: z.int() }),
  async run(ctx, { log_retention_days }) {
    const now = ctx.app.clock.now();
    removeAbandonedUploads(ctx, addSeconds(now, -DAY_SECONDS));
    await removeLeftovers(ctx.app.home, (asked) => inReadTransaction(ctx, (inner) => findUnused.run(inner, asked)));
    return {
      workspaces: await removeWorkspaces(ctx),
      logs: await removeLogs(ctx, addSeconds(now, -log_retention_days * DAY_SECONDS)),
    };
  },
});

async function removeWorkspaces(outer: TaskContext): Promise<number> {
  let count = 0;
  for (;;) {
    // Checkouts are left to the runner, since it takes git to tell whether one can go.
    const spent = (await inReadTransaction(outer, (ctx) => spentWorkspaces.run(ctx, {}))).filter(
      ({ worktree }) => !worktree,
    );
    if (spent.length === 0) return count;
    for (const place of spent) {
      const removed = await removeScratch(outer.app.home, place);
      await inWriteTransaction(outer, (ctx) => forgetWorkspace.run(ctx, { card: place.card, removed }, undefined));
      count += Number(removed);
    }
  }
}

async function removeLogs(outer: TaskContext, before: Date): Promise<number> {
  const { home } = outer.app;
  let count = 0;
  for (const boardSlug of realFolders(home.logs)) {
    const ids = realFolders(join(home.logs, boardSlug))
      .filter((name) => /^\d{1,9}$/.test(name))
      .map(Number);
    const old = await inReadTransaction(outer, ({ db }) =>
      db.run.findMany({
        where: { id: { in: ids }, boardSlug, releasedAt: { lte: before } },
        select: { id: true, boardSlug: true },
      }),
    );
    for (const run of old) rmSync(new RunLog(home, run).folder, { recursive: true, force: true });
    count += old.length;
  }
  return count;
}

/** What a crash in the middle of an upload, or of a transfer between hosts, leaves behind. */
function removeAbandonedUploads({ app }: TaskContext, before: Date): void {
  const folder = app.home.path("tmp");
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    const ours = stats?.isDirectory() ? /^import-[0-9a-f]{24}$/ : /^([0-9a-f]{24}|parcel-\d+)$/;
    if (stats && ours.test(name) && stats.mtime < before) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

/** Symbolic links are left out. */
function realFolders(parent: string): string[] {
  const entries = existsSync(parent) ? readdirSync(parent, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
}
