import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import { SESSION_SECONDS } from "@/lib/model/limits";
import { issueCredential } from "@/lib/people/credentials";
import { inReadTransaction, type WriteContext, write } from "@/lib/platform/context";
import type { Person } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { sha256 } from "@/lib/platform/system/random";
import { publicUrlOf } from "@/lib/platform/system/server-record";
import { verifyPassword } from "./passwords";
import { countAdmins } from "./store";

const LINK_SECONDS = 7 * 86_400;

const sessionView = z.object({
  name: z.string(),
  session: z.string().describe("Works as the session cookie, or as a bearer token"),
  first_admin: z.boolean(),
  has_password: z.boolean(),
});

export const signIn = write({
  summary: "Sign in with a password",
  route: "POST /sessions",
  access: "public",
  secret: true,
  input: z.strictObject({ name: z.string().trim().toLowerCase().max(200), password: z.string().max(1000) }),
  output: sessionView,
  async prepare(ctx, { name, password }): Promise<Person> {
    const person = await inReadTransaction(ctx, ({ db }) => db.person.findUnique({ where: { name } }));
    if (!(await verifyPassword(password, person?.passwordHash)) || !person || person.disabledAt) {
      throw new Refusal("unauthenticated", "That name and password do not match.");
    }
    return person;
  },
  run: (ctx, _input, person) => openSession(ctx, person, false),
});

export const redeemLink = write({
  summary: "Sign in with a one-time link. The first link of an install makes its first admin",
  route: "POST /sessions/link",
  access: "public",
  secret: true,
  input: z.strictObject({ token: z.string().max(200) }),
  output: sessionView,
  async run(ctx, { token }) {
    const link = await ctx.db.credential.findFirst({
      where: { hash: sha256(token), kind: { in: ["link", "setup"] }, revokedAt: null, expiresAt: { gt: ctx.now } },
      include: { person: true },
    });
    if (!link || (link.kind === "setup" && (await countAdmins(ctx)) > 0)) {
      throw new Refusal(
        "unauthenticated",
        "This sign-in link has been used or has expired. Ask an admin for a new one.",
      );
    }
    await ctx.db.credential.update({ where: { id: link.id }, data: { revokedAt: ctx.now } });
    return openSession(ctx, link.person ?? (await addFirstAdmin(ctx)), link.kind === "setup");
  },
});

export const signOut = write({
  summary: "End the session that makes this request",
  route: "DELETE /sessions",
  access: ["account"],
  input: z.strictObject({}),
  output: z.object({}),
  async run(ctx) {
    await ctx.db.credential.updateMany({
      where: { id: ctx.actor.credentialId ?? 0, kind: "session" },
      data: { revokedAt: ctx.now },
    });
    return {};
  },
});

export const issueSetupLink = write({
  summary: "Make the link that creates the first admin. Null once there is an admin",
  route: "POST /setup-link",
  access: ["install"],
  secret: true,
  input: z.strictObject({}),
  output: z.object({ sign_in_url: z.string().nullable() }),
  async run(ctx) {
    return { sign_in_url: (await countAdmins(ctx)) > 0 ? null : await issueSignInLink(ctx, null) };
  },
});

export async function issueSignInLink(ctx: WriteContext, person: Person | null): Promise<string> {
  const kind = person ? "link" : "setup";
  const { secret } = await issueCredential(ctx, { kind, personId: person?.id, lifeSeconds: LINK_SECONDS });
  return `${publicUrlOf(ctx.app.home)}/sign-in/${secret}`;
}

async function addFirstAdmin(ctx: WriteContext): Promise<Person> {
  let name = "admin";
  for (let suffix = 2; await ctx.db.person.findUnique({ where: { name } }); suffix++) name = `admin-${suffix}`;
  await appendEvent(
    { ...ctx, actor: { ...ctx.actor, name } },
    { kind: "person_added", payload: { name, roles: ["admin"] } },
  );
  return ctx.db.person.create({ data: { name, roles: '["admin"]', createdAt: ctx.now } });
}

async function openSession(
  ctx: WriteContext,
  person: Person,
  firstAdmin: boolean,
): Promise<z.output<typeof sessionView>> {
  const { secret } = await issueCredential(ctx, { kind: "session", personId: person.id, lifeSeconds: SESSION_SECONDS });
  return { name: person.name, session: secret, first_admin: firstAdmin, has_password: person.passwordHash !== null };
}
