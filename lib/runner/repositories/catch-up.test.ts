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

test("a worker is told where a withdrawn parent's work could not be taken out", async () => {
  const { dispatch, work, owner, reviewer, settled, read } = await createShop();
  await dispatch();
  const parent = await work("echo theirs > README.md", { review: false });
  const { id } = await work('cat >> "$SHARED/told"; echo "mine $MUSTER_RUN_ID" > README.md', { parents: [parent.id] });
  await reviewer.call("cards.reopen", { id: parent.id, reason: "Think again" });
  await owner.call("cards.unlink", { id, parent: parent.id });

  await reviewer.call("cards.requestChanges", { id, reason: "Do without it" });

  await settled(id);
  expect(read("told")).toMatch(new RegExp(`still in README.md.*git diff \\w+\\.{3}${parent.changes.commit}`));
});
