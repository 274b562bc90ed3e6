import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isShortage } from "@/lib/platform/system/shortage";

const ACCESSES = ["hidden", "read", "write"] as const;
export type Access = (typeof ACCESSES)[number];

/** It holds for a path and all below it, up to the next rule. */
export interface Rule {
  path: string;
  access: Access;
}

/** A rule for something that exists, by its real path. */
export interface Placed extends Rule {
  isFolder: boolean;
  /** The path that was asked for, if that leads through a symbolic link. */
  alias?: string;
}

export interface User {
  uid: number;
  gid: number;
}

export interface Plan {
  /** Parents first, from `/`. Each differs in access from the one above it. */
  rules: Placed[];
  /** The symbolic links in hidden folders that allowed paths lead through. */
  links: { path: string; target: string }[];
}

export function rank(access: Access): number {
  return ACCESSES.indexOf(access);
}

/** For real paths. Each start asks this hundreds of times, for which `isWithin` is too slow. */
export function holds(folder: string, path: string): boolean {
  return path.startsWith(folder) && (folder === "/" || path.length === folder.length || path[folder.length] === "/");
}

/** Resolves the links in as much of a path as exists. */
export function realPathOf(path: string): string {
  return place(path, "read")[0]?.path ?? join(realPathOf(dirname(path)), basename(path));
}

/** Empty if nothing is there, or if this process cannot reach it, and so no worker either. */
export function place(path: string, access: Access): Placed[] {
  if (!existsSync(path)) return [];
  try {
    const real = realpathSync.native(path);
    return [{ path: real, access, isFolder: statSync(real).isDirectory(), alias: real === path ? undefined : path }];
  } catch (error) {
    if (isShortage(error)) throw error;
    return [];
  }
}

/** Empty for a folder that cannot be listed. A name that is not UTF-8 is left out, since no argument can hold it. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return existsSync(folder)
      ? readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.includes("\uFFFD"))
      : [];
  } catch (error) {
    if (isShortage(error)) throw error;
    return [];
  }
}

export function pathIn(folder: string, name: string): string {
  return folder === "/" ? `/${name}` : `${folder}/${name}`;
}

/** From `/` down to the folder that holds the path. */
export function ancestorsOf(path: string): string[] {
  return path === dirname(path) ? [] : [...ancestorsOf(dirname(path)), dirname(path)];
}

export function accessAt(rules: Rule[], path: string): Access {
  return rules.findLast((rule) => holds(rule.path, path))?.access ?? "hidden";
}

/** Whether a folder holds something with less access than it has itself. */
export function holdsLess(rules: Rule[], folder: string): boolean {
  const own = rank(accessAt(rules, folder));
  return rules.some(({ path, access }) => rank(access) < own && holds(folder, path));
}

/** Enough to work in any user's folder and, if `/` is writable, to install packages. Never to mount or to trace. */
export function capabilitiesOfRoot(rules: Rule[]): string[] {
  const always = ["chown", "dac_override", "fowner", "setfcap", "net_bind_service"];
  const more = ["fsetid", "kill", "setgid", "setuid", "net_raw", "sys_chroot"];
  return accessAt(rules, "/") === "write" ? [...always, ...more] : always;
}

/** Of two rules for one path, the narrower wins. `user` is set when it can reach less than this process. */
export function planOf(wanted: Placed[], user?: User): Plan {
  const byPath = new Map<string, Placed>();
  const aliases = new Set<string>();
  for (const rule of wanted) {
    // The sandbox is set up as the user, who cannot name what lies behind a folder that is closed to them.
    const closed = user && ancestorsOf(rule.path).find((folder) => !mayEnter(folder, user));
    const next: Placed = closed ? { path: closed, access: "hidden", isFolder: true } : rule;
    const earlier = byPath.get(next.path);
    if (!earlier || rank(next.access) < rank(earlier.access)) byPath.set(next.path, next);
    if (next.alias && next.access !== "hidden")
      for (const step of [...ancestorsOf(next.alias), next.alias]) aliases.add(step);
  }
  const rules: Placed[] = [];
  for (const rule of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    if (rule.access !== accessAt(rules, rule.path)) rules.push(rule);
  }
  const steps = [...aliases].map(
    (step) => [join(realPathOf(dirname(step)), basename(step)), realPathOf(step)] as const,
  );
  const links = [...new Map(steps)].map(([path, target]) => ({ path, target }));
  return { rules, links: links.filter(({ path, target }) => path !== target && accessAt(rules, path) === "hidden") };
}

function mayEnter(folder: string, { uid, gid }: User): boolean {
  const found = statSync(folder);
  return (found.mode & (found.uid === uid ? 0o100 : found.gid === gid ? 0o010 : 0o001)) !== 0;
}
