import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { STATUSES } from "@/lib/model/statuses";
import { columnsOf } from "@/lib/platform/db";
import { RunLog } from "@/lib/platform/run-logs";
import { createCli } from "@/lib/testing/cli";
import { brokenInvariants } from "@/lib/testing/invariants";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { attach, cardIn, downloadText } from "@/lib/testing/staging";
import { exported, imported, opened } from "@/lib/testing/transfer/archives";
import { createWorld, type World } from "@/lib/testing/world";
import { CARRIED, LEFT_OUT, referencesOf } from "./archive/tables";

const SECRET = 'hunter2-"the"-secret';
const TITLE = "naïve \u{1F680} 'quoted' \"text\"";

/** A board with work in every state. */
async function busy(world: World) {
  const { owner } = world;
  await owner.call("lanes.add", { name: "writer", command: "true" });
  await owner.call("boards.update", { board: "default", env: { API_TOKEN: SECRET } });
  const mina = await world.person("mina", "admin");
  const { id } = await world.card({ title: TITLE, body: "a\0b" }, mina);
  await attach(mina, id, "report.txt", "the report");
  await mina.call("cards.comment", { id, body: `Mine is ${mina.token}` });
  await mina.call("cards.requestReview", { id, summary: "Done", artifacts: ["report.txt"] });
  const live = (await world.card({ assignee: "writer" })).id;
  const run = await (await scriptedRunner(world)).next();
  await (await run.turn()).call("intents.begin", { id: live, key: "mail" });
  new RunLog(world.app.home, { id: run.ref.run_id, boardSlug: "default" }).append("at work\n");
  for (const status of STATUSES) await cardIn(world, status);
  const job = { board: "default", name: "Daily", schedule: "every 30m", prompt: "Report", lane: "writer" };
  await owner.call("jobs.create", { ...job, confirm: true });
  await owner.call("jobs.run", { job: "Daily" });
  const chat = await mina.call("conversations.create", { board: "default", lane: "writer" });
  await mina.call("conversations.send", { conversation: chat.id, text: "/heartbeat every 5m Look" });
  await mina.call("conversations.send", { conversation: chat.id, text: "Hello" });
  await mina.call("views.save", { board: "default", name: "Mine", tenant: "acme" });
  await owner.call("forms.add", { name: "bug", board: "default", title: "Report a bug" });
  return { id, live, mina, chat: chat.id };
}

test("every table is carried or left out on purpose", () => {
  const schema = readFileSync(join(import.meta.dirname, "../../../prisma/schema.prisma"), "utf8");
  const tables = [...schema.matchAll(/^model (\w+)/gm)].map(([, name]) => name);
  const classified = [...Object.keys(CARRIED), ...Object.keys(LEFT_OUT)];
  expect(classified.sort(), "Give the table a line in lib/upkeep/transfer/archive/tables.ts").toEqual(tables.sort());
});

test("every number that names another row is renumbered", async () => {
  const { app } = createWorld();
  const unknown: string[] = [];
  for (const table of Object.keys(CARRIED)) {
    const known = new Map(referencesOf(table));
    for (const { name, numeric } of await app.database.read((db) => columnsOf(db, table))) {
      if (numeric && name.endsWith("Id") && !known.has(name)) unknown.push(`${table}.${name}`);
    }
  }
  // These two are cleared on arrival.
  expect(unknown.sort()).toEqual(["Card.awaitedId", "Card.stoppingRunId"]);
});

