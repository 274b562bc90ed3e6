import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { exported, imported } from "@/lib/testing/transfer/archives";
import { createWorld } from "@/lib/testing/world";

const EVERYDAY = { POSTGRES_PASSWORD: "postgres", MAX_TOKENS: "10000000", TOKENIZER: "sentencepiece" };

test("an archive holds what was stored, whatever the lanes' variables are", async () => {
  const [from, to] = [createWorld(EVERYDAY), createWorld()];
  await from.owner.call("lanes.add", { name: "db", command: "true", env: { ...EVERYDAY, API_KEY: "sk-12345678" } });
  const where = { workspace_kind: "dir", workspace_path: "/srv/postgres" } as const;
  const waiting = await from.card({ title: "Tune postgres", gates: ["pg_isready -U postgres"], ...where });
  const done = await from.card({ body: "Typed by hand: sk-12345678" });
  await from.owner.call("cards.complete", { id: done.id, summary: "postgres", metadata: { rows: 10000000 } });

  await imported(to, await exported(from));

  for (const { id } of [waiting, done]) {
    const [before, after] = [await from.show(id), await to.show(id)];
    expect(after.task).toEqual({ ...before.task, board: "moved" });
    expect(after.handoffs).toEqual(before.handoffs);
  }
  expect((await to.show(done.id)).handoffs).toMatchObject([{ summary: "postgres", metadata: { rows: 10000000 } }]);
});

test("a run's words lose marked secrets and the keys of models and targets, and its files are refused", async () => {
  const world = createWorld({ ...EVERYDAY, LLM: "llm-0123456789", ROOM: "room-0123456789" });
  const { owner } = world;
  await owner.call("models.add", { name: "m", model_id: "m", base_url: "http://127.0.0.1:9", key_variable: "LLM" });
  await owner.call("targets.add", { address: "slack:room", variable: "ROOM" });
  await owner.call("boards.update", { board: "default", env: { HOOK: "hook-0123456789" }, secret_env: { HOOK: true } });
  const env = { DOOR: "door-0123456789", CACHE_KEY: "linux-0123456789" };
  await owner.call("lanes.add", { name: "db", command: "true", env, secret_env: { DOOR: true, CACHE_KEY: false } });
  const { id } = await world.card({ assignee: "db" });
  const worker = await (await (await scriptedRunner(world)).next()).turn();

  const body = ["llm", "room", "hook", "door", "linux"].map((word) => `${word}-0123456789`).join(" ");
  expect((await worker.call("cards.comment", { id, body })).body).toBe(`${"[redacted] ".repeat(4)}linux-0123456789`);
  const plain = { title: "Tune postgres", body: "sentencepiece, 10000000" };
  expect(await world.card(plain, worker)).toMatchObject(plain);
  await expect(worker.call("cards.complete", { id, artifacts: [`${env.DOOR}.txt`] })).rejects.toThrow(
    "artifacts holds the value of DOOR",
  );
  const attaching = worker.call("attachments.add", { id, filename: "a.txt" }, { upload: [Buffer.from(body)] });
  await expect(attaching).rejects.toThrow("The file holds the value of LLM.");
  expect(await owner.call("attachments.list", { id })).toEqual([]);
});

test("a person's attachment is stored as it is, but is no artifact while it holds a secret", async () => {
  const { owner, card, status } = createWorld({ API_KEY: "sk-12345678" });
  const { id } = await card();
  const attach = (text: string) =>
    owner.call("attachments.add", { id, filename: "a.txt" }, { upload: [Buffer.from(text)] });
  const complete = () => owner.call("cards.complete", { id, metadata: { artifacts: ["a.txt"] } });

  await attach("key=sk-12345678");
  await expect(complete()).rejects.toThrow("The artifact a.txt holds the value of API_KEY.");
  await attach("key=");
  await complete();
  expect(await status(id)).toBe("done");
});

test("a Muster token that a person pastes is stored nowhere", async () => {
  const world = createWorld();
  const mina = await world.person("mina", "admin");
  const text = `Use ${mina.token}`;
  await mina.call("lanes.add", { name: "helper", command: "true", env: { BOARD_TOKEN: mina.token } });

  const { id } = await world.card({ title: text, body: text }, mina);
  const results = [
    await mina.call("cards.comment", { id, body: text }),
    await mina.call("cards.edit", { id, body: `${text} now` }),
    await mina.call("cards.block", { id, reason: text }),
    await mina.call("cards.unblock", { id, reason: text }),
    await world.show((await mina.call("requests.create", { board: "default", what: text, done_when: text })).id),
    await world.show(id),
  ];
  const { id: conversation } = await mina.call("conversations.create", {
    board: "default",
    lane: "helper",
    title: text,
  });
  await mina.call("conversations.send", { conversation, text });

  const served = JSON.stringify([results, await world.app.database.read((db) => db.message.findMany())]);
  expect(served).toContain("Use [redacted]");
  expect(served).not.toContain("mst_");
  await expect(world.card({ gates: [`curl ${mina.token}`] }, mina)).rejects.toThrow("gates holds a Muster token");
});

test("the CLI marks variables one by one, refuses a slip, and forgets a mark with its variable", async () => {
  const { muster, json } = await createCli({ server: false });
  await muster(["lanes", "add", "db", "--command", "true", "--env", "A=1", "--env", "B_KEY=2", "--secret", "A"]);
  const secretsAfter = async (...flags: string[]) =>
    (await json(["lanes", "set", "db", ...flags])).settings.secret_names;

  expect(await secretsAfter("--pass-env", "C", "--secret", "C")).toEqual(["A", "B_KEY", "C"]);
  expect(await secretsAfter("--not-secret", "B_KEY", "--unset-env", "A")).toEqual(["C"]);
  expect(await secretsAfter("--env", "A=3")).toEqual(["C"]);
  expect((await muster(["lanes", "set", "db", "--secret", "a"])).stderr).toContain("There is no variable a here");
  expect((await muster(["boards", "set", "--env", "HOOK=x", "--secret", "HOOK"])).stdout).toMatch(/secret: +HOOK/);
});
