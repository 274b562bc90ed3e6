import { Readable } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { LEASE_SECONDS, scriptedHost } from "@/lib/testing/hosts";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";
import { HostLeases } from "./lapse";

const bytes = (text: string) => ({ upload: Readable.from([Buffer.from(text)]) });

/** A laptop at work on a card, and the server's watch on its lease. */
async function working(card: Partial<Input<"cards.create">> = {}) {
  const world = createWorld();
  const laptop = await scriptedHost(world, "laptop");
  const { id } = await world.card({ assignee: "build", review: false, max_retries: 1, ...card });
  const run = await laptop.next();
  const worker = await run.turn();
  const watch = () => {
    const leases = new HostLeases(world.app, () => {});
    onTestFinished(() => leases.stop());
    return leases;
  };
  const leases = watch();
  await leases.tick();
  const pass = async (seconds: number, watcher = leases) => {
    world.clock.advance(seconds);
    await watcher.tick();
  };
  const { run_id } = run.ref;
  const deliver = (artifacts: string[] = []) =>
    laptop.client.call(
      "runner.deliver",
      { run_id, "cards.complete": { id, summary: "Built", artifacts } },
      { idempotencyKey: "report" },
    );
  return { ...world, world, laptop, id, run, run_id, worker, leases, watch, pass, deliver };
}

describe("a lease", () => {
  test("lapses after a whole silence, and the card goes elsewhere at no cost", async () => {
    const { world, laptop, id, worker, leases, pass } = await working();
    const lab = await scriptedHost(world, "lab", { lease_seconds: 600 });
    await pass(LEASE_SECONDS - 1);
    await laptop.renew();
    await leases.tick();
    await pass(LEASE_SECONDS - 1);
    expect(await world.status(id)).toBe("running");
    expect(await lab.claimedIds()).toEqual([]);

    await pass(1);
    expect((await world.show(id)).runs).toMatchObject([
      { outcome: "interrupted", error: "The host laptop stopped answering" },
    ]);
    const row = await world.app.database.read((db) => db.card.findUniqueOrThrow({ where: { id } }));
    expect(row).toMatchObject({ status: "ready", attempts: 0, failures: 0 });
    await refused(worker.call("cards.complete", { id, summary: "Built" }), "unauthenticated", "has ended");
    expect(await lab.claimedIds()).toEqual([id]);
  });

  test("holds if a renewal gets in between its end and the server's next look", async () => {
    const { world, laptop, id, leases } = await working();
    world.clock.advance(LEASE_SECONDS);
    await laptop.renew();
    await leases.tick();
    expect(await world.status(id)).toBe("running");
  });

  test("starts afresh after the server's own downtime, whatever the dates say", async () => {
    const { world, id, leases, watch, pass } = await working();
    leases.stop();
    const restarted = watch();
    await pass(86_400, restarted);
    await pass(LEASE_SECONDS - 1, restarted);
    expect(await world.status(id)).toBe("running");
    await pass(1, restarted);
    expect(await world.status(id)).toBe("ready");
  });

  test("leaves a card with its host if its files are there", async () => {
    const { world, id, pass } = await working({ workspace_kind: "dir", workspace_path: "/workspace" });
    await pass(LEASE_SECONDS);
    expect(await (await scriptedHost(world, "lab")).claimedIds()).toEqual([]);
    expect((await world.show(id)).why.code).toBe("host_absent");
  });

  test("leaves a stored hand-off to wait for its host, which checks it when it is back", async () => {
    const { world, laptop, id, run, worker, pass } = await working();
    await worker.call("cards.complete", { id, summary: "Built" });
    await pass(LEASE_SECONDS);
    expect(await world.show(id)).toMatchObject({ task: { status: "running" }, why: { code: "host_absent" } });
    await laptop.renew();
    await run.settle();
    expect(await world.status(id)).toBe("done");
  });
});

