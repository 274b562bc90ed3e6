import { expect, test } from "vitest";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";
import { showsCheckForms } from "./sets-checks";

test("a goal's forms stay while its hand-off is with the judge, for those who had them", async () => {
  const world = createWorld();
  const { owner } = world;
  const member = await world.person("member", "member");
  await owner.call("lanes.add", { name: "builder", command: "true" });
  await owner.call("models.add", { name: "judge", model_id: "any", base_url: "http://127.0.0.1:9/v1" });
  const runner = await scriptedRunner(world);
  const { id } = await world.card({ assignee: "builder", goal_mode: true });
  const run = await runner.next();
  await (await run.turn()).call("cards.complete", { id, summary: "The first turn" });
  await run.settle();

  const judged = await owner.call("cards.show", { id });
  expect(judged.face.run?.phase).toBe("judging");
  expect(judged.moves).not.toContain("set_checks");
  expect(showsCheckForms(judged)).toBe(true);
  expect(showsCheckForms(await member.call("cards.show", { id }))).toBe(false);
});

test("a card that a reviewer has claimed has no such forms", async () => {
  const world = createWorld();
  const { id } = await world.card();
  await world.owner.call("cards.requestReview", { id });
  await world.claim(id, await world.person("reviewer", "reviewer"));
  expect(showsCheckForms(await world.owner.call("cards.show", { id }))).toBe(false);
});
