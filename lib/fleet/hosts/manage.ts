import { z } from "zod";
import { loadCard } from "@/lib/cards";
import { forgetPlacesOn, warningsOfHome } from "@/lib/cards/repositories";
import { loadFleet } from "@/lib/fleet";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { hostJson } from "@/lib/model/json-columns";
import { confineLevel } from "@/lib/model/views/confinement";
import { type HostView, hostLabel, hostLabels, hostView } from "@/lib/model/views/hosts";
import {
  type Context,
  read,
  readSetting,
  type SeenGuard,
  type WriteContext,
  write,
  writeSetting,
} from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { offersOf } from "@/lib/runs/lanes";
import { decideOffers, servedNow } from "./offers";
import { leaveWorkspace } from "./place";
import { loadHost } from "./store";

const hostRef = z.strictObject({ name: hostLabel });

const hostChanges = z.strictObject({
  drained: z.boolean().optional().describe("A drained host finishes its runs, and starts no more"),
  allowed_lanes: z.array(field.name).max(1000).nullish().describe("Null for any lane that has no role"),
  add_lanes: z
    .array(field.name)
    .min(1)
    .max(1000)
    .optional()
    .describe("Allow these as well as those that it may serve now"),
  board_env: z.boolean().optional().describe("Send each board's variables, with their secrets, to its workers"),
  labels: hostLabels.optional().describe("For the server. Another host's are set on its runner"),
  confine: confineLevel.optional().describe("For the server: the level of scripts, and of lanes that name none"),
});
type HostChanges = z.output<typeof hostChanges>;

const hostGuard: SeenGuard<{ name: string }> = {
  look: async (ctx, { name }) => ({ subject: `The host "${name}"`, facts: await viewOf(ctx, name) }),
  says: {
    joined_at: () => "a machine has joined anew under its name",
    drained: ({ now }) => (now ? "it has been drained" : "it takes work again"),
  },
};

export const listHosts = read({
  summary: "List the hosts, with their lanes and load",
  route: "GET /hosts",
  access: ["read"],
  input: z.strictObject({}),
  output: z.array(hostView),
  run: async (ctx) => (await loadFleet(ctx)).hosts,
});

export const updateHost = write({
  summary: "Drain a host, or change what it may do",
  route: "PATCH /hosts/{name}",
  access: ["install"],
  guard: hostGuard,
  input: hostRef.extend(hostChanges.shape),
  output: hostView,
  async run(ctx, { name, ...changes }) {
    await (name === LOCAL_HOST ? updateServer(ctx, changes) : updateRemote(ctx, name, changes));
    await appendEvent(ctx, { kind: "fleet_host_updated", payload: { host: name, ...given(changes) } });
    return viewOf(ctx, name);
  },
});

async function updateServer(ctx: WriteContext, { drained, labels, confine, ...others }: HostChanges): Promise<void> {
  const [other] = Object.keys(given(others));
  if (other) throw new Refusal("invalid", `${other} is for other hosts, not for the server.`, { field: other });
  await writeSetting(ctx, "local_host", {
    ...(await readSetting(ctx, "local_host")),
    ...given({ drained, labels, confine }),
  });
}

async function updateRemote(ctx: WriteContext, name: string, changes: HostChanges): Promise<void> {
  const { drained, labels, allowed_lanes, add_lanes, board_env } = changes;
  const host = await loadHost(ctx, name);
  if (host.revokedAt) throw new Refusal("conflict", `The host "${name}" has been revoked.`);
  if (labels) {
    throw new Refusal("invalid", `The labels of "${name}" are set there: muster runner --label LABEL`, {
      field: "labels",
    });
  }
  if (changes.confine) {
    const message = `The owner of "${name}" chooses its confinement, there: muster runner set --confine ${changes.confine}`;
    throw new Refusal("invalid", message, { field: "confine" });
  }
  const listed = allowed_lanes === undefined ? hostJson.allowedLanes.read(host) : allowed_lanes;
  const allowedLanes = hostJson.allowedLanes.write(
    add_lanes ? [...new Set([...(listed ?? servedNow(host)), ...add_lanes])] : listed,
  );
  const offers = hostJson.offers.write(await decideOffers(ctx, { ...host, allowedLanes }, offersOf(host)));
  const drainedAt = drained === undefined ? undefined : drained ? ctx.now : null;
  await ctx.db.host.update({ where: { name }, data: { allowedLanes, offers, drainedAt, boardEnv: board_env } });
}

export const revokeHost = write({
  summary: "Shut a host out. Its cards are queued again once its lease has run out",
  route: "POST /hosts/{name}/revoke",
  access: ["install"],
  guard: hostGuard,
  input: hostRef,
  output: hostView,
  async run(ctx, { name }) {
    const warnings = await warningsOfHome(ctx, name);
    if ((await loadHost(ctx, name)).revokedAt) return { ...(await viewOf(ctx, name)), warnings };
    await ctx.db.host.update({ where: { name }, data: { revokedAt: ctx.now, drainedAt: null } });
    const runs = await ctx.db.run.findMany({ where: { releasedAt: null, host: name }, select: { id: true } });
    await ctx.db.credential.updateMany({
      where: { revokedAt: null, OR: [{ host: name }, { runId: { in: runs.map(({ id }) => id) } }] },
      data: { revokedAt: ctx.now },
    });
    await appendEvent(ctx, { kind: "fleet_host_revoked", payload: { host: name } });
    return { ...(await viewOf(ctx, name)), warnings };
  },
});

export const removeHost = write({
  summary: "Take a revoked host off the list. Cards whose workspaces were there may start afresh elsewhere",
  route: "DELETE /hosts/{name}",
  access: ["install"],
  guard: hostGuard,
  input: hostRef,
  output: hostView,
  async run(ctx, { name }) {
    const { revokedAt, lostAt } = await loadHost(ctx, name);
    if (!revokedAt) throw new Refusal("conflict", `Revoke the host "${name}" first.`);
    if (!lostAt || (await ctx.db.run.count({ where: { releasedAt: null, host: name } })) > 0) {
      throw new Refusal(
        "conflict",
        `The workers of "${name}" may not have stopped yet. Wait for its lease to run out.`,
      );
    }
    const view = { ...(await viewOf(ctx, name)), warnings: await forgetPlacesOn(ctx, name) };
    await ctx.db.host.delete({ where: { name } });
    const open = await ctx.db.card.findMany({
      where: { workspaceHost: name, status: { notIn: ["done", "archived"] } },
      select: { id: true },
    });
    for (const { id } of open) await leaveWorkspace(ctx, await loadCard(ctx, { id }));
    await ctx.db.leftWorkspace.deleteMany({ where: { host: name } });
    await ctx.db.card.updateMany({ where: { workspaceHost: name }, data: { workspaceHost: null, baseCommit: null } });
    await appendEvent(ctx, { kind: "fleet_host_removed", payload: { host: name } });
    return view;
  },
});

async function viewOf(ctx: Context, name: string): Promise<HostView> {
  const view = (await loadFleet(ctx)).hosts.find((host) => host.name === name);
  if (!view) throw new Refusal("not_found", `There is no host "${name}". \`muster hosts\` lists them.`);
  return view;
}
