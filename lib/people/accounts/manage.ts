import { z } from "zod";
import { markRoutable } from "@/lib/cards";
import { loadBoard } from "@/lib/cards/boards";
import { ROLES } from "@/lib/model/access";
import { affected, consent } from "@/lib/model/dependents";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { personJson } from "@/lib/model/json-columns";
import { personView } from "@/lib/model/views/people";
import { issueCredential } from "@/lib/people/credentials";
import { type Context, read, requireConsent, type SeenGuard, write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { issueSignInLink } from "./sign-in";
import { countAdmins, loadActivePerson, loadPerson, requireFreeName, toPersonView } from "./store";

const roles = z.array(z.enum(ROLES)).min(1, "must name at least one role");
const boards = z.array(field.boardSlug).max(1000).nullable().describe("The boards that they are on; null for all");

const personGuard: SeenGuard<{ name: string }> = {
  look: async (ctx, { name }) => ({
    subject: `The account of ${name}`,
    facts: toPersonView(await loadPerson(ctx, name)),
  }),
  says: { disabled: ({ now }) => `it has been ${now ? "disabled" : "enabled"}` },
};

export const listPeople = read({
  summary: "List people",
  route: "GET /users",
  access: ["install"],
  input: z.strictObject({}),
  output: z.array(personView),
  run: async (ctx) => (await ctx.db.person.findMany({ orderBy: { name: "asc" } })).map(toPersonView),
});

export const addPerson = write({
  summary: "Add a person, with an API token and a one-time sign-in link",
  route: "POST /users",
  access: ["install"],
  secret: true,
  input: z.strictObject({ name: field.name, roles, boards: boards.default(null) }),
  output: z.object({ name: z.string(), token: z.string(), sign_in_url: z.string(), roles }),
  async run(ctx, input) {
    const { name } = input;
    await requireFreeName(ctx, name, { mayServeLane: true });
    const person = await ctx.db.person.create({
      data: {
        name,
        roles: rolesColumn(input.roles),
        boards: await boardsColumn(ctx, input.boards),
        createdAt: ctx.now,
      },
    });
    const { secret: token } = await issueCredential(ctx, { kind: "api", personId: person.id, label: "First token" });
    await appendEvent(ctx, { kind: "person_added", payload: input });
    await markRoutable(ctx, name);
    return { name, token, sign_in_url: await issueSignInLink(ctx, person), roles: input.roles };
  },
});

export const updatePerson = write({
  summary: "Change a person's roles or boards, or disable their account",
  route: "PATCH /users/{name}",
  access: ["install"],
  guard: personGuard,
  input: z.strictObject({
    name: field.name,
    roles: roles.optional(),
    boards: boards.optional(),
    disabled: z.boolean().optional().describe("Disabling revokes every token, session and link for good"),
    ...consent,
  }),
  output: personView.extend(affected),
  async run(ctx, { dependents: keys, force, ...input }) {
    const { id, name } = await loadPerson(ctx, input.name);
    // A script that takes a leaver's access away must never leave it in place, so it is told and not refused.
    const sent = { dependents: keys, force: force || !keys };
    const dependents = input.disabled ? await requireConsent(ctx, { kind: "person", name }, sent) : [];
    const person = await ctx.db.person.update({
      where: { id },
      data: {
        roles: input.roles && rolesColumn(input.roles),
        boards: input.boards === undefined ? undefined : await boardsColumn(ctx, input.boards),
        disabledAt: input.disabled === undefined ? undefined : input.disabled ? ctx.now : null,
      },
    });
    if (ctx.actor.kind === "person" && (await countAdmins(ctx)) === 0) {
      throw new Refusal("conflict", "That would leave no admin. Make someone else an admin first.");
    }
    if (input.disabled)
      await ctx.db.credential.updateMany({ where: { personId: id, revokedAt: null }, data: { revokedAt: ctx.now } });
    await appendEvent(ctx, { kind: "person_updated", payload: input });
    if (input.disabled === false) await markRoutable(ctx, person.name);
    return { ...toPersonView(person), dependents };
  },
});

export const linkPerson = write({
  summary: "Make a one-time sign-in link for a person, which ends their earlier ones",
  route: "POST /users/{name}/link",
  access: ["install"],
  secret: true,
  input: z.strictObject({ name: field.name }),
  output: z.object({ name: z.string(), sign_in_url: z.string() }),
  async run(ctx, { name }) {
    const person = await loadActivePerson(ctx, name);
    await appendEvent(ctx, { kind: "person_link_made", payload: { name } });
    return { name, sign_in_url: await issueSignInLink(ctx, person) };
  },
});

function rolesColumn(chosen: readonly string[]): string {
  return personJson.roles.write(ROLES.filter((role) => chosen.includes(role)));
}

async function boardsColumn(ctx: Context, slugs: string[] | null): Promise<string | null> {
  for (const slug of slugs ?? []) await loadBoard(ctx, slug);
  return personJson.boards.write(slugs && [...new Set(slugs)]);
}
