import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { ListTasksRequest } from "@a2a-js/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import { closeStreams, serveApi } from "@/lib/api/http";
import { sha256 } from "@/lib/platform/system/random";
import { connectA2a, currentClient, DIALECTS, next, rest } from "@/lib/testing/a2a/clients";
import { startReceiver } from "@/lib/testing/receivers";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { servedWorld } from "@/lib/testing/served";
import { createWorld } from "@/lib/testing/world";

const base64 = (content: string | Buffer) => Buffer.from(content).toString("base64");

describe.each(DIALECTS)("the v%s SDK's client", (dialect) => {
  async function setUp() {
    const world = await servedWorld();
    const member = await world.person("peer", "member");
    const connect = (token: string, query?: string) => connectA2a(dialect, world.url, token, query);
    const count = async () => (await world.owner.call("events.list", { cursor: 0 })).events.filter(isCreation).length;
    return { ...world, member, connect, count, client: await connect(member.token) };
  }
  const isCreation = ({ kind }: { kind: string }) => kind === "created";

  test("sends text, data and files, which become one card of its own", async () => {
    const { client, ...world } = await setUp();
    const site = await startReceiver(() => ({ status: 200, body: "fetched" }));
    onTestFinished(site.close);
    await world.owner.call("network.update", { add: [site.host] });
    await world.owner.call("lanes.add", { name: "desk", kind: "manual" });
    const earlier = await world.card();
    const picture = randomBytes(10 * 1024 * 1024);

    const task = await client.send(
      [
        { text: "Résumé 📄\n\nWith care." },
        { data: { rows: [1, null] } },
        { raw: base64(picture), filename: "../a.png", mediaType: "image/png" },
        { raw: "", mediaType: "text/csv" },
        { url: `${site.url}/notes.txt` },
      ],
      { contextId: "talk-1", metadata: { assignee: "desk", priority: 3 }, referenceTaskIds: [earlier.id] },
    );

    expect(task).toMatchObject({ state: "submitted", contextId: "talk-1", words: "It is in line for desk." });
    expect(task.metadata).toEqual({ board: "default", url: `${world.url}/boards/default/cards/${task.id}` });
    const shown = await world.show(task.id);
    expect(shown.task).toMatchObject({ title: "Résumé 📄", created_by: "peer", assignee: "desk", priority: 3 });
    expect(shown.task.body).toBe('Résumé 📄\n\nWith care.\n\n```json\n{\n  "rows": [\n    1,\n    null\n  ]\n}\n```');
    expect(shown.events[0]?.payload?.related).toEqual([earlier.id]);
    expect(await world.owner.call("attachments.list", { id: task.id })).toMatchObject([
      { filename: "a.png", content_type: "image/png", sha256: sha256(picture) },
      { filename: "file-2.csv", size: 0 },
      { filename: "notes.txt", sha256: sha256('"fetched"') },
    ]);
  });

  test("makes no card, and leaves no file, when one of its files cannot be had", async () => {
    const { client, count, ...world } = await setUp();
    const site = await startReceiver(() => ({ status: 404 }));
    onTestFinished(site.close);
    const send = () => client.send([{ raw: base64("kept?") }, { url: `${site.url}/gone` }], { messageId: "m" });
    const files = () =>
      readdirSync(world.env.MUSTER_HOME, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && entry.parentPath !== world.env.MUSTER_HOME)
        .map(({ name }) => name);
    const before = files();

    await expect(send()).rejects.toThrow(/127\.0\.0\.1/);
    expect(site.requests).toEqual([]);
    await world.owner.call("network.update", { add: [site.host] });
    await expect(send()).rejects.toThrow(/404/);

    expect(await count()).toBe(0);
    expect(files()).toEqual(before);
  });

  test("gets one card for one message id, however often it is sent, and each sender has ids of its own", async () => {
    const { client, connect, count, ...world } = await setUp();
    const parts = [{ text: "Once" }, { raw: base64("a"), filename: "a.txt" }];

    const tasks = await Promise.all(Array.from({ length: 50 }, () => client.send(parts, { messageId: "m" })));
    const id = tasks[0]?.id ?? "";
    await client.cancel(id);

    expect(new Set(tasks.map((task) => task.id)).size).toBe(1);
    expect(await client.send(parts, { messageId: "m" })).toMatchObject({ id, state: "canceled" });
    await expect(client.send("Other", { messageId: "m" })).rejects.toThrow(`was used for another message, to ${id}`);
    expect(await count()).toBe(1);
    expect(await world.owner.call("attachments.list", { id })).toHaveLength(1);
    const other = await connect((await world.person("other", "member")).token);
    expect((await other.send(parts, { messageId: "m" })).id).not.toBe(id);
  });

  test("streams a card up to its question, answers it, and streams on to the result", async () => {
    const { client, ...world } = await setUp();
    const updates = client.stream("Paint the shed");
    const { id, state } = await next(updates);
    expect(state).toBe("submitted");
    const first = await world.claim(id);
    expect(await next(updates)).toMatchObject({ id, state: "working" });
    await first.call("cards.block", { id, kind: "needs_input", reason: "Which colour?" });
    const final = dialect === "0.3" ? true : undefined;
    expect(await rest(updates)).toMatchObject([{ state: "input-required", words: "Which colour?", final }]);

    const answer = [{ text: "Green" }, { raw: base64("0f0"), filename: "swatch.txt" }];
    const later = client.stream(answer, { taskId: id, messageId: "answer" });
    expect(await next(later)).toMatchObject({ id, state: "working" });
    await client.send(answer, { taskId: id, messageId: "answer" });
    const shown = await world.show(id);
    expect(shown.task.status).toBe("ready");
    expect(shown.comments.slice(1)).toMatchObject([{ author: "peer", body: "Green", move: "unblock" }]);
    expect(await world.owner.call("attachments.list", { id })).toMatchObject([{ filename: "swatch.txt" }]);

    await (await world.claim(id)).call("cards.complete", { id, summary: "Painted", metadata: { coats: 2 } });
    expect((await rest(later)).slice(-3)).toMatchObject([
      { parts: [{ text: "Painted" }] },
      { parts: [{ data: { coats: 2 } }] },
      { state: "completed", final },
    ]);
    await expect(client.send("And the door", { taskId: id })).rejects.toThrow(/no more messages|not supported/);
  });

  test("answers by the context alone, and otherwise starts a new card in it", async () => {
    const { client, ...world } = await setUp();
    const { id, contextId } = await client.send("Paint the shed");
    await (await world.claim(id)).call("cards.block", { id, kind: "needs_input", reason: "Which colour?" });

    await expect(client.send("Red", { taskId: id, contextId: "other" })).rejects.toThrow("belongs to the context");
    expect(await client.send("Green", { contextId })).toMatchObject({ id, state: "working" });
    const second = await client.send("Paint the door", { contextId });

    expect(second.id).not.toBe(id);
    expect(await client.get(second.id)).toMatchObject({ contextId, state: "submitted" });
  });

  test("cannot lift a hold that is not its own to lift, or see a result before it is approved", async () => {
    const { client, ...world } = await setUp();
    const reviewer = await world.person("rev", "reviewer");
    const { id } = await client.send("Ship it");
    await world.owner.call("cards.block", { id, kind: "needs_input", reason: "Legal first" });

    const held = await client.send("Go on", { taskId: id });
    expect(held).toMatchObject({ state: "submitted", words: expect.stringContaining("Legal first") });
    expect(await world.show(id)).toMatchObject({ task: { status: "blocked" }, comments: [{}, { body: "Go on" }] });

    await world.owner.call("cards.unblock", { id });
    await (await world.claim(id)).call("cards.requestReview", { id, summary: "Shipped" });
    expect(await client.send("Approved!", { taskId: id })).toMatchObject({ state: "working", parts: [] });
    await reviewer.call("cards.reject", { id, reason: "Too soon" });
    expect(await client.get(id)).toMatchObject({
      state: "rejected",
      words: expect.stringContaining("Too soon"),
      parts: [],
    });
  });

  test("gets small artifacts inline, and large ones by an address that takes its token", async () => {
    const { client, member, ...world } = await setUp();
    await world.owner.call("lanes.add", { name: "maker", command: "true" });
    const { id } = await client.send("Make files", { metadata: { assignee: "maker" } });
    const runner = await scriptedRunner(world);
    const run = await runner.next();
    const files = {
      "a.csv": Buffer.from("1,2"),
      "empty.txt": Buffer.alloc(0),
      "big.bin": randomBytes(3 * 1024 * 1024),
    };
    await (await run.turn()).call("cards.complete", { id, summary: "Made", artifacts: Object.keys(files) });
    await runner.client.call("runner.beginChecks", run.ref);
    const artifacts = [];
    for (const [filename, content] of Object.entries(files)) {
      const stored = await runner.client.call("runner.storeArtifact", { ...run.ref, filename }, { upload: [content] });
      artifacts.push({ declared: filename, ...stored });
    }
    expect(await client.get(id)).toMatchObject({ state: "working", parts: [] });
    await runner.client.call("runner.settle", { ...run.ref, artifacts });

    const { state, parts } = await client.get(id);

    expect(state).toBe("completed");
    expect(parts).toMatchObject([
      { text: "Made" },
      { filename: "a.csv", raw: base64("1,2") },
      { filename: "empty.txt", raw: "" },
      { filename: "big.bin" },
    ]);
    const url = parts[3]?.url ?? "";
    const download = await fetch(url, { headers: { authorization: `Bearer ${member.token}` } });
    expect(sha256(Buffer.from(await download.arrayBuffer()))).toBe(sha256(files["big.bin"]));
    expect((await fetch(url)).status).toBe(401);
  });

  test("waits for the result when it asks to", async () => {
    const { client, ...world } = await setUp();
    const waiting = client.send("Add 2 and 2", { wait: true });
    const sent = await world.until(async () => (await world.member.call("inbound.list", {})).items[0]);
    const id = sent?.id ?? "";

    await (await world.claim(id)).call("cards.complete", { id, summary: "4" });

    expect(await waiting).toMatchObject({ id, state: "completed", parts: [{ text: "4" }] });
  });

  test("has one task and one result when the task outlives the call, and the server too", async () => {
    const world = createWorld();
    const { token } = await world.person("peer", "member");
    const before = await serveApi(world.app);
    const message = ["A long job", { messageId: "m", wait: true }] as const;
    const waiting = (await connectA2a(dialect, before.url, token)).send(...message);
    await world.clock.elapse(0.02);
    world.clock.advance(100);
    const { id, state } = await waiting;
    expect(state).toBe("submitted");
    await before.close();

    const worker = await world.claim(id);
    const after = await serveApi(world.app);
    onTestFinished(after.close);
    const client = await connectA2a(dialect, after.url, token);
    expect(await client.send("A long job", { messageId: "m" })).toMatchObject({ id, state: "working" });
    await worker.call("cards.complete", { id, summary: "At last" });

    expect(await client.send(...message)).toMatchObject({ id, state: "completed", parts: [{ text: "At last" }] });
    expect((await world.as(token).call("inbound.list", {})).total).toBe(1);
    expect((await world.show(id)).runs).toHaveLength(1);
  });

  test("finds a result that came while its link was down", async () => {
    const { client, ...world } = await setUp();
    const { id } = await client.send("Slow");
    const worker = await world.claim(id);
    const link = new AbortController();
    expect(await next(client.resubscribe(id, link.signal))).toMatchObject({ id, state: "working" });
    link.abort();
    const again = client.resubscribe(id);
    await next(again);
    closeStreams();
    expect(await rest(again)).toEqual([]);

    await worker.call("cards.complete", { id, summary: "Done" });

    expect(await client.get(id)).toMatchObject({ state: "completed", parts: [{ text: "Done" }] });
    const late = rest(client.resubscribe(id));
    if (dialect === "1.0") await expect(late).rejects.toThrow("Read it with GetTask");
    else expect(await late).toMatchObject([{ parts: [{ text: "Done" }] }, { state: "completed", final: true }]);
  });

  test("cancels its own card, which ends the run, but not another's or a finished one", async () => {
    const { client, ...world } = await setUp();
    const { id } = await client.send("Never mind");
    const worker = await world.claim(id);
    const updates = client.resubscribe(id);
    await next(updates);

    expect(await client.cancel(id)).toMatchObject({ state: "canceled" });

    expect(await rest(updates)).toMatchObject([{ state: "canceled" }]);
    expect(await client.cancel(id)).toMatchObject({ state: "canceled" });
    await expect(worker.call("cards.complete", { id })).rejects.toThrow();
    await expect(client.cancel((await world.card()).id)).rejects.toThrow("that someone else asked for");
    const done = await client.send("Quick");
    await world.owner.call("cards.complete", { id: done.id });
    await expect(client.cancel(done.id)).rejects.toThrow(/cannot be cancell?ed/);
  });

  test("is held to its token's role, board and tenant", async () => {
    const { client, connect, count, ...world } = await setUp();
    await world.owner.call("boards.create", { slug: "lab" });
    const bound = async (to: object) => (await world.owner.call("tokens.create", { person: "peer", ...to })).token;
    const [viewer, lab, acme] = await Promise.all(
      [
        (await world.person("view", "viewer")).token,
        await bound({ board: "lab" }),
        await bound({ tenant: "acme" }),
      ].map((token) => connect(token)),
    );
    const { id } = await client.send("On default");

    await expect(viewer.send("Mine")).rejects.toThrow(/may not/);
    await expect(rest(viewer.stream("Mine"))).rejects.toThrow(/may not/);
    await expect((await connect("mst_wrong")).send("Mine")).rejects.toThrow(/token/);
    await expect(lab.send("Mine", { metadata: { board: "default" } })).rejects.toThrow(/no board/);
    await expect(client.send("Mine", { metadata: { assignee: "nobody" } })).rejects.toThrow("No lane or person");
    for (const stranger of [lab, acme]) {
      await expect(stranger.get(id)).rejects.toThrow(/no card|not found/i);
      await expect(stranger.send("Hi", { taskId: id })).rejects.toThrow(/no card|not found/i);
      await expect(rest(stranger.resubscribe(id))).rejects.toThrow(/no card|not found/i);
    }
    expect(await count()).toBe(1);
    expect((await lab.send("Mine")).metadata?.board).toBe("lab");
    expect((await world.show((await acme.send("Mine")).id)).task.tenant).toBe("acme");
  });

  test("stops hearing once its person is disabled", async () => {
    const { client, ...world } = await setUp();
    const updates = client.stream("Secret");
    await next(updates);

    await world.owner.call("users.update", { name: "peer", disabled: true });

    await expect(rest(updates)).rejects.toThrow(/token/);
  });

  test("learns the lanes only with its token, and is routed by the address of the agent card", async () => {
    const { connect, member, ...world } = await setUp();
    await world.owner.call("boards.create", { slug: "lab" });
    await world.owner.call("lanes.add", { name: "desk", kind: "manual" });
    const client = await connect(member.token, "?board=lab&assignee=desk&priority=7");

    const { id } = await client.send("Routed", { metadata: { board: "default", title: "My title" } });

    expect((await world.show(id)).task).toMatchObject({
      board: "lab",
      assignee: "desk",
      priority: 7,
      title: "My title",
      body: "Routed",
    });
    expect(await client.skills()).toEqual(["request-work", "lane:desk"]);
  });
});

