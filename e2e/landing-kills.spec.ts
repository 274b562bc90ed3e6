import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support";
import { killHard, workersProcess } from "./support/processes";
import { makeRepository } from "./support/repository";

test("a landing outlasts the death of its runner, at a gate and amid the files", async ({ muster }) => {
  const repo = await makeRepository(muster, "shop", { ".gitattributes": "z.txt filter=slow\n", "a.txt": "old\n" });
  const marks = muster.makeFolder("marks");
  const reaches = (mark: string) => expect.poll(() => existsSync(join(marks, mark))).toBe(true);
  const awaitMark = (mark: string) => `until [ -e ${marks}/${mark} ]; do sleep 0.05; done`;
  // The gate hangs at its second run, which is the landing's first. The merge waits until the runner has died.
  const gate = `echo >> ${marks}/runs; [ $(wc -l < ${marks}/runs) != 2 ] || { touch ${marks}/gate; sleep 600; }`;
  const pause = `touch ${marks}/merge; ${awaitMark("go")}`;
  await repo.git("config", "filter.slow.smudge", `[ "$PWD" != ${repo.path} ] || { ${pause}; }; cat`);
  await muster.call("lanes.add", { name: "maker", command: "echo new | tee a.txt z.txt", finish_on_exit: true });
  const place = { workspace_kind: "worktree", workspace_path: repo.path } as const;
  const { id } = await muster.addCard({ assignee: "maker", gates: [gate], ...place });
  await expect.poll(() => muster.status(id)).toBe("review");
  const { token } = await muster.addPerson("reviewer", "reviewer");
  await muster.call("cards.approve", { id, merge: true, wait: false }, token);

  await reaches("gate");
  await killHard(workersProcess(muster));
  await reaches("merge");
  await killHard(workersProcess(muster));
  muster.makeFolder("marks/go");

  await expect.poll(async () => (await muster.show(id)).task).toMatchObject({ status: "done", landing: "landed" });
  expect(await repo.git("rev-parse", "main")).toBe((await muster.show(id)).handoffs[0].changes.commit);
  expect([readFileSync(join(repo.path, "z.txt"), "utf8"), await repo.git("status", "--porcelain")]).toEqual([
    "new\n",
    "",
  ]);
  expect(await muster.call("cards.landings", { id })).toMatchObject([{ status: "landed" }]);
});
