import { expect, test } from "vitest";
import { runUpkeep } from "@/lib/api/operations";
import { createWorld } from "@/lib/testing/world";

test("a card is handed off, sent back, handed off again and approved, which starts its child", async () => {
  const world = createWorld();
  const young = await world.person("young", "reviewer");
  const { id } = await world.card({ assignee: "writer" });
  const child = await world.card({ parents: [id] });

  await (await world.claim(id)).call("cards.requestReview", { id, summary: "First draft", reviewer: "young" });
  expect((await world.show(id)).task).toMatchObject({ status: "review", assignee: "young", implementer: "writer" });
  await young.call("cards.requestChanges", { id, reason: "Add totals" });
  expect((await world.show(id)).task).toMatchObject({ status: "ready", assignee: "writer" });
  expect((await world.owner.call("cards.context", { id })).context).toContain(
    "young sent this card back:\n> Add totals",
  );

  await (await world.claim(id)).call("cards.requestReview", { id, summary: "With totals" });
  expect(await world.status(child.id)).toBe("todo");
  await young.call("cards.approve", { id });

  expect(await world.status(id)).toBe("done");
  expect(await world.status(child.id)).toBe("ready");
  expect((await world.owner.call("cards.context", { id: child.id })).context).toContain("> With totals");
});

test("a card assigned to a person is in their inbox alone, until they claim it", async () => {
  const world = createWorld();
  const young = await world.person("young", "reviewer");
  const { id } = await world.card({ assignee: "young" });
  await runUpkeep(world.app);
  expect((await young.call("attention.list", {})).items).toMatchObject([{ kind: "assigned", task_id: id }]);
  expect((await world.owner.call("attention.list", {})).items).toEqual([]);

  await young.call("cards.claim", { id });
  expect((await young.call("attention.list", {})).items).toEqual([]);
});
