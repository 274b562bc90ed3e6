import { OWNER, SYSTEM } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { personJson } from "@/lib/model/json-columns";
import { epoch } from "@/lib/model/time";
import type { PersonView } from "@/lib/model/views/people";
import type { Context } from "@/lib/platform/context";
import type { Person } from "@/lib/platform/db";

export async function loadPerson(ctx: Context, name: string): Promise<Person> {
  const person = await ctx.db.person.findUnique({ where: { name } });
  if (!person) throw new Refusal("not_found", `There is nobody named "${name}".`);
  return person;
}

export async function loadActivePerson(ctx: Context, name: string): Promise<Person> {
  const person = await loadPerson(ctx, name);
  if (person.disabledAt) throw new Refusal("conflict", `The account of ${name} is disabled. Enable it first.`);
  return person;
}

export async function requireFreeName(ctx: Context, name: string, { mayServeLane = false } = {}): Promise<void> {
  if ([OWNER.name, SYSTEM.name, "none"].includes(name)) {
    throw new Refusal("invalid", `"${name}" has a meaning of its own here. Choose another name.`, { field: "name" });
  }
  if (await ctx.db.person.findUnique({ where: { name } })) {
    throw new Refusal("conflict", `Someone is already named "${name}".`, { field: "name" });
  }
  // The program that claims a manual lane's cards is given an account of the lane's name.
  const lane = await ctx.db.lane.findUnique({ where: { name } });
  if (lane && !(mayServeLane && lane.kind === "manual")) {
    const message = `A lane is named "${name}", and gets the cards of that name. Choose another.`;
    throw new Refusal("conflict", message, { field: "name" });
  }
}

/** An install has few people, so their roles are compared here and need no column of their own. */
export async function activeAdmins(ctx: Pick<Context, "db">): Promise<Person[]> {
  const people = await ctx.db.person.findMany({ where: { disabledAt: null } });
  return people.filter((person) => personJson.roles.read(person).includes("admin"));
}

/** Leaves out the admins who are bound to some boards. */
export async function countAdmins(ctx: Context): Promise<number> {
  return (await activeAdmins(ctx)).filter(({ boards }) => boards === null).length;
}

export function toPersonView(person: Person): PersonView {
  return {
    name: person.name,
    roles: personJson.roles.read(person),
    boards: personJson.boards.read(person),
    has_password: person.passwordHash !== null,
    disabled: person.disabledAt !== null,
    created_at: epoch(person.createdAt),
  };
}
