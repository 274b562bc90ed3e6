import { expect, test } from "vitest";
import { createWorld } from "@/lib/testing/world";

test("a worker's cards inherit its tenant, watchers and review, and cannot shed them", async () => {
  const world = createWorld();
  const min = await world.person("min", "viewer");
  const origin = await world.card({ tenant: "acme", watchers: ["min"], review: true });
  const worker = await world.claim(origin.id);

  const { id } = await world.card({}, worker);
  expect(await world.show(id)).toMatchObject({
    task: { tenant: "acme", review: true, origin: origin.id },
    watchers: ["min"],
  });
  await expect(world.card({ tenant: "other" }, worker)).rejects.toThrow(/"acme" only/);
  await expect(world.card({ review: false }, worker)).rejects.toThrow(/cannot waive/);

  await world.owner.call("cards.archive", { id });
  expect((await min.call("attention.list", {})).items).toMatchObject([
    { kind: "watched", task_id: id, detail: "It was cancelled" },
  ]);
  await min.call("cards.watch", { id, watching: false });
  expect((await min.call("attention.list", {})).items).toEqual([]);
});

test("depth and count are capped over the whole line", async () => {
  const world = createWorld();
  await world.owner.call("boards.update", { board: "default", policy: { max_depth: 2, max_descendants: 3 } });
  const first = await world.claim((await world.card()).id);
  const second = await world.claim((await world.card({}, first)).id);
  const third = await world.claim((await world.card({}, second)).id);

  await expect(world.card({}, third)).rejects.toThrow(/limited to 2 generations/);
  await world.card({}, second);
  await expect(world.card({}, first)).rejects.toThrow(/limit of 3 cards/);
});

test("a token that is bound to a tenant reaches that tenant's cards and no others", async () => {
  const world = createWorld();
  await world.person("min", "admin");
  const bound = world.as((await world.owner.call("tokens.create", { person: "min", tenant: "acme" })).token);
  const foreign = await world.card({ tenant: "other", idempotency_key: "k" });
  await world.card();
  const file = await world.owner.call(
    "attachments.add",
    { id: foreign.id, filename: "a" },
    { upload: [Buffer.from("a")] },
  );
  const own = await world.card({}, bound);

  expect(own.tenant).toBe("acme");
  expect(await bound.call("cards.list", { board: "default" })).toMatchObject([{ id: own.id }]);
  expect((await bound.call("events.list", { cursor: 0 })).events.map((event) => event.task_id)).toEqual([own.id]);
  const worker = await world.claim(own.id, bound);
  for (const attempt of [
    () => bound.call("cards.show", { id: foreign.id }),
    () => worker.call("cards.show", { id: foreign.id }),
    () => bound.call("attachments.download", { attachment_id: file.id }),
    () => world.card({ parents: [foreign.id] }, bound),
  ]) {
    await expect(attempt()).rejects.toMatchObject({ code: "not_found" });
  }
  await expect(world.card({ idempotency_key: "k" }, bound)).rejects.toThrow(/in use/);
  await expect(bound.call("cards.edit", { id: own.id, tenant: "other" })).rejects.toThrow(/cannot move/);
  await expect(bound.call("boards.snapshot", { board: "default" })).rejects.toThrow(/bound to the tenant/);
  await expect(bound.call("tokens.create", {})).rejects.toThrow(/bound to the tenant/);
});

test("a tenant filter does not mind letter case, but a token's tenant does", async () => {
  const world = createWorld();
  await world.person("min", "admin");
  const bound = world.as((await world.owner.call("tokens.create", { person: "min", tenant: "müller" })).token);
  const [own, twin] = [await world.card({ tenant: "müller" }), await world.card({ tenant: "Müller" })];
  await world.card({ tenant: "Müller AG" });
  await world.card();
  async function found(caller: typeof bound, tenant?: string) {
    const listed = (await caller.call("cards.list", { board: "default", tenant })).map(({ id }) => id);
    const { events } = await caller.call("events.list", { cursor: 0, tenant });
    expect([...new Set(events.map((event) => event.task_id))]).toEqual(listed);
    return listed;
  }

  expect(await found(world.owner, "MÜLLER")).toEqual([own.id, twin.id]);
  expect(await found(world.owner, "nobody")).toEqual([]);
  const { cards, board } = await world.owner.call("boards.snapshot", { board: "default", tenant: "MÜLLER" });
  expect([cards.length, board.counts.ready]).toEqual([2, 2]);
  for (const tenant of [undefined, "Müller"]) expect(await found(bound, tenant)).toEqual([own.id]);
  expect(await found(bound, "Müller AG")).toEqual([]);
});

test("a card's context shows a tenant's token nothing of a parent from another tenant", async () => {
  const world = createWorld();
  await world.person("min", "admin");
  const bound = world.as((await world.owner.call("tokens.create", { person: "min", tenant: "acme" })).token);
  const foreign = await world.card({ tenant: "other", title: "Their prices" });
  await world.owner.call("cards.complete", { id: foreign.id, summary: "Their margin" });
  const { id } = await world.card({ tenant: "acme", parents: [foreign.id] });

  expect((await world.owner.call("cards.context", { id })).context).toContain("Their margin");
  expect((await bound.call("cards.context", { id })).context).not.toContain("Their");
});

test("a verifier must give a verdict, and a failing one holds its children", async () => {
  const world = createWorld();
  const { id } = await world.card({ verifier: true });
  const child = await world.card({ parents: [id] });
  await expect(world.owner.call("cards.complete", { id, summary: "Looks fine" })).rejects.toThrow(/needs the metadata/);

  await world.owner.call("cards.complete", { id, summary: "Totals differ", metadata: { gate: "FAIL" } });
  expect((await world.show(id)).task).toMatchObject({
    status: "blocked",
    hold: { reason: "The check failed: Totals differ" },
  });
  expect(await world.status(child.id)).toBe("todo");
  expect(await world.eventKinds(child.id)).toContain("parent_failed_check");

  await world.owner.call("cards.unblock", { id });
  await world.owner.call("cards.complete", { id, metadata: { gate: "pass" } });
  expect(await world.status(child.id)).toBe("ready");
});
