import { realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isWithin } from "@/lib/platform/system/paths";

const ACCESSES = ["hidden", "read", "write"] as const;
export type Access = (typeof ACCESSES)[number];

/** It holds for a path and all below it, up to the next rule. */
export interface Rule {
  path: string;
  access: Access;
}

export interface User {
  uid: number;
  gid: number;
}

/** Rules as they apply to the disk right now. */
export interface Plan {
  /** Real paths that exist, parents first and from `/`. Each differs in access from the one above it. */
  rules: (Rule & { isFolder: boolean })[];
  /** The symbolic links in hidden folders that allowed paths lead through. */
  links: { path: string; target: string }[];
}

export function rank(access: Access): number {
  return ACCESSES.indexOf(access);
}

/** Resolves the links in as much of a path as exists. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path === dirname(path) ? path : join(realPathOf(dirname(path)), basename(path));
  }
}

/** From `/` down to the folder that holds the path. */
export function ancestorsOf(path: string): string[] {
  return path === "/" ? [] : [...ancestorsOf(dirname(path)), dirname(path)];
}

export function accessAt(rules: Rule[], path: string): Access {
  return rules.findLast((rule) => isWithin(rule.path, path))?.access ?? "hidden";
}

/** Whether a folder holds something with less access than it has itself. */
export function holdsLess(rules: Rule[], folder: string): boolean {
  const own = rank(accessAt(rules, folder));
  return rules.some(({ path, access }) => rank(access) < own && isWithin(folder, path));
}

/** Enough to work in any user's folder and, if `/` is writable, to install packages. Never to mount or to trace. */
export function capabilitiesOfRoot(rules: Rule[]): string[] {
  const always = ["chown", "dac_override", "fowner", "setfcap", "net_bind_service"];
  const more = ["fsetid", "kill", "setgid", "setuid", "net_raw", "sys_chroot"];
  return accessAt(rules, "/") === "write" ? [...always, ...more] : always;
}

/** Of two rules for one path, the narrower wins. `user` is set when it can reach less than this process. */
export function planOf(wanted: Rule[], user?: User): Plan {
  const byPath = new Map<string, Plan["rules"][number]>();
  const aliases: Plan["links"] = [];
  for (const rule of wanted) {
    const real = realPathOf(rule.path);
    const found = statOrNull(real);
    if (!found) continue;
    // The sandbox is set up as the user, who cannot name what lies behind a folder that is closed to them.
    const closed = user && ancestorsOf(real).find((folder) => !mayEnter(folder, user));
    const next = closed
      ? { path: closed, access: "hidden" as const, isFolder: true }
      : { path: real, access: rule.access, isFolder: found.isDirectory() };
    const earlier = byPath.get(next.path);
    if (!earlier || rank(next.access) < rank(earlier.access)) byPath.set(next.path, next);
    if (closed || real === rule.path || rule.access === "hidden") continue;
    for (const step of [...ancestorsOf(rule.path), rule.path])
      aliases.push({ path: join(realPathOf(dirname(step)), basename(step)), target: realPathOf(step) });
  }
  const rules: Plan["rules"] = [];
  for (const rule of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    if (rule.access !== accessAt(rules, rule.path)) rules.push(rule);
  }
  const links = aliases.filter(({ path, target }) => path !== target && accessAt(rules, path) === "hidden");
  return { rules, links: [...new Map(links.map((link) => [link.path, link])).values()] };
}

function statOrNull(path: string): Stats | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    // What this process cannot reach, no worker can.
    return null;
  }
}

function mayEnter(folder: string, { uid, gid }: User): boolean {
  const found = statSync(folder);
  return (found.mode & (found.uid === uid ? 0o100 : found.gid === gid ? 0o010 : 0o001)) !== 0;
}
