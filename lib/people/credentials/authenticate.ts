import type { Grant } from "@/lib/model/access";
import {
  type Actor,
  can,
  OWNER,
  type Permission,
  permissionsOf,
  runnerActor,
  STRANGER,
  seesBoard,
  unlessBound,
} from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { personJson, runJson } from "@/lib/model/json-columns";
import { configOf } from "@/lib/model/lanes";
import type { App, Context } from "@/lib/platform/context";
import type { Credential, Person, Queries, Run } from "@/lib/platform/db";
import { sha256 } from "@/lib/platform/system/random";

/** Finds whom a secret stands for, or refuses it. */
export async function authenticate(app: App, secret: string): Promise<Actor> {
  // Comparing hashes leaks nothing of the key through timing.
  const hash = sha256(secret);
  if (hash === sha256(app.ownerKey)) return OWNER;
  return app.database.read(async (db) => {
    const credential = await db.direct.one("Credential", { hash });
    if (!credential || credential.kind === "link" || credential.kind === "setup")
      throw refuse("This token is not known.");
    if (credential.kind === "join") return joiner(credential, app.clock.now());
    if (credential.revokedAt) throw refuse("This token has been revoked.");
    if (credential.expiresAt && credential.expiresAt <= app.clock.now()) throw refuse("This token has expired.");
    const person = credential.personId === null ? null : await db.direct.get("Person", { id: credential.personId });
    if (person?.disabledAt) throw refuse("This account has been disabled.");
    if (credential.kind === "runner" && credential.host) return runnerActor(credential.host);
    if (credential.runId !== null) {
      const run = await db.direct.get("Run", { id: credential.runId });
      const actor = await runActor(db, run, person && personActor(person));
      const fenced: Permission[] = credential.kind === "run_fenced" ? ["report", "review", "approve"] : [];
      const permissions = actor.permissions.filter((permission) => !fenced.includes(permission));
      return { ...actor, permissions, tenant: credential.tenant ?? undefined };
    }
    if (!person) throw refuse("This token is not known.");
    return personActor(person, credential);
  });
}

function joiner({ id, revokedAt, expiresAt }: Credential, now: Date): Actor {
  if (revokedAt || (expiresAt && expiresAt <= now)) {
    throw refuse(`This join code has ${revokedAt ? "been used" : "expired"}. An admin makes a new one in Settings.`);
  }
  return {
    ...STRANGER,
    kind: "runner",
    name: "a joining host",
    key: `join:${id}`,
    permissions: ["join"],
    credentialId: id,
  };
}

export function personActor(person: Person, credential?: Credential): Actor {
  const roles = personJson.roles.read(person);
  const own = personJson.boards.read(person);
  const bound = credential?.boardSlug;
  const boards = bound ? [bound].filter((slug) => own?.includes(slug) ?? true) : own;
  return {
    kind: "person",
    name: person.name,
    key: `person:${person.id}`,
    roles,
    // A token that is bound to a board must not be able to mint one that is not.
    permissions: [...unlessBound(permissionsOf(roles), boards), ...(bound ? [] : (["account"] as const))],
    boards,
    tenant: credential?.tenant ?? undefined,
    personId: person.id,
    credentialId: credential?.id,
  };
}

/** A run that a person claimed loses what they lose: its board, or the right to review. */
export async function runActor(db: Queries, run: Run, claimer: Actor | null): Promise<Actor> {
  if (run.endedAt) throw superseded(run);
  const grant = runJson.grant.read(run);
  if (grant) return errandActor(db, run, grant);
  if (claimer && !seesBoard(claimer, run.boardSlug)) throw refuse(`${claimer.name} is no longer on this run's board.`);
  // An outside claimer picks the card, so it gains nothing from the card's lane.
  const lane = run.host && !run.outside && run.lane ? await db.direct.one("Lane", { name: run.lane }) : null;
  const orchestrates = lane !== null && configOf(lane).roles.includes("orchestrator");
  const permissions: Permission[] = ["read", "comment", "create", "link", "report"];
  if (orchestrates) permissions.push("route");
  if (run.queue === "review" && (!claimer || can(claimer, "approve"))) permissions.push("review", "approve");
  return {
    kind: "run",
    name: run.claimedBy,
    key: run.claimedByKey,
    roles: orchestrates ? ["orchestrator"] : [],
    permissions,
    boards: [run.boardSlug],
    run: { id: run.id, cardId: run.cardId, subject: run.subject },
  };
}

/** A person as they stand now, or with no id the owner. Null if they are disabled, or have lost the board. */
export async function actorBehind(db: Queries, personId: number | null, board: string): Promise<Actor | null> {
  const person = personId === null ? null : await db.person.findUnique({ where: { id: personId } });
  const actor = person ? personActor(person) : OWNER;
  return person?.disabledAt || !seesBoard(actor, board) ? null : actor;
}

/** A job or a conversation has no more than the person behind it has now. */
async function errandActor(db: Queries, run: Run, grant: Grant): Promise<Actor> {
  const behind = await actorBehind(db, grant.personId, run.boardSlug);
  if (!behind) throw refuse("The person behind this run is no longer on its board.");
  const permissions = grant.permissions.filter((permission) => can(behind, permission));
  return {
    kind: "run",
    name: run.claimedBy,
    key: run.claimedByKey,
    roles: permissions.includes("route") ? ["orchestrator"] : [],
    permissions,
    boards: [run.boardSlug],
    run: { id: run.id, cardId: null, subject: run.subject },
  };
}

/** Checked again under the write lock: the run may have ended since its token was accepted. */
export async function requireLiveRun(ctx: Context, runId: number): Promise<void> {
  const run = await ctx.db.direct.get("Run", { id: runId });
  if (run.endedAt) throw superseded(run);
}

function superseded(run: Pick<Run, "id" | "outcome">): Refusal {
  return refuse(`Run ${run.id} has ended (${run.outcome}), and its token with it. Stop working on the card.`);
}

function refuse(message: string): Refusal {
  return new Refusal("unauthenticated", message);
}
