import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "@/lib/model/decode";
import { isRefusal } from "@/lib/model/errors";
import type { MemoryView } from "@/lib/model/views/patches";
import type { Home } from "@/lib/platform/system/home";
import type { Scope } from "./scope";

export const MEMORY_CHARACTERS = 8000;
const TENANTS = "tenants";

/** Inside the memory folder. A tenant is any text, and "Acme" is not "acme" even where file names ignore case. */
export function memoryFolder({ board, tenant }: Scope): string {
  if (tenant === null) return board;
  const escaped = tenant.replace(/[^a-z0-9_-]/gu, (one) => Buffer.from(one).toString("hex").replace(/../g, "%$&"));
  return join(board, TENANTS, escaped);
}

/** The names of one scope's notes, the last changed first. A link is no note: it could lead to another tenant's. */
export function memoryNames(home: Home, scope: Scope): string[] {
  const folder = home.path("memory", memoryFolder(scope));
  return entriesIn(folder)
    .filter((entry) => entry.isFile() && /^[^.].*\.md$/.test(entry.name))
    .map(({ name }) => ({ name, at: statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at || a.name.localeCompare(b.name))
    .map(({ name }) => name.slice(0, -".md".length));
}

export function readMemory(home: Home, scope: Scope, name: string): MemoryView | null {
  try {
    const text = decodeText(readFileSync(home.path("memory", memoryFolder(scope), `${name}.md`)), "Its file");
    return { name, ...scope, text: text.trim() };
  } catch (error) {
    return isRefusal(error) ? { name, ...scope, text: `[This note cannot be read. ${error.message}]` } : null;
  }
}

/** What reaches a worker in this scope: its tenant's notes, and then the whole board's. */
export function scopesReaching(scope: Scope): Scope[] {
  return scope.tenant === null ? [scope] : [scope, { ...scope, tenant: null }];
}

export function tenantScopes(home: Home, board: string): Scope[] {
  return entriesIn(home.path("memory", board, TENANTS)).flatMap(({ name }) => {
    try {
      return [{ board, tenant: decodeURIComponent(name) }];
    } catch {
      return [];
    }
  });
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