test("ListTasks pages through the caller's own tasks, and filters them", async () => {
  const world = await servedWorld();
  const { token } = await world.person("peer", "member");
  const sender = await connectA2a("0.3", world.url, token);
  const ids: string[] = [];
  for (const contextId of ["a", "b", "a"]) ids.push((await sender.send("Work", { contextId })).id);
  await (await connectA2a("1.0", world.url, world.app.ownerKey)).send("Another's", { contextId: "a" });
  world.clock.advance(60);
  await world.owner.call("cards.complete", { id: ids[0], summary: "Done" });
  const client = await currentClient(world.url, token);
  const list = (query: object) => client.listTasks(ListTasksRequest.fromJSON(query));
  const listed = async (query: object) => (await list(query)).tasks.map(({ id }) => id);

  const page = await list({ pageSize: 2 });

  expect(page).toMatchObject({ totalSize: 3, tasks: [{ id: ids[0], artifacts: [] }, { id: ids[2] }] });
  expect(await list({ pageToken: page.nextPageToken })).toMatchObject({ tasks: [{ id: ids[1] }], nextPageToken: "" });
  expect(await listed({ contextId: "a" })).toEqual([ids[0], ids[2]]);
  expect(await listed({ status: "TASK_STATE_SUBMITTED" })).toEqual([ids[2], ids[1]]);
  expect(await listed({ status: "TASK_STATE_FAILED" })).toEqual([]);
  expect(await listed({ tenant: "acme" })).toEqual([]);
  expect(await listed({ statusTimestampAfter: world.clock.now().toISOString() })).toEqual([ids[0]]);
  expect((await list({ includeArtifacts: true })).tasks[0]?.artifacts).toMatchObject([{ artifactId: "summary" }]);
  await expect(list({ pageToken: "x" })).rejects.toThrow("the page before");
});
