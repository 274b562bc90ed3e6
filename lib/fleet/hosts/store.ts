import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { versionMismatch } from "@/lib/model/placement";
import { VERSION } from "@/lib/model/version";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";

export async function loadHost(ctx: Context, name: string): Promise<Host> {
  if (name === LOCAL_HOST) throw new Refusal("invalid", `"${LOCAL_HOST}" is the server itself.`);
  const host = await ctx.db.host.findUnique({ where: { name } });
  if (!host) throw new Refusal("not_found", `There is no host "${name}". \`muster hosts\` lists them.`);
  return host;
}

export function requireSameVersion(version: string): void {
  const mismatch = versionMismatch(VERSION, version);
  if (mismatch) throw new Refusal("conflict", mismatch, { field: "version" });
}

export async function noteContact(ctx: WriteContext, name: string): Promise<void> {
  const { lostAt, revokedAt } = await loadHost(ctx, name);
  if (revokedAt) throw new Refusal("unauthenticated", "This host has been revoked.");
  await ctx.db.host.update({
    where: { name },
    data: { lastSeenAt: ctx.now, lostAt: null, renewals: { increment: 1 } },
  });
  if (lostAt) await appendEvent(ctx, { kind: "fleet_host_up", payload: { host: name } });
}

/** Only for a host whose workers are known to have stopped: its runner said so, or its lease has run out. */
export async function markHostLost(ctx: WriteContext, name: string): Promise<void> {
  const { count } = await ctx.db.host.updateMany({ where: { name, lostAt: null }, data: { lostAt: ctx.now } });
  if (count > 0) await appendEvent(ctx, { kind: "fleet_host_absent", payload: { host: name } });
}
