import { expect, test } from "vitest";
import { createShop } from "@/lib/testing/workers/shop";

test("a retry whose work keeps a mended target out is told how to take it in", async () => {
  const { repo, dispatch, work, reviewer, settled, read } = await createShop();
  await dispatch();
  const { id } = await work('cat > "$SHARED/told"; echo mine > README.md');
  const mended = repo.commit({ "README.md": "mended" });

  await reviewer.call("cards.requestChanges", { id, reason: "Once more" });

  await settled(id);
  expect(read("told")).toContain(`To have its changes, commit, run \`git merge ${mended}\``);
});

test("a worker is told to commit the merge of its parents, and none is begun in the middle of its rebase", async () => {
  const { dispatch, work, read } = await createShop();
  await dispatch();
  const parents = [];
  for (const name of ["one", "two"]) parents.push((await work(`echo ${name} > README.md`, { review: false })).id);
  const resolve = "echo both > README.md; git add README.md";

  const { task } = await work(
    `cat > "$SHARED/told-$MUSTER_TURN"
    if [ $MUSTER_TURN = 1 ]; then ${resolve}; git commit -qm Both; git rebase --force-rebase main || true
    else git rebase --abort; fi`,
    { parents, review: false },
  );

  expect(task.status).toBe("done");
  expect(read("told-1")).toContain("Commit the merge before you go on");
  expect(read("told-2")).toContain("git rebase --continue");
  expect(read("told-2")).not.toContain("git merge");
});
