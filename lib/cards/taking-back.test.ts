import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { OPERATIONS } from "@/lib/api/operations";
import { takeCensus } from "@/lib/platform/db";
import { createCli } from "@/lib/testing/cli";
import { sampleOf } from "@/lib/testing/http/samples";
import { NAMES, startWalk } from "@/lib/testing/http/walk";
import { createWorld } from "@/lib/testing/world";

const holds = (value: unknown, text: string) => JSON.stringify(value).includes(text);

test("no read serves what was edited away, deleted or hidden", { tags: ["exhaustive"] }, async () => {
  const { world, things, call, live, mark, startFrom } = await startWalk();
  const { board, tenant, shared } = things;
  const { author } = shared;
  const card = async (input = {}) => (await world.card({ board, tenant, ...input }, author)).id;
  await author.call("subscriptions.add", { board, to: "file:log" });

  const edited = await card({ title: "Gone title", body: "Gone body" });
  const said = await author.call("cards.comment", { id: edited, body: "@viewer Gone comment" });
  await author.call("cards.editComment", { id: edited, comment_id: said.id, body: "@viewer Hello", version: 1 });
  await author.call("cards.block", { id: edited, reason: "Gone reason" });
  await author.call("cards.deleteComment", { id: edited, comment_id: said.id + 1 });
  await author.call("cards.edit", { id: edited, title: "Kept", body: "Kept" });

  const amended = await card();
  const worker = await world.claim(amended, author);
  await worker.call("cards.complete", {
    id: amended,
    summary: "Gone summary",
    result: "Gone",
    metadata: { a: "Gone" },
  });
  await author.call("cards.edit", { id: amended, summary: "Kept", result: "Kept", metadata: { a: "Kept" } });

  const hidden = await card({ title: "Gone card", body: "Gone too" });
  await author.call("cards.watch", { id: hidden, person: "viewer" });
  const file = await author.call(
    "attachments.add",
    { id: hidden, filename: "Gone" },
    { upload: [Buffer.from("Gone")] },
  );
  const hiddenWorker = await world.claim(hidden, author);
  await hiddenWorker.call("cards.complete", { id: hidden, summary: "Gone work" });
  const child = await card({ parents: [hidden] });
  await author.call("cards.archive", { id: hidden, reason: "Gone for good" });
  await author.call("cards.hide", { id: hidden });
  await startFrom(await mark());

  const aims = [
    ...[edited, amended, hidden, child].map((id) => ({ id })),
    ...[worker, hiddenWorker].map(({ runId }) => ({ run_id: runId })),
    { attachment_id: file.id },
    { query: "Gone" },
  ];
  const leaks: string[] = [];
  for (const name of NAMES.filter((one) => OPERATIONS[one].mode === "read")) {
    const sample = { ...sampleOf(name, things), ...(name === "events.list" && { cursor: 0 }) };
    const aimed = aims.filter((aim) => Object.keys(aim).every((field) => field in sample));
    for (const input of [sample, ...aimed.map((aim) => ({ ...sample, ...aim }))]) {
      for (const caller of ["viewer", "orchestrator", "run"] as const) {
        const { body } = await call(name, input, live[caller]);
        if (body.includes("Gone")) leaks.push(`${name} for ${caller}: ${/.{0,60}Gone.{0,20}/.exec(body)}`);
      }
    }
  }
  expect(leaks).toEqual([]);
  const history = await author.call("events.list", { cursor: 0, task_id: edited });
  for (const text of ["Gone title", "Gone body", "Gone comment", "Gone reason"])
    expect(holds(history, text)).toBe(true);
  expect(holds(await world.show(amended), "Gone summary")).toBe(true);
});

test("each version of a body is for whoever wrote that version", async () => {
  const world = createWorld();
  const [ann, bob] = [await world.person("ann", "member"), await world.person("bob", "orchestrator")];
  const { id } = await world.card({ body: "By Ann" }, ann);
  await bob.call("cards.edit", { id, body: "By Bob" });
  await ann.call("cards.edit", { id, body: "Now", tenant: "acme" });
  const earlier = async (by: typeof world.owner) =>
    (await by.call("events.list", { cursor: 0, kinds: ["edited"] })).events.map(({ payload }) => payload?.previous);

  expect(await earlier(ann)).toEqual([{ body: "By Ann" }, { tenant: null }]);
  expect(await earlier(bob)).toEqual([{}, { body: "By Bob", tenant: null }]);
  expect(await earlier(world.owner)).toEqual([{ body: "By Ann" }, { body: "By Bob", tenant: null }]);
});

test("a person edits and deletes their own comment, and search, mentions and the worker follow", async () => {
  const world = await createCli();
  const [ann, bob] = [await world.person("ann", "member"), await world.person("bob", "admin")];
  const asAnn = { env: { MUSTER_URL: world.url, MUSTER_TOKEN: ann.token } };
  const { id } = await world.card();
  const { id: comment_id } = await ann.call("cards.comment", { id, body: "@bob try walrus" });
  const found = async (query: string) => holds(await bob.call("cards.search", { query }), id);
  const inbox = async () => JSON.stringify(await bob.call("attention.list", {}));
  expect(await found("walrus")).toBe(true);

  const edit = ["comment-edit", id, String(comment_id)];
  expect(await world.json([...edit, "@bob try otter"], asAnn)).toMatchObject({ version: 2, body: "@bob try otter" });
  expect([await found("walrus"), await found("otter")]).toEqual([false, true]);
  expect(await inbox()).toContain("ann: @bob try otter");
  expect((await world.muster(["show", id], asAnn)).stdout).toContain("ann (edited, version 2):");
  expect((await world.muster([...edit, "Stale", "--seen-version", "1"], asAnn)).stderr).toContain(
    "at version 2, not 1",
  );
  await expect(bob.call("cards.deleteComment", { id, comment_id })).rejects.toThrow("Only the person who wrote");

  expect(await world.json(["comment-rm", id, String(comment_id)], asAnn)).toMatchObject({ body: "", version: 3 });
  expect(await found("otter")).toBe(false);
  expect(await inbox()).not.toContain("mention");
  expect((await bob.call("cards.context", { id })).context).not.toContain("ann");
  expect((await world.muster([...edit, "Again"], asAnn)).stderr).toContain("has been deleted");
});

test("the reason for a block follows its comment", async () => {
  const world = createWorld();
  const { id } = await world.card();
  await world.owner.call("cards.block", { id, reason: "Wrong" });
  await world.owner.call("cards.editComment", { id, comment_id: 1, body: "Right", version: 1 });
  const { face, events } = await world.show(id);
  expect(face.hold?.reason).toBe("Right");
  expect(events.find(({ kind }) => kind === "blocked")?.payload?.reason).toBe("Right");
});

test("a removed attachment is not exported, and the imported board misses nothing", async () => {
  const world = createWorld();
  const { id } = await world.card();
  const file = await world.owner.call("attachments.add", { id, filename: "id_rsa" }, { upload: [Buffer.from("KEY!")] });
  await world.owner.call("attachments.remove", { attachment_id: file.id });
  const chunks: Uint8Array[] = [];
  for await (const chunk of (await world.owner.download("boards.export", { board: "default" })).content)
    chunks.push(chunk);
  expect(gunzipSync(Buffer.concat(chunks)).includes("KEY!")).toBe(false);

  const other = createWorld();
  await other.owner.call("boards.import", { as: "copy" }, { upload: chunks });
  expect(takeCensus(other.app.home.database)).toMatchObject({ rows: { Attachment: 1 }, blobs: [] });
});
