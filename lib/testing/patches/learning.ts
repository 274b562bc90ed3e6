import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Input } from "@/lib/api/operations";
import { createCli } from "@/lib/testing/cli";

export const SKILL = "---\nname: deploy\ndescription: Ship it\n---\nRun make.\n";
export const BETTER = SKILL.replace("make", "make check");

export function put(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

export function textAt(path: string): string | null {
  return existsSync(path) ? readFileSync(path, "utf8") : null;
}

/** A world with the skill `deploy`, a reviewer, and a folder named `app`. */
export async function createLearning() {
  const world = await createCli({ server: false });
  const skillPath = world.app.home.path("skills", "deploy", "SKILL.md");
  put(skillPath, SKILL);
  await world.owner.call("patchFolders.add", { name: "app", path: world.folder });
  const reviewer = await world.person("checker", "reviewer");
  const propose = (target: string, content: string, by = world.owner) =>
    by.call("patches.propose", { board: "default", target, content, reason: "The docs say so" });
  const approve = ({ id, hash }: { id: number; hash: string }, by = reviewer) =>
    by.call("patches.approve", { patch: id, hash });

  /** A card whose worker has proposed these texts and handed off. */
  async function proposing(texts: Record<string, string>, card: Partial<Input<"cards.create">> = {}) {
    const { id } = await world.card(card);
    const worker = await world.claim(id);
    for (const [target, content] of Object.entries(texts)) await propose(target, content, worker);
    await worker.call("cards.complete", { id, summary: "Learned" });
    const { handoffs, patches } = await world.show(id);
    return { id, hash: handoffs.at(-1)?.hash ?? "", patches };
  }
  return { ...world, skillPath, reviewer, propose, approve, proposing };
}
