import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import type { PlaceFacts, RepositoryBrief } from "@/lib/model/views/git-work";
import { type Context, inWriteTransaction, type TaskContext } from "@/lib/platform/context";
import { askChore, awaitChore, dropChores, standInIfAlone } from "./chores";

/** A first clone of a large repository takes longer, and is then left to go on. */
const LOOK_MS = 60_000;

/** What a host finds at a place. Null if it does not answer in time, and the refusal if the place is unfit. */
export type Finding = PlaceFacts | Refusal | null;

export async function lookAt(outer: TaskContext, repository: RepositoryBrief, branch: string | null): Promise<Finding> {
  const id = await inWriteTransaction(outer, (ctx) =>
    askChore(ctx, repository.host, { kind: "look", repository, branch }),
  );
  if (repository.host === LOCAL_HOST) await standInIfAlone(outer);
  const answer = await awaitChore(outer, id, LOOK_MS);
  await inWriteTransaction(outer, (ctx) => dropChores(ctx, { id }));
  if (answer === null || answer === "absent") return null;
  return (
    answer.facts ?? new Refusal("invalid", answer.problem ?? "The host found nothing there.", { field: "location" })
  );
}

export async function requireHost(ctx: Context, host: string, field = "host"): Promise<void> {
  if (host === LOCAL_HOST || (await ctx.db.direct.has("Host", { name: host, revokedAt: null }))) return;
  throw new Refusal("not_found", `There is no host named "${host}". \`muster hosts\` lists them.`, { field });
}
