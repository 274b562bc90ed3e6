import { z } from "zod";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { hostJson, joinCodeJson } from "@/lib/model/json-columns";
import { shellQuote } from "@/lib/model/shell";
import { addSeconds, epoch } from "@/lib/model/time";
import { hostLabel } from "@/lib/model/views/hosts";
import { issueCredential } from "@/lib/people/credentials";
import { write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { publicUrlOf } from "@/lib/platform/system/server-record";
import { requireSameVersion } from "./store";

const CODE_SECONDS = 3600;
const LOOPBACK = /^(localhost|127\.|\[::1\])/;

const hostName = hostLabel.refine((name) => name !== LOCAL_HOST, `must not be "${LOCAL_HOST}", which is the server`);

export const inviteHost = write({
  summary: "Make the line that joins another host. Its code works once, for an hour",
  route: "POST /hosts/invitations",
  access: ["install"],
  secret: true,
  input: z.strictObject({
    name: hostName.optional().describe("The host's own name if omitted. That of a known host replaces its token"),
    allowed_lanes: z.array(field.name).max(1000).nullish().describe("Omitted, any lane that has no role"),
  }),
  output: z.object({
    command: z.string(),
    url: z.string(),
    code: z.string(),
    expires_at: z.int(),
    warnings: z.array(z.string()),
  }),
  async run(ctx, { name, allowed_lanes }) {
    const invitation = {
      kind: "join",
      host: name,
      label: joinCodeJson.label.write(allowed_lanes),
      lifeSeconds: CODE_SECONDS,
    } as const;
    const { secret: code } = await issueCredential(ctx, invitation);
    await appendEvent(ctx, { kind: "token_host_invited", payload: { host: name } });
    const url = publicUrlOf(ctx.app.home);
    const warnings = LOOPBACK.test(new URL(url).hostname)
      ? [`Only this machine reaches ${url}. Start Muster with --public-url, or put another address in the line.`]
      : [];
    const command = `muster runner --url ${/^[\w:/.-]+$/.test(url) ? url : shellQuote(url)} --join ${code}`;
    return { command, url, code, expires_at: epoch(addSeconds(ctx.now, CODE_SECONDS)), warnings };
  },
});

export const joinHost = write({
  summary: "Trade a join code for a place in the fleet",
  route: "POST /hosts/join",
  access: ["join"],
  // The schema is not strict, so that a newer runner is told of the version mismatch, and not of an unknown field.
  input: z.object({
    version: field.label,
    name: hostName,
    token_sha256: z
      .string()
      .regex(/^[0-9a-f]{64}$/)
      .describe("The runner draws its own token, so a lost reply loses nothing"),
  }),
  output: z.object({ host: z.string() }),
  async run(ctx, { version, name: own, token_sha256: hash }) {
    requireSameVersion(version);
    const code = await ctx.db.credential.findUniqueOrThrow({ where: { id: ctx.actor.credentialId } });
    if (code.revokedAt) throw new Refusal("unauthenticated", "This join code has been used.");
    const name = code.host ?? own;
    const known = await ctx.db.host.findUnique({ where: { name } });
    if (known && !known.revokedAt && code.host === null) {
      const how = `Add --name OTHER, or replace it with a code from \`muster hosts add ${name}\`.`;
      throw new Refusal("conflict", `A host named "${name}" has joined already. ${how}`, { field: "name" });
    }
    if (known && !known.lostAt) {
      const wait = `Stop its runner, or revoke it and wait ${known.leaseSeconds} s for its workers to stop.`;
      throw new Refusal("conflict", `The host "${name}" may still be at work. ${wait}`, { field: "name" });
    }
    if (await ctx.db.credential.findUnique({ where: { hash } })) throw new Refusal("conflict", "That token is in use.");

    await ctx.db.credential.updateMany({
      where: { revokedAt: null, OR: [{ id: code.id }, { kind: "runner", host: name }] },
      data: { revokedAt: ctx.now },
    });
    await ctx.db.credential.create({ data: { hash, kind: "runner", host: name, createdAt: ctx.now } });
    const allowedLanes = joinCodeJson.label.read(code) ?? (known?.revokedAt ? null : hostJson.allowedLanes.read(known));
    const fresh = {
      version,
      allowedLanes: hostJson.allowedLanes.write(allowedLanes),
      joinedAt: ctx.now,
      revokedAt: null,
      ...(known?.revokedAt && { offers: hostJson.offers.write([]), boardEnv: false }),
    };
    await ctx.db.host.upsert({
      where: { name },
      create: { ...fresh, name, lostAt: ctx.now },
      update: fresh,
    });
    const payload = { host: name, allowed_lanes: allowedLanes };
    await appendEvent(ctx, { kind: "fleet_host_joined", payload });
    return { host: name };
  },
});
