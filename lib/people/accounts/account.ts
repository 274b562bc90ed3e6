import { z } from "zod";
import { markRoutable } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { addSeconds } from "@/lib/model/time";
import { type SelfView, selfView } from "@/lib/model/views/people";
import { personActor } from "@/lib/people/credentials";
import { type Context, forbid, inReadTransaction, read, type TaskContext, write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { hashPassword, password, verifyPassword } from "./passwords";
import { endLinks } from "./sign-in";
import { loadPerson, requireFreeName } from "./store";

/** Someone who has only just signed in, by a link say, may set a password without knowing the old one. */
const FRESH_SESSION_SECONDS = 15 * 60;

export const showSelf = read({
  summary: "Show whom the credential stands for",
  route: "GET /me",
  access: ["read"],
  input: z.strictObject({}),
  output: selfView,
  run: toSelfView,
});

export const updateSelf = write({
  summary: "Set one's own password, which ends one's other sessions. An admin can change their name too",
  route: "PATCH /me",
  access: ["account"],
  secret: true,
  input: z.strictObject({
    name: field.name.optional(),
    password: password.optional(),
    current_password: z.string().max(1000).optional(),
  }),
  output: selfView,
  async prepare(ctx, input): Promise<string | undefined> {
    if (input.password === undefined) return undefined;
    await requireKnowsPassword(ctx, input.current_password ?? "");
    return hashPassword(input.password);
  },
  async run(ctx, { name }, passwordHash) {
    const { actor } = ctx;
    const renamed = name !== undefined && name !== actor.name;
    if (renamed) {
      // A name is also an assignee, so taking another's would take their cards.
      if (!actor.roles.includes("admin")) throw forbid("Only an admin can change their name.");
      await requireFreeName(ctx, name);
      await markRoutable(ctx, name);
    }
    const person = await ctx.db.person.update({ where: { name: actor.name }, data: { name, passwordHash } });
    if (passwordHash) {
      await endLinks(ctx, person);
      await ctx.db.credential.updateMany({
        where: { personId: person.id, kind: "session", revokedAt: null, id: { not: actor.credentialId } },
        data: { revokedAt: ctx.now },
      });
    }
    await appendEvent(ctx, {
      kind: "person_updated",
      payload: { name: person.name, password_set: passwordHash !== undefined },
    });
    return toSelfView({ ...ctx, actor: personActor(person) });
  },
});

async function requireKnowsPassword(outer: TaskContext, attempt: string): Promise<void> {
  const stored = await inReadTransaction(outer, async (ctx) => {
    const fresh = await ctx.db.credential.count({
      where: {
        id: ctx.actor.credentialId ?? 0,
        kind: "session",
        createdAt: { gt: addSeconds(ctx.now, -FRESH_SESSION_SECONDS) },
      },
    });
    return fresh ? null : (await loadPerson(ctx, ctx.actor.name)).passwordHash;
  });
  if (stored !== null && !(await verifyPassword(attempt, stored))) {
    throw new Refusal("forbidden", "The current password is wrong.", { field: "current_password" });
  }
}

async function toSelfView(ctx: Context): Promise<SelfView> {
  const { kind, name, roles, permissions, boards, tenant = null, run } = ctx.actor;
  const has_password = kind === "person" && (await loadPerson(ctx, name)).passwordHash !== null;
  return {
    id: ctx.actor.key,
    kind,
    name,
    roles: [...roles],
    permissions: [...permissions],
    boards: boards && [...boards],
    has_password,
    tenant,
    card: run?.cardId ?? null,
    run_id: run?.id ?? null,
    subject: run?.subject ?? null,
  };
}