test("a board arrives whole on a server whose numbers are taken, and nothing on it starts", async () => {
  const [from, to] = [createWorld(), createWorld()];
  const { id, live, chat } = await busy(from);
  const stranger = await to.person("other", "admin");
  const mina = await to.person("mina", "admin");
  await attach(to.owner, await cardIn(to, "review"), "other.txt", "other");
  await to.owner.call("lanes.add", { name: "writer", command: "true" });

  const archive = await exported(from);
  const result = await imported(to, archive);
  expect(result.counts).toEqual(JSON.parse((await opened(archive)).get("manifest.json") ?? "").counts);
  expect(result).toMatchObject({ renamed: {}, files: 1, logs: 1, board: { pause: {}, env_names: [] } });
  expect(result.warnings.join()).toContain("API_TOKEN");
  expect(brokenInvariants(to.app.home)).toEqual([]);

  const [before, after] = [await from.show(id), await to.show(id)];
  expect(after.task).toEqual({ ...before.task, board: "moved" });
  expect(after.events.map(({ kind }) => kind)).toEqual(before.events.map(({ kind }) => kind));
  expect(after.handoffs[0]).toMatchObject({ hash: before.handoffs[0]?.hash, run_id: after.runs[0]?.id });
  expect(await downloadText(to.owner, after.handoffs[0]?.artifacts[0]?.attachment_id ?? 0)).toBe("the report");
  await expect(mina.call("cards.approve", { id })).rejects.toMatchObject({ code: "forbidden" });
  await stranger.call("cards.approve", { id, hash: before.handoffs[0]?.hash });

  const requeued = await to.show(live);
  expect(requeued).toMatchObject({ task: { status: "ready", attempts: 0 }, runs: [{ outcome: "interrupted" }] });
  const log = new RunLog(to.app.home, { id: requeued.runs[0]?.id ?? 0, boardSlug: "moved" });
  expect(log.read(0, 100).text).toContain("at work");
  expect(await to.owner.call("jobs.list", {})).toMatchObject([{ name: "Daily", state: "pending" }]);
  expect(await mina.call("conversations.show", { conversation: chat })).toMatchObject({
    heartbeat: { status: "paused" },
  });
  const runner = await scriptedRunner(to);
  expect(await runner.claimedIds()).toEqual([]);
  await to.owner.call("fleet.resume", { board: "moved" });
  expect(await runner.claimedIds()).toEqual([live]);
});

test("the archive holds no secret, and nothing of another board", async () => {
  const world = createWorld();
  const { mina } = await busy(world);
  await world.owner.call("boards.create", { slug: "private" });
  await world.card({ board: "private", title: "Elsewhere" });
  const text = [...(await opened(await exported(world))).values()].join();
  for (const hidden of ["hunter2", mina.token, world.app.ownerKey, "Elsewhere"]) expect(text).not.toContain(hidden);
  const lead = await world.person("lead", "orchestrator");
  await expect(lead.download("boards.export", { board: "default" })).rejects.toMatchObject({ code: "forbidden" });
});

test("beside its original, a board gets new ids and shares nothing", async () => {
  const world = createWorld();
  const { id } = await busy(world);
  const child = await world.card({ parents: [id] });
  const original = await world.show(id);
  const archive = await exported(world);
  await expect(imported(world, archive, {})).rejects.toThrow('The board "default" already exists');
  const { renamed, warnings } = await imported(world, archive);
  expect(await world.show(renamed[child.id] ?? "")).toMatchObject({
    parents: [renamed[id]],
    events: [{ payload: { parents: [renamed[id]] } }],
  });
  expect(warnings.join()).toContain("bug is now bug-2");
  // A second board gives the card somewhere to be ported to.
  expect(await world.show(id)).toEqual({ ...original, moves: [...original.moves, "port"] });
  expect(brokenInvariants(world.app.home)).toEqual([]);
});

test("a patch keeps its bytes, unless they are a config file's", async () => {
  const [from, to] = [createWorld(), createWorld()];
  const patch = { boardSlug: "default", root: "/srv", path: "a", status: "open", hash: "h", reason: "", diff: "" };
  const rest = { proposedBy: "a", proposedByKey: "a", createdAt: from.clock.now(), after: Buffer.from([0, 255]) };
  const data = ["skill:notes", "config:app/env"].map((target) => ({ ...patch, ...rest, target }));
  await from.app.database.write((db) => db.patch.createMany({ data }));
  await imported(to, await exported(from));
  const arrived = await to.app.database.read((db) => db.patch.findMany());
  expect(arrived.map(({ status, before, after }) => [status, before, [...after]])).toEqual([
    ["open", null, [0, 255]],
    ["dropped", null, []],
  ]);
});

test("the CLI exports from one server and imports into another, knowing only their addresses", async () => {
  const [from, to] = [await createCli(), await createCli()];
  const { id } = await from.card();
  await attach(from.owner, id, "a.txt", "bytes");
  const at = async (server: typeof from) => ({
    env: { MUSTER_HOME: from.folder, MUSTER_URL: server.url, MUSTER_TOKEN: (await server.person("a", "admin")).token },
  });
  const { path } = await from.json(["boards", "export", "default"], await at(from));
  const { stdout } = await from.muster(["boards", "import", path, "--as", "moved"], await at(to));
  expect(stdout).toContain('Imported "moved": 1 card');
  expect(await downloadText(to.owner, (await to.show(id)).attachments[0]?.id ?? 0)).toBe("bytes");
  expect((await to.muster(["port", id, "--to", "default"])).stdout).toContain(`Copied ${id} to "default"`);
  expect((await to.muster(["show", id])).stdout).toMatch(/copied to:? +t_\w+ on default/);
});
