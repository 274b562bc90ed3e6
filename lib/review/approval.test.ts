import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { cardIn } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

test("whoever submitted a hand-off cannot approve by any route, even after another's hand-off", async () => {
  const world = createWorld();
  const [ada, bob] = [await world.person("ada", "admin"), await world.person("bob", "admin")];
  const { id } = await world.card();
  await (await world.claim(id, ada)).call("cards.requestReview", { id });
  await bob.call("cards.requestChanges", { id, reason: "Again" });
  await world.owner.call("cards.requestReview", { id });
  await ada.call("me.update", { name: "renamed" });

  for (const name of ["cards.approve", "cards.complete", "cards.claim"] as const) {
    await refused(ada.call(name, { id }), "forbidden", "cannot approve");
    await refused(world.owner.call(name, { id }), "forbidden", "person's own credential");
  }

  expect((await ada.call("cards.show", { id })).submitted_by_caller).toBe(true);
  expect((await bob.call("cards.complete", { id })).status).toBe("done");
});

test("a decision about an older hand-off is refused", async () => {
  const world = createWorld();
  const reviewer = await world.person("rev", "reviewer");
  const id = await cardIn(world, "review");
  const hash = (await world.show(id)).handoffs[0]?.hash;
  await world.owner.call("cards.reopenReview", { id });
  await world.owner.call("cards.requestReview", { id, summary: "Changed" });

  await refused(reviewer.call("cards.approve", { id, hash }), "conflict", "newer hand-off");

  expect(await reviewer.call("review.queue", {})).toMatchObject({ total: 1, items: [{ id }] });

  const newer = (await world.show(id)).handoffs[1]?.hash.slice(0, 12);
  await refused(
    reviewer.call("cards.approve", { id }),
    "conflict",
    `"Changed". Read it, and approve it with its hash, ${newer}`,
  );
  await refused(reviewer.call("cards.complete", { id }), "conflict", "redone");
  expect(await reviewer.call("cards.approve", { id, hash: newer })).toMatchObject({ status: "done" });
});

test("a worker cannot weaken its review, and the cards that it creates inherit it", async () => {
  const world = createWorld();
  const router = await world.person("router", "orchestrator");
  const { id } = await world.card({ review: true, tenant: "acme" });
  const worker = await world.claim(id, router);

  await refused(worker.call("cards.edit", { id, review: false }), "forbidden");
  await refused(router.call("cards.edit", { id, review: false }), "forbidden", "has worked on");
  await refused(world.card({ review: false }, worker), "forbidden", "cannot waive");

  expect(await world.card({}, worker)).toMatchObject({ review: true, tenant: "acme" });
  expect((await worker.call("cards.complete", { id, force: true })).status).toBe("review");
});

test("a board can ask for review always, and a block can ask for it too", async () => {
  const world = createWorld();
  const { id } = await world.card();
  await (await world.claim(id)).call("cards.block", { id, reason: "review-required: see the diff" });
  expect(await world.show(id)).toMatchObject({ task: { status: "review" }, latest_summary: "see the diff" });

  await world.owner.call("boards.update", { board: "default", policy: { review: "always" } });

  expect(await world.status(await cardIn(world, "done"))).toBe("review");
  await refused(world.card({ review: false }, await world.person("mem", "member")), "forbidden");
});

test("a reviewer lane decides its own card only, and never its own work", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "critic", command: "true", slots: 5, roles: ["reviewer"] });
  const runner = await scriptedRunner(world);
  const own = await world.card({ assignee: "critic" });
  const work = await runner.next();
  await (await work.turn()).call("cards.requestReview", { id: own.id, reviewer: "critic" });
  await work.settle();
  await work.release();
  expect([await runner.claim(), (await world.show(own.id)).why.code]).toEqual([[], "review"]);

  const { id } = await world.card({ assignee: "writer" });
  await world.owner.call("cards.requestReview", { id, reviewer: "critic", summary: "Look" });
  const critic = await (await runner.next()).turn();

  expect(critic.context).toContain("## Hand-off to review");
  await refused(critic.call("cards.approve", { id: await cardIn(world, "review") }), "forbidden", "own card only");
  expect((await critic.call("cards.approve", { id })).status).toBe("done");
});

test("a review claim's token loses what its claimer loses", async () => {
  const world = createWorld();
  const id = await cardIn(world, "review");
  const run = await world.claim(id, await world.person("rev", "reviewer"));

  await world.owner.call("users.update", { name: "rev", roles: ["viewer"] });
  await refused(run.call("cards.approve", { id }), "forbidden");
  await refused(run.call("cards.complete", { id }), "forbidden");
  await world.owner.call("users.update", { name: "rev", boards: [] });
  await refused(run.call("cards.show", { id }), "unauthenticated", "no longer on");
});
