import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createHermesHome } from "@/lib/testing/hermes-import/home";
import { createShop } from "@/lib/testing/workers/shop";

test("a card goes on with what its Hermes worktree holds, which stays, and is not gone back to later", async () => {
  const shop = await createShop();
  const { repo, owner } = shop;
  const id = "t_00000001";
  const inner = join(repo.path, ".worktrees", id);
  repo.git("worktree", "add", "-b", `wt/${id}`, inner);
  repo.put({ [`.worktrees/${id}/committed.txt`]: "1" });
  repo.git("-C", inner, "add", ".");
  repo.git("-C", inner, "commit", "-m", "Begun");
  repo.put({ [`.worktrees/${id}/untracked.txt`]: "2" });
  const hermes = createHermesHome();
  hermes.board().card(id, { workspace_kind: "worktree", workspace_path: inner });
  await shop.lane("writer", "if [ -e one.txt ]; then echo > two.txt; else echo > one.txt; fi", {
    finish_on_exit: true,
  });
  await owner.call("import.hermes", { path: hermes.root });
  await owner.call("fleet.resume", { board: "default" });
  await shop.dispatch();

  rmSync((await shop.settled(id)).task.workspace_path, { recursive: true });
  await shop.reviewer.call("cards.requestChanges", { id, reason: "More" });
  await shop.settled(id);
  await shop.land(id);

  expect(repo.files()).toEqual(["README.md", "committed.txt", "one.txt", "two.txt", "untracked.txt"]);
  expect(existsSync(join(inner, "untracked.txt"))).toBe(true);
});
