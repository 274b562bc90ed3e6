import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { checkHealth } from "@/lib/api/operations";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";
import type { Queries } from "./database";

test("an uncommitted write is seen by nobody, and its rollback takes no other write with it", async () => {
  const { app, card, owner } = createWorld();
  let queued: Promise<unknown> | undefined;

  const doomed = app.database.write(async (db) => {
    await db.board.update({ where: { slug: "default" }, data: { name: "Dirty" } });
    queued = card({ title: "Acknowledged" });
    expect((await owner.call("boards.show", { board: "default" })).name).toBe("Default");
    throw new Error("Rolled back");
  });

  await expect(doomed).rejects.toThrow("Rolled back");
  await queued;
  expect(await owner.call("boards.show", { board: "default" })).toMatchObject({ name: "Default", total: 1 });
});

test("a read sees one snapshot and cannot write, and a write is synced in full", async () => {
  const { app, card } = createWorld();

  const counts = await app.database.read(async (db) => [
    await db.card.count(),
    await card().then(() => db.card.count()),
  ]);

  expect(counts).toEqual([0, 0]);
  await expect(app.database.read((db) => db.tally.deleteMany())).rejects.toThrow("readonly");
  const [mode] = await app.database.write((db) => db.$queryRaw<{ synchronous: bigint }[]>`PRAGMA synchronous`);
  expect(Number(mode?.synchronous)).toBe(2);
});

test.each(["", "-wal"])("no write is acknowledged once muster.db%s has gone from the folder", async (suffix) => {
  const { app, card, owner } = createWorld();
  const file = app.home.database + suffix;
  await card();
  renameSync(file, `${file}.away`);

  await refused(card(), "unavailable", "removed or replaced");
  if (suffix === "") expect(await checkHealth(app)).toMatchObject({ database: false });

  renameSync(`${file}.away`, file);
  await card();
  expect(await owner.call("boards.show", { board: "default" })).toMatchObject({ total: 2 });
});

test("the database itself refuses to lose history or to hold nonsense", async () => {
  const world = createWorld();
  await world.owner.call("cards.complete", { id: (await world.card()).id });
  await world.claim((await world.card()).id);

  for (const [sql, says] of [
    ["DELETE FROM Card", "never deleted"],
    ["DELETE FROM Event", "append-only"],
    ["UPDATE Event SET actor = 'x'", "append-only"],
    ["UPDATE Handoff SET summary = 'x'", "immutable"],
    ["DELETE FROM Handoff", "immutable"],
    ["UPDATE Card SET status = 'running'", "must agree"],
    ["UPDATE Card SET status = 'lost'", "must agree"],
    [
      `INSERT INTO Run (boardSlug, cardId, status, claimedBy, claimedByKey, startedAt)
       SELECT boardSlug, id, status, '', '', 0 FROM Card WHERE status = 'running'`,
      "one live run",
    ],
  ] as const) {
    await expect(world.app.database.write((db) => db.$executeRawUnsafe(sql))).rejects.toThrow(says);
  }
});

test("a full disk is named as such, and the next write goes through", async () => {
  const world = createWorld();
  const capPages = (count: number) =>
    world.app.database.write((db) => db.$queryRawUnsafe(`PRAGMA max_page_count = ${count}`));
  await capPages(1);

  await refused(world.card({ body: "x".repeat(500_000) }), "unavailable", "is full");

  await capPages(1_000_000);
  await world.card();
  expect(await world.owner.call("cards.list", { board: "default" })).toHaveLength(1);
});

test("a query that outlives its transaction is refused, and joins no other", async () => {
  const { app, owner } = createWorld();
  const rename = (db: Queries) => db.board.update({ where: { slug: "default" }, data: { name: "Late" } });
  const kept = await app.database.write(async (db) => db.board);
  await expect(kept.updateMany({ data: { name: "Late" } })).rejects.toThrow("after its transaction");

  let resume = () => {};
  let straggler: Promise<unknown> | undefined;
  const failed = app.database.write(async (db) => {
    straggler = new Promise<void>((resolve) => (resume = resolve)).then(() => rename(db));
    await Promise.all([rename(db), db.direct.get("Board", { slug: "none" })]);
  });
  const next = app.database.write(async (db) => {
    resume();
    await expect(straggler).rejects.toThrow("after its transaction");
    return db.board.count();
  });

  await expect(failed).rejects.toThrow("No row of Board");
  await next;
  expect((await owner.call("boards.show", { board: "default" })).name).toBe("Default");
});

test("direct statements store and return what Prisma does", async () => {
  const world = createWorld();
  const { id } = await world.card({ title: "naïve \u{1F680}", review: false, max_usd: 1.5, priority: -3 });
  await world.claim(id);

  await world.app.database.write(async (db) => {
    const changes = { wakeAt: new Date(86_400_001), orphaned: true, body: null, title: undefined };
    const [changed] = await db.direct.update("Card", { id, status: ["ready", "running"], hiddenAt: null }, changes);

    expect(changed).toMatchObject({ wakeAt: changes.wakeAt, orphaned: true, review: false, title: "naïve \u{1F680}" });
    expect(changed).toEqual(await db.card.findUnique({ where: { id, wakeAt: changes.wakeAt, orphaned: true } }));
    expect(await db.direct.all("Run")).toEqual(await db.run.findMany());
    expect(await db.direct.has("Card", { id, status: [] })).toBe(false);
    await expect(db.direct.update("Card", { id }, { wakeAt: new Date(Number.NaN) })).rejects.toThrow("invalid date");
  });
});