describe("a revoked host", () => {
  test("is shut out at once with its workers, and keeps its cards until its lease has run out", async () => {
    const { world, owner, laptop, id, worker, pass } = await working();
    await owner.call("hosts.revoke", { name: "laptop" });
    await refused(laptop.renew(), "unauthenticated", "revoked");
    await refused(worker.call("cards.comment", { id, body: "Hello" }), "unauthenticated", "revoked");
    await refused(owner.call("hosts.remove", { name: "laptop" }), "conflict", "may not have stopped");
    await pass(LEASE_SECONDS - 1);
    expect(await world.show(id)).toMatchObject({ task: { status: "running" }, why: { code: "host_revoked" } });
    await pass(1);
    expect(await world.show(id)).toMatchObject({ task: { status: "ready" }, why: { code: "no_host" } });
    await owner.call("hosts.remove", { name: "laptop" });
  });

  test("leaves its unchecked hand-off as a late result", async () => {
    const { world, owner, id, worker, pass } = await working();
    await worker.call("cards.complete", { id, summary: "Built" });
    await owner.call("hosts.revoke", { name: "laptop" });
    await pass(LEASE_SECONDS);
    expect(await world.show(id)).toMatchObject({
      task: { status: "ready" },
      handoffs: [],
      comments: [{ body: expect.stringMatching(/The host laptop was revoked\.\n\nBuilt$/) }],
    });
  });
});

describe("a late hand-off", () => {
  type Scene = Awaited<ReturnType<typeof working>>;

  async function checkReopened({ laptop: { client, runner_id, supervise } }: Scene) {
    const { unowned } = await client.call("runner.poll", { runner_id });
    expect(unowned).toHaveLength(1);
    const run = supervise(await client.call("runner.adopt", { runner_id, run_id: unowned[0], from_runner_id: null }));
    await client.call("runner.beginChecks", run.ref);
    await run.settle();
    await run.release();
  }

  test("is applied once to a card that has only waited", async () => {
    const scene = await working();
    const { world, laptop, id, pass, deliver } = scene;
    await pass(LEASE_SECONDS);
    await laptop.renew();
    const first = await deliver();
    expect(first).toMatchObject({ too_late: null, card: { handoff: "submitted" } });
    await checkReopened(scene);
    expect(await deliver()).toEqual(first);
    expect(await world.show(id)).toMatchObject({
      task: { status: "done", workspace_host: "laptop" },
      handoffs: [{ summary: "Built" }],
      runs: [{ outcome: "interrupted" }, { outcome: "completed" }],
    });
  });

  test("finds a file that its worker attached before the link went down, and nobody else's", async () => {
    const scene = await working();
    const { world, id, worker, pass, deliver } = scene;
    const own = await worker.call("attachments.add", { id, filename: "report.md" }, bytes("The worker's"));
    await world.owner.call("attachments.add", { id, filename: "report.md" }, bytes("Someone else's"));
    await pass(LEASE_SECONDS);
    await deliver(["report.md"]);
    await checkReopened(scene);
    expect(await world.show(id)).toMatchObject({
      task: { status: "done" },
      handoffs: [{ artifacts: [{ attachment_id: own.id }] }],
    });
  });

  test.each<[string, (scene: Scene) => Promise<unknown>]>([
    ["had gone on to run 2", async ({ world }) => (await scriptedHost(world, "lab")).next()],
    ["was archived", ({ owner, id }) => owner.call("cards.archive", { id })],
    ["had been changed", ({ owner, id }) => owner.call("cards.edit", { id, body: "Build the other one" })],
    [
      "had been changed",
      async ({ owner, id }) => {
        const parent = await owner.call("cards.create", { board: "default", title: "Choose a branch" });
        await owner.call("cards.link", { id, parent: parent.id });
        await owner.call("cards.complete", { id: parent.id, summary: "The other one" });
      },
    ],
  ])("is only kept if the card %s", async (reason, moveOn) => {
    const scene = await working();
    const { world, laptop, id, run_id, pass, deliver } = scene;
    await pass(LEASE_SECONDS);
    await moveOn(scene);
    const status = await world.status(id);
    const { too_late } = await deliver();
    expect(too_late).toContain(reason);

    const store = () => laptop.client.call("runner.storeLateFile", { run_id, filename: "out.txt" }, bytes("Output"));
    const { attachment_id } = await store();
    expect(await store()).toEqual({ attachment_id });
    const late = { run_id, reason: too_late ?? "", summary: "Built", attachment_ids: [attachment_id] };
    for (const _ of [1, 2]) await laptop.client.call("runner.keepLate", late, { idempotencyKey: "late" });
    const { task, handoffs, events, attachments } = await world.show(id);
    expect({ status: task.status, handoffs }).toEqual({ status, handoffs: [] });
    expect(attachments).toMatchObject([{ filename: `late-${run_id}-out.txt` }]);
    expect(events.filter(({ kind }) => kind === "late_result")).toMatchObject([
      { actor: "build", payload: { host: "laptop", summary: "Built", artifacts: [{ attachment_id }] } },
    ]);
  });

  test("does not undo a reclaim", async () => {
    const { owner, id, run, deliver } = await working();
    await owner.call("cards.reclaim", { id });
    await run.release();
    expect((await deliver()).too_late).toBe("Its run had ended (reclaimed).");
  });

  test("is refused if what its worker says it saw has changed", async () => {
    const { owner, laptop, id, run_id } = await working({ body: "Build it" });
    await owner.call("cards.edit", { id, body: "Build it twice" });
    const deliver = (body: string) =>
      laptop.client.call("runner.deliver", { run_id, "cards.block": { id, reason: "How?", seen: { body } } });
    await expect(deliver("Build it")).rejects.toThrow('is now "Build it twice"');
    expect((await deliver("Build it twice")).card.status).toBe("blocked");
  });

  test.each([`${"é".repeat(125)}.json`, `a.${"한".repeat(84)}`])(
    "keeps a long file name within the limit",
    async (name) => {
      const { world, laptop, id, run_id } = await working();
      await laptop.client.call("runner.storeLateFile", { run_id, filename: name }, bytes("{}"));
      const [{ filename }] = (await world.show(id)).attachments;
      expect(Buffer.byteLength(filename)).toBeLessThanOrEqual(255);
      expect(filename).toMatch(/^late-1-(é{100,}\.json|a\.한{80,})$/);
    },
  );

  test("loses a board's secrets, as any worker's words do", async () => {
    const { world, owner, laptop, id, run, run_id } = await working();
    await owner.call("boards.update", { board: "default", env: { API_KEY: "sesame-open-1234" } });
    const summary = "It used sesame-open-1234";
    await laptop.client.call("runner.deliver", { run_id, "cards.complete": { id, summary } });
    await run.settle();
    await laptop.client.call("runner.keepLate", { run_id, reason: "Late.", summary, attachment_ids: [] });
    const shown = await world.show(id);
    expect(shown.task.status).toBe("done");
    expect(JSON.stringify(shown)).not.toContain("sesame");
  });
});

