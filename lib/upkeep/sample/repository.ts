import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@/lib/model/errors";
import type { App } from "@/lib/platform/context";
import { Git } from "@/lib/platform/workspaces";

const FILES = {
  "shipping.mjs": `const FREE_FROM = 50;
const FLAT_RATE = 4.9;

/** What shipping costs for an order, in dollars. */
export function shippingCost(lines) {
  const total = lines.reduce((sum, line) => sum + line.price, 0);
  return total > FREE_FROM ? 0 : FLAT_RATE;
}
`,
  "shipping.test.mjs": `import { equal } from "node:assert/strict";
import { test } from "node:test";
import { shippingCost } from "./shipping.mjs";

test("a small order pays the flat rate", () => {
  equal(shippingCost([{ price: 9, quantity: 2 }]), 4.9);
});

test("an order of exactly $50 ships free", () => {
  equal(shippingCost([{ price: 50, quantity: 1 }]), 0);
});

test("every item of a line counts", () => {
  equal(shippingCost([{ price: 24, quantity: 3 }]), 0);
});
`,
};

/**
 * A repository whose test fails, or null if git is missing. Each sample gets a new one, since an earlier sample's fix
 * may have been merged.
 */
export async function makeRepository({ home, env }: App): Promise<string | null> {
  mkdirSync(home.path("sample"), { recursive: true });
  const folder = mkdtempSync(home.path("sample", "shop-"));
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content);
  const git = new Git(folder, { env: { PATH: env.PATH } }).as("muster");
  try {
    await git.run("-c", "init.defaultBranch=main", "init");
    await git.run("add", ".");
    await git.run("commit", "-m", "Work out the cost of shipping");
    return folder;
  } catch (error) {
    discardRepository(folder);
    // On a Mac without the developer tools, git is there but only offers to install them.
    if (/git is not installed|git -c failed/.test(messageOf(error))) return null;
    throw error;
  }
}

export function discardRepository(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}
