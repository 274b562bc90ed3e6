import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { z } from "zod";
import { can } from "@/lib/model/access";
import { parseAddress, splitAddress } from "@/lib/model/addresses";
import { affected, consent } from "@/lib/model/dependents";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { type TargetView, targetView } from "@/lib/model/views/notifications";
import { type Context, read, requireConsent, type SeenGuard, write } from "@/lib/platform/context";
import type { Target } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { alertKey, mayUseTarget } from "@/lib/platform/outbox";
import { sha256 } from "@/lib/platform/system/random";
import { noteRecovery } from "./attempt";

const BOTS = ["slack", "telegram"];

const address = z
  .string()
  .trim()
  .toLowerCase()
  .refine(
    (text) => BOTS.includes(text) || parseAddress(text)?.target === text,
    "must be file:NAME, webhook:NAME, slack:NAME, slack or telegram, with a name of letters, digits, - or _",
  )
  .describe("file:NAME, webhook:NAME, slack:NAME for an incoming webhook, or slack or telegram for the bot");

const settings = z.strictObject({
  address,
  location: field.path
    .nullable()
    .optional()
    .describe("A file's path, a webhook's URL, or another address for a bot's API"),
  variable: field.variableName
    .nullable()
    .optional()
    .describe("The server's variable that holds a bot's token, a Slack webhook's URL, or a signing secret"),
  shared: z.boolean().optional().describe("Anyone may send to it, not only orchestrators and admins"),
});

const saved = targetView.extend({ secret: z.string().nullable().describe("A new signing secret. It is shown once") });

/** Whoever knows a webhook's URL can often post to it, so no refusal repeats a location. */
const targetGuard: SeenGuard<{ address: string }> = {
  async look(ctx, { address }) {
    const { location: _, ...facts } = toView(ctx, await loadTarget(ctx, address));
    return { subject: `The target ${address}`, facts };
  },
  says: { location_digest: () => "it has been given another location" },
};

export const listTargets = read({
  summary: "List the targets that the caller may send notices to",
  route: "GET /targets",
  access: ["read"],
  input: z.strictObject({}),
  output: z.array(targetView),
  async run(ctx) {
    const targets = await ctx.db.target.findMany({ orderBy: { address: "asc" } });
    const paired = await ctx.db.telegramChat.count({ where: { personId: ctx.actor.personId ?? 0, unpairedAt: null } });
    return targets
      .filter((target) => mayUseTarget(ctx.actor, target) || (paired > 0 && target.address === "telegram"))
      .map((target) => toView(ctx, target));
  },
});

export const addTarget = write({
  summary: "Set up a file, a webhook, Slack or Telegram as a target for notices",
  route: "POST /targets",
  access: ["install"],
  secret: true,
  input: settings,
  output: saved,
  async run(ctx, input) {
    if (await ctx.db.target.findUnique({ where: { address: input.address } })) {
      throw new Refusal("conflict", `The target ${input.address} is already set up.`, { field: "address" });
    }
    const blank = { location: null, variable: null, secret: null, shared: false, createdAt: ctx.now };
    const target = await ctx.db.target.create({
      data: checked(ctx, { ...blank, ...given(input), address: input.address }),
    });
    await appendEvent(ctx, { kind: "target_added", payload: { address: target.address } });
    return { ...toView(ctx, target), secret: target.secret };
  },
});

export const updateTarget = write({
  summary: "Change a target",
  route: "PATCH /targets/{address}",
  access: ["install"],
  secret: true,
  guard: targetGuard,
  input: settings,
  output: saved,
  async run(ctx, input) {
    const old = await loadTarget(ctx, input.address);
    const data = checked(ctx, { ...old, ...given(input) });
    const target = await ctx.db.target.update({ where: { address: old.address }, data });
    await appendEvent(ctx, { kind: "target_updated", payload: { address: target.address } });
    return { ...toView(ctx, target), secret: old.secret ? null : target.secret };
  },
});

