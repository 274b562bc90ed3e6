import { OWNER, type Permission, permissionsOf, ROLES } from "@/lib/model/access";
import type { SelfView } from "@/lib/model/views/people";

/** What `authenticate` gives the run of a card. The test beside this file compares the two. */
const WORKER: Permission[] = ["read", "comment", "create", "link", "report"];

const NOBODY = {
  name: "",
  roles: [],
  id: "",
  has_password: false,
  tenant: null,
  card: null,
  run_id: null,
  subject: null,
};

function run(permissions: Permission[], roles: SelfView["roles"] = []): SelfView {
  return { ...NOBODY, kind: "run", permissions, roles, boards: ["default"], subject: "card" };
}

function person(role: SelfView["roles"][number]): SelfView {
  return { ...NOBODY, kind: "person", permissions: [...permissionsOf([role]), "account"], roles: [role], boards: null };
}

/** The credentials that the references name, each as `me.show` describes it. */
export const CALLERS: Record<string, SelfView> = {
  ...Object.fromEntries(ROLES.map((role) => [role, person(role)])),
  owner: { ...NOBODY, kind: "owner", permissions: [...OWNER.permissions], roles: [...OWNER.roles], boards: null },
  worker: run(WORKER),
  "orchestrating run": run([...WORKER, "route"], ["orchestrator"]),
  "reviewing run": run([...WORKER, "review", "approve"]),
};

export const ABOUT_CALLERS = `Viewer, member, orchestrator, reviewer and admin are the roles of a person. The owner is the CLI on the server, with no
token. A worker is the run of a card, an orchestrating run belongs to a lane with the orchestrator role, and a reviewing
run has claimed a card in review. The run of a job or a conversation may do no more than the person behind it.
"All" means these nine. [Access](../operate/access.md) has the whole rules.`;

/** Such as "admin, owner" or "all but viewer", whichever is shorter. */
export function nameCallers(includes: (self: SelfView) => boolean): string {
  const named = (wanted: boolean): string[] =>
    Object.entries(CALLERS).flatMap(([name, self]) => (includes(self) === wanted ? name : []));
  const [those, others] = [named(true), named(false)];
  if (others.length === 0) return "all";
  return others.length <= 2 ? `all but ${others.join(" and ")}` : those.join(", ");
}
