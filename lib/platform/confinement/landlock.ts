import { dirname } from "node:path";
import { grantArgs } from "@deepseek-ai/node-addon-landlock-run";
import { type Access, accessAt, ancestorsOf, entriesOf, holds, type Plan, pathIn, rank } from "./rules";

/** Under a plan that is read-only at the top, programs still need to write these. */
export const HARMLESS_DEVICES = ["null", "zero", "full", "tty", "ptmx", "pts"].map((name) => `/dev/${name}`);

/**
 * The launcher's arguments for a plan. Landlock can only allow, and what it allows on a folder holds for all below. So a
 * folder that holds something narrower gets only that narrower access, and its other entries are allowed one by one.
 */
export function landlockArguments({ rules }: Plan): string[] {
  const ruled = new Set(rules.flatMap(({ path }) => [...ancestorsOf(path), path]));
  const grants: Record<Access, string[]> = { hidden: [], read: [], write: [] };
  const granted = new Map<string, number>();
  for (const path of [...ruled].sort((a, b) => a.length - b.length)) {
    const own = accessAt(rules, path);
    const inside = rules.filter((rule) => holds(path, rule.path)).map(({ access }) => access);
    const least = inside.reduce((one, other) => (rank(other) < rank(one) ? other : one), own);
    if (rank(least) > (granted.get(dirname(path)) ?? 0)) grants[least].push(path);
    granted.set(path, rank(least));
    if (least === own) continue;
    // A link needs no rule, and one on it would allow whatever it leads to.
    const others = entriesOf(path).filter((entry) => !entry.isSymbolicLink());
    grants[own].push(...others.map(({ name }) => pathIn(path, name)).filter((other) => !ruled.has(other)));
  }
  return grantArgs({ readOnly: grants.read, readWrite: grants.write });
}
