import { expect, test } from "vitest";
import { loadCards } from "@/lib/testing/bulk";
import { refused } from "@/lib/testing/refusals";
import { cardIn } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

test("a cycle is refused by naming its path, though related links may make one", async () => {
  const world = createWorld();
  const a = (await world.card()).id;
  const b = (await world.card({ parents: [a] })).id;
  const c = (await world.card({ parents: [b] })).id;

  await refused(world.owner.call("cards.link", { id: a, parent: c }), "conflict", `${c} → ${a} → ${b} → ${c}`);
  await refused(world.owner.call("cards.link", { id: a, parent: a }), "conflict", `${a} → ${a}`);

  expect((await world.owner.call("cards.link", { id: a, parent: c, kind: "related" })).status).toBe("ready");
  await refused(world.owner.call("cards.link", { id: a, parent: c }), "conflict", "cycle");
  await world.owner.call("cards.unlink", { id: c, parent: a });
  expect((await world.show(a)).related).toEqual([]);
});

test("a child starts when its last parent succeeds, and archiving a done parent changes nothing", async () => {
  const world = createWorld();
  const [first, second, id] = [
    await cardIn(world, "ready"),
    await cardIn(world, "ready"),
    await cardIn(world, "ready"),
  ];
  for (const parent of [first, second, second]) await world.owner.call("cards.link", { id, parent });

  await world.owner.call("cards.complete", { id: first });
  await world.owner.call("cards.archive", { id: first });
  expect(await world.status(id)).toBe("todo");
  await world.owner.call("cards.complete", { id: second });

  expect(await world.eventKinds(id)).toEqual(["created", "linked", "dependency_wait", "linked", "promoted"]);
});

test.each(["cards.archive", "cards.reject"] as const)(
  "after %s the children wait, flagged, until unlinked",
  async (name) => {
    const world = createWorld();
    const parent = await cardIn(world, "review");
    const { id } = await world.card({ parents: [parent], assignee: "writer" });

    expect((await world.owner.call(name, { id: parent })).cancelled).toBe(true);

    expect((await world.show(id)).why).toMatchObject({ code: "parent_cancelled", cards: [parent] });
    expect((await world.owner.call("attention.list", {})).items).toMatchObject([{ kind: "orphaned", task_id: id }]);
    await refused(world.owner.call("cards.promote", { id, force: true }), "conflict", "(cancelled)");
    expect((await world.owner.call("cards.unlink", { id, parent })).status).toBe("ready");
    expect((await world.owner.call("attention.list", {})).total).toBe(0);
  },
);

test("linking warns of a deadlock, leaves others' runs alone, and holds up an approval", async () => {
  const world = createWorld();
  const parent = await cardIn(world, "blocked");
  const inReview = await cardIn(world, "review");

  expect((await world.card({ parents: [parent] })).warnings).toEqual([expect.stringContaining("related link")]);
  await refused(world.owner.call("cards.link", { id: await cardIn(world, "running"), parent }), "conflict", "running");
  await world.owner.call("cards.link", { id: inReview, parent });
  await refused((await world.person("rev", "reviewer")).call("cards.approve", { id: inReview }), "conflict", parent);
});

test("a worker may add a dependency but not take one away", async () => {
  const world = createWorld();
  const worker = await world.claim((await world.card()).id);
  const [id, parent] = [await cardIn(world, "ready"), await cardIn(world, "ready")];

  await worker.call("cards.link", { id, parent });

  await refused(worker.call("cards.unlink", { id, parent }), "forbidden");
  await refused(worker.call("cards.link", { id, parent, kind: "related" }), "forbidden");
});

test("a card takes 1,000 parents and no more", async () => {
  const world = createWorld();
  const [spare, ...parents] = (await loadCards(world, 1001, "writer")) as [string, ...string[]];

  await refused(world.card({ parents: [spare, ...parents] }), "too_large", "1,000");
  const { id } = await world.card({ parents });

  await refused(world.owner.call("cards.link", { id, parent: spare }), "too_large", "1,000");
  expect((await world.show(id)).face.waiting_on?.count).toBe(1000);
  expect((await world.owner.call("cards.context", { id })).context.match(/^### t_/gm)).toHaveLength(1000);
});

test("lists of cards longer than one SQL statement takes work throughout", async () => {
  const world = createWorld();
  const { owner } = world;
  const ids = await loadCards(world, 1200, "writer");
  const { id } = await world.card();
  const last = await world.card({ parents: ids.slice(-1) });
  await world.app.database.write(async (db) => {
    await db.link.createMany({ data: ids.map((childId) => ({ parentId: id, childId, kind: "gates" })) });
    await db.card.updateMany({ where: { assignee: "writer" }, data: { status: "todo" } });
  });

  await refused(owner.call("cards.link", { id, parent: last.id }), "conflict", "cycle");
  expect((await owner.call("boards.snapshot", { board: "default", limit: 1000 })).cards).toHaveLength(1001);
  expect((await world.show(id)).children).toHaveLength(1200);
  const { cursor } = await owner.call("events.list", {});
  await owner.call("cards.complete", { id, created_cards: ids });

  expect((await owner.call("boards.show", { board: "default" })).counts).toEqual({ done: 1, ready: 1200, todo: 1 });
  expect(await owner.call("events.changes", { cursor })).toMatchObject({ more: true, cursor: cursor + 500 });
});
