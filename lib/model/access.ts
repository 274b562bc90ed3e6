export const ROLES = ["viewer", "member", "orchestrator", "reviewer", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const PERMISSIONS = [
  "read",
  "comment",
  "create",
  /** Edit, answer and cancel the cards that one asked for, and work those assigned to one. */
  "tend",
  "link",
  /** Assign, unlink, claim, block, unblock, schedule and pause. */
  "route",
  /** Send back, reject, and clear reviewer holds. */
  "review",
  "approve",
  /** Change the settings of a board. */
  "administer",
  /** Change what all boards share: people, lanes and the list of boards. */
  "install",
  /** Manage one's own password and tokens. */
  "account",
  /** Speak for one run: end it, and keep it alive. */
  "report",
  /** Claim for lanes and report on their workers. */
  "supervise",
  /** Join the server as a new host, once. */
  "join",
] as const;
export type Permission = (typeof PERMISSIONS)[number];

const GRANTS: Record<Role, readonly Permission[]> = {
  viewer: ["read"],
  member: ["read", "comment", "create", "tend"],
  orchestrator: ["read", "comment", "create", "tend", "link", "route"],
  reviewer: ["read", "comment", "review", "approve"],
  admin: ["read", "comment", "create", "tend", "link", "route", "review", "approve", "administer", "install"],
};

export function permissionsOf(roles: readonly Role[]): Permission[] {
  return [...new Set(roles.flatMap((role) => GRANTS[role]))];
}

/** An admin who is bound to some boards must not reach the others through a lane or a new account. */
export function unlessBound(permissions: Permission[], boards: readonly string[] | null): Permission[] {
  return boards === null ? permissions : permissions.filter((permission) => permission !== "install");
}

export function rolesWith(permissions: readonly Permission[]): Role[] {
  return ROLES.filter((role) => permissions.some((permission) => GRANTS[role].includes(permission)));
}

export const ACTOR_KINDS = ["person", "owner", "run", "runner", "system", "stranger"] as const;

/** Whoever a credential stands for. */
export interface Actor {
  kind: (typeof ACTOR_KINDS)[number];
  /** Shown as the author. */
  name: string;
  /** Identifies the author permanently, through renames and across runs: `person:3`, `lane:writer`. */
  key: string;
  roles: readonly Role[];
  permissions: readonly Permission[];
  /** Null for every board. */
  boards: readonly string[] | null;
  /** If set, the actor sees and makes only this tenant's cards. */
  tenant?: string;
  personId?: number;
  credentialId?: number;
  run?: { id: number; cardId: string | null; subject: string };
  /** The host that a runner speaks for. */
  host?: string;
}

export function can(actor: Pick<Actor, "permissions">, permission: Permission): boolean {
  return actor.permissions.includes(permission);
}

export function seesBoard(actor: Pick<Actor, "boards">, slug: string): boolean {
  return actor.boards === null || actor.boards.includes(slug);
}

/**
 * The actor behind the CLI when it runs on the server with no token. It cannot approve: that takes a person's own
 * credential.
 */
export const OWNER: Actor = {
  kind: "owner",
  name: "owner",
  key: "owner",
  roles: ["admin"],
  permissions: GRANTS.admin.filter((permission) => permission !== "approve"),
  boards: null,
};

/** Muster itself, when a timer or a limit moves a card. No credential stands for it. */
export const SYSTEM: Actor = {
  kind: "system",
  name: "muster",
  key: "system",
  roles: [],
  permissions: ["read"],
  boards: null,
};

export const STRANGER: Actor = {
  kind: "stranger",
  name: "stranger",
  key: "stranger",
  roles: [],
  permissions: [],
  boards: [],
};

/** The machine that holds the database. Its host name may change; this name does not. */
export const LOCAL_HOST = "local";

export function runnerActor(host: string): Actor {
  return { ...SYSTEM, kind: "runner", key: `runner:${host}`, permissions: ["supervise"], host };
}

/** The permissions of a run's token, less any that the person has lost since. A grant with no person is the owner's. */
export interface Grant {
  personId: number | null;
  permissions: Permission[];
}
