import { rmSync } from "node:fs";
import { LOCAL_HOST } from "@/lib/model/access";
import { choreJson } from "@/lib/model/json-columns";
import { addSeconds } from "@/lib/model/time";
import type { ChoreAnswer, ChoreRequest } from "@/lib/model/views/git-work";
import { type Context, inReadTransaction, type TaskContext, type WriteContext, waitFor } from "@/lib/platform/context";
import type { Prisma, Repository } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import type { Home } from "@/lib/platform/system/home";
import { isAlive } from "@/lib/platform/system/processes";
import { briefFor, hostAnswers } from "./store";

const KEPT_SECONDS = 3600;

/** Asks a host's runner for a piece of git work, since the web server runs none. */
export async function askChore(ctx: WriteContext, host: string, request: ChoreRequest): Promise<number> {
  await dropChores(ctx, { doneAt: { lt: addSeconds(ctx.now, -KEPT_SECONDS) } });
  const row = { host, askedBy: ctx.actor.host, request: choreJson.request.write(request), createdAt: ctx.now };
  const { id } = await ctx.db.direct.insert("Chore", row);
  await appendEvent(ctx, { kind: "chore_asked", payload: { host, kind: request.kind } });
  return id;
}

/** Has a host say what is at its place, once its runner is there. */
export async function askToLook(ctx: WriteContext, repository: Repository, host: string): Promise<void> {
  const brief = await briefFor(ctx, repository, host);
  await askChore(ctx, host, { kind: "look", repository: brief, branch: repository.branch });
}

export async function dropChores(ctx: WriteContext, where: Prisma.ChoreWhereInput): Promise<void> {
  for (const { id } of await ctx.db.chore.findMany({ where, select: { id: true } })) {
    await ctx.db.chore.deleteMany({ where: { id } });
    rmSync(transitPath(ctx.app.home, id), { force: true });
  }
}

/** Where a chore's parcel waits until the host that asked has fetched it. */
export function transitPath(home: Home, choreId: number): string {
  return home.path("tmp", `parcel-${choreId}`);
}

/** "absent" while no runner on the chore's host answers, and null if `limitMs` passes first. */
export function awaitChore(scope: TaskContext, id: number, limitMs?: number): Promise<ChoreAnswer | "absent" | null> {
  const look = async (ctx: Context): Promise<ChoreAnswer | "absent" | null> => {
    const chore = await ctx.db.direct.one("Chore", { id });
    if (!chore) return "absent";
    return choreJson.answer.read(chore) ?? ((await hostAnswers(ctx, chore.host)) ? null : "absent");
  };
  return waitFor(scope, look, limitMs);
}

/** With no daemon running, a command line that has the database open does the server's git work itself. */
export async function standInIfAlone(scope: TaskContext): Promise<void> {
  const { standIn } = scope.app;
  if (!standIn) return;
  const standing = { host: LOCAL_HOST, standing: true, stoppedAt: null };
  // A daemon that was killed a moment ago still has its lease.
  if (!(await inReadTransaction(scope, (ctx) => ctx.db.direct.all("Runner", standing))).some(isAlive)) await standIn();
}
