import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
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
  input: z.strictObject({
    token: z.string().max(200),
    signed_in_as: field.name.optional().describe("Who is signed in already. Anyone else's link is refused, and kept"),
  }),
  output: sessionView,
  async run(ctx, { token, signed_in_as }) {
    const link = await ctx.db.credential.findFirst({
      where: { hash: sha256(token), kind: { in: ["link", "setup"] }, revokedAt: null, expiresAt: { gt: ctx.now } },
      include: { person: true },
    });
    if (!link || (link.kind === "setup" && (await countAdmins(ctx)) > 0)) {
      throw new Refusal(
        "unauthenticated",
        "This sign-in link has been used or replaced, or has expired. Ask an admin for a new one.",
      );
    }
    if (signed_in_as !== undefined && signed_in_as !== link.person?.name) {
      const holder = link.person?.name ?? "the first admin";
      throw new Refusal("conflict", `You are signed in as ${signed_in_as}, and this link is for ${holder}.`);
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
  await endLinks(ctx, person);
  const { secret } = await issueCredential(ctx, { kind, personId: person?.id, lifeSeconds: LINK_SECONDS });
  return `${publicUrlOf(ctx.app.home)}/sign-in/${secret}`;
}

/** A link lies in a chat or a mailbox for good, so only the newest works, and none once its person has got in. */
export async function endLinks(ctx: WriteContext, person: Person | null): Promise<void> {
  const whose = person ? { kind: "link", personId: person.id } : { kind: "setup" };
  await ctx.db.credential.updateMany({ where: { ...whose, revokedAt: null }, data: { revokedAt: ctx.now } });
}

async function addFirstAdmin(ctx: WriteContext): Promise<Person> {
  let name = "admin";
  const isTaken = async (): Promise<unknown> =>
    (await ctx.db.direct.one("Person", { name })) ?? (await ctx.db.direct.one("Lane", { name }));
  for (let suffix = 2; await isTaken(); suffix++) name = `admin-${suffix}`;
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
  await endLinks(ctx, person);
  const { secret } = await issueCredential(ctx, { kind: "session", personId: person.id, lifeSeconds: SESSION_SECONDS });
  return { name: person.name, session: secret, first_admin: firstAdmin, has_password: person.passwordHash !== null };
}
