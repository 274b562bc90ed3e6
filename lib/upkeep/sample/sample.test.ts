import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createWorld, tempFolder } from "@/lib/testing/world";

test("the sample starts with work to run, a hold of each kind, and its input attached", async () => {
  const { owner } = createWorld();
  expect(await owner.call("sample.add", {})).toEqual({ board: "sample", added: true });
  expect(await owner.call("boards.show", { board: "sample" })).toMatchObject({
    sample: true,
    counts: { ready: 3, todo: 6, triage: 1, scheduled: 1 },
  });
  const [first] = await owner.call("cards.list", { board: "sample", status: "ready" });
  expect(await owner.call("attachments.list", { id: first.id })).toMatchObject([{ filename: "orders.csv" }]);
  expect((await owner.call("fleet.preview", {})).spawned).toHaveLength(3);
});

test("without git, the card that needs a repository is left out", async () => {
  const { owner, app } = createWorld({ PATH: tempFolder() });
  await owner.call("sample.add", {});
  expect(await owner.call("cards.list", { board: "sample" })).toHaveLength(10);
  expect(readdirSync(app.home.path("sample"))).toEqual([]);
});

test("adding it twice changes nothing", async () => {
  const { owner, app } = createWorld();
  await owner.call("sample.add", {});
  expect(await owner.call("sample.add", {})).toEqual({ board: "sample", added: false });
  expect(readdirSync(app.home.path("sample"))).toHaveLength(1);
  expect(await owner.call("cards.list", { board: "sample" })).toHaveLength(11);
});

test("removing it ends its runs and leaves nothing in sight, and it can come back", async () => {
  const world = createWorld();
  const { owner } = world;
  await owner.call("sample.add", {});
  const [card] = await owner.call("cards.list", { board: "sample", status: "ready" });
  const worker = await world.claim(card.id);

  await owner.call("sample.remove", {});
  await expect(worker.call("cards.heartbeat", { id: card.id })).rejects.toThrow(/has ended \(cancelled\)/);
  expect((await owner.call("boards.list", {})).map((board) => board.slug)).toEqual(["default"]);
  expect(await owner.call("lanes.list", {})).toEqual([]);
  await expect(owner.call("sample.remove", {})).rejects.toMatchObject({ code: "not_found" });

  await owner.call("sample.add", {});
  expect(await owner.call("cards.list", { board: "sample", archived: true })).toHaveLength(11);
  expect((await owner.call("attention.list", {})).items.map((item) => item.kind)).toEqual(["triage"]);
});

test("a sample that was archived by hand is replaced, not doubled", async () => {
  const { owner } = createWorld();
  await owner.call("sample.add", {});
  await owner.call("boards.archive", { board: "sample" });
  await owner.call("sample.add", {});
  expect(await owner.call("cards.list", { board: "sample" })).toHaveLength(11);
  expect(await owner.call("lanes.list", {})).toHaveLength(4);
});

test("a user's own board and lane of the same names are left alone", async () => {
  const world = createWorld();
  const { owner } = world;
  await owner.call("boards.create", { slug: "sample" });
  await owner.call("lanes.add", { name: "sample-ops", command: "true" });
  const own = await world.card({ board: "sample" });

  expect((await owner.call("sample.add", {})).board).toBe("sample-2");
  expect(await owner.call("cards.list", { board: "sample-2", assignee: "sample-ops" })).toEqual([]);
  await owner.call("sample.remove", {});
  expect(await world.status(own.id)).toBe("ready");
  expect(await owner.call("lanes.list", {})).toMatchObject([{ name: "sample-ops", sample: false }]);
});

test("it stays whole while one of its lanes works on another board", async () => {
  const world = createWorld();
  await world.owner.call("sample.add", {});
  await world.claim((await world.card({ assignee: "sample-ops" })).id);
  await expect(world.owner.call("sample.remove", {})).rejects.toThrow(/would break the card/);
  await expect(world.owner.call("sample.remove", { force: true })).rejects.toThrow(/Drain the lane first/);
  expect(await world.owner.call("cards.list", { board: "sample" })).toHaveLength(11);
});

test("only an admin adds it", async () => {
  const member = await createWorld().person("member", "member", "orchestrator");
  await expect(member.call("sample.add", {})).rejects.toMatchObject({ code: "forbidden" });
});