export const removeTarget = write({
  summary: "Remove a target, with its subscriptions. What waits for it fails",
  route: "DELETE /targets/{address}",
  access: ["install"],
  guard: targetGuard,
  input: z.strictObject({ address, ...consent }),
  output: targetView.extend(affected),
  async run(ctx, input) {
    const target = await loadTarget(ctx, input.address);
    const dependents = await requireConsent(ctx, { kind: "target", name: target.address }, input);
    const leadsHere = (to: string): boolean => parseAddress(to)?.target === target.address;
    await ctx.db.target.delete({ where: { address: target.address } });
    for (const { to } of await ctx.db.subscription.groupBy({ by: ["to"] })) {
      if (leadsHere(to)) await ctx.db.subscription.deleteMany({ where: { to } });
    }
    const failed = { state: "failed", error: `The target ${target.address} was removed.`, endedAt: ctx.now };
    for (const { queue } of await ctx.db.delivery.groupBy({ by: ["queue"], where: { state: "pending" } })) {
      if (leadsHere(queue)) await ctx.db.delivery.updateMany({ where: { state: "pending", queue }, data: failed });
    }
    const prefix = alertKey("");
    const alerts = { kind: "alert", resolvedAt: null, openKey: { startsWith: prefix } };
    for (const { openKey } of await ctx.db.attention.findMany({ where: alerts })) {
      const to = openKey?.slice(prefix.length) ?? "";
      if (leadsHere(to)) await noteRecovery(ctx, to);
    }
    await appendEvent(ctx, { kind: "target_removed", payload: { address: target.address } });
    return { ...toView(ctx, target), dependents };
  },
});

async function loadTarget(ctx: Context, address: string): Promise<Target> {
  const target = await ctx.db.target.findUnique({ where: { address } });
  if (!target) throw new Refusal("not_found", `No target "${address}" is set up.`);
  return target;
}

/** Holds a target to what its kind needs, and draws a webhook's secret if it has none. */
function checked(ctx: Context, target: Target): Target {
  const { address, location, variable } = target;
  const { kind } = splitAddress(address);
  const bot = BOTS.includes(address);
  const invalid = (name: string, rule: string): Refusal => new Refusal("invalid", `${name} ${rule}.`, { field: name });
  if (kind === "file") {
    if (!location?.startsWith("/")) throw invalid("location", "must be the absolute path of a file on the server");
    const { database, ownerKeyFile } = ctx.app.home;
    if ([database, ownerKeyFile].some((own) => resolve(location).startsWith(own))) {
      throw invalid("location", "is one of Muster's own files");
    }
    if (variable) throw invalid("variable", "does not apply to a file");
    return target;
  }
  if (kind !== "webhook" && !variable) {
    throw invalid("variable", `must name the variable that holds ${bot ? "the bot's token" : "the webhook's URL"}`);
  }
  if (kind === "slack" && !bot && location)
    throw invalid("location", "does not apply: the URL is a secret, and goes in the variable");
  if ((kind === "webhook" || location) && !z.url({ protocol: /^https?$/ }).safeParse(location).success) {
    throw invalid("location", "must be an http or https URL");
  }
  if (kind !== "webhook") return { ...target, location: location?.replace(/\/+$/, "") ?? null };
  return { ...target, secret: variable ? null : (target.secret ?? `whsec_${randomBytes(32).toString("base64")}`) };
}

function toView({ actor, app }: Context, { address, shared, location, variable }: Target): TargetView {
  const hidden = { location: null, location_digest: null, variable: null, variable_set: null };
  if (!can(actor, "install")) return { address, shared, ...hidden };
  // The owner's key keeps anyone who finds the digest from testing guesses against it.
  const location_digest = location && sha256(`${app.ownerKey} ${location}`).slice(0, 16);
  const variable_set = variable ? Boolean(app.env[variable]) : null;
  return { address, shared, location, location_digest, variable, variable_set };
}