describe("a host's link", () => {
  test("waits until something happens, or for five seconds", async () => {
    const { world, laptop } = await working();
    const wait = (cursor?: number) => laptop.client.call("runner.wait", { cursor });
    const { cursor } = await wait();
    const quiet = wait(cursor);
    await world.clock.elapse(5);
    expect(await quiet).toMatchObject({ cursor, standing: { host: "laptop" } });

    const woken = wait(cursor);
    await world.card({ assignee: "build" });
    expect((await woken).cursor).toBeGreaterThan(cursor);
  });

  test("does not tell a drained host that it takes work again when it is revoked", async () => {
    const { world, owner, laptop } = await working();
    await owner.call("hosts.update", { name: "laptop", drained: true });
    const { cursor } = await laptop.client.call("runner.wait", {});
    const waiting = laptop.client.call("runner.wait", { cursor });
    await world.clock.timerIn(5);
    await owner.call("hosts.revoke", { name: "laptop" });
    expect((await waiting).standing).toBeNull();
  });

  test("adds a piece of a log once, however often it is sent", async () => {
    const { owner, laptop, run, run_id } = await working();
    for (const sequence of [0, 0, 1, 0, 1, 2]) {
      await laptop.client.call("runner.appendLog", { ...run.ref, sequence, text: `${sequence}\n` });
    }
    expect((await owner.call("runs.log", { run_id })).text).toBe("0\n1\n2\n");
  });
});
