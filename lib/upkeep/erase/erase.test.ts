import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { blobPath } from "@/lib/cards/attachments";
import { indexBatch } from "@/lib/cards/search";
import { RunLog } from "@/lib/platform/run-logs";
import { createCli } from "@/lib/testing/cli";
import { createWorld, type World } from "@/lib/testing/world";
import { writeBackup } from "../backups/write";
import { survey } from "../doctor/survey";
import { Needle } from "./needle";

/** JSON spells it differently, and the search index keeps its parts as the tokens `zqxjvk` and `wkfpbq`. */
const SECRET = 'zqxjvk"\\ü-wkfpbq';
const TRACES = ["zqxjvk", "wkfpbq"];

/** The files of the data folder whose bytes hold any of the words. */
function grep({ app }: World, words = TRACES) {
  return readdirSync(app.home.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => words.some((word) => readFileSync(path).includes(word)))
    .map((path) => relative(app.home.root, path));
}

const attach = (by: World["owner"], id: string, filename: string, content: string) =>
  by.call("attachments.add", { id, filename }, { upload: [Buffer.from(content)] });

function backUp({ app, clock }: World, day: number) {
  const path = join(app.home.backups, `2026010${day}T000000000Z-manual`);
  writeBackup(app.home, path, { kind: "manual", now: clock.now() });
  return path;
}

test("a text is shown, and then leaves every byte of the data folder but the backups that are named", async () => {
  const world = await createCli();
  const { owner, app } = world;
  const ada = await world.person("ada", "admin");
  const asAda = { env: { MUSTER_URL: world.url, MUSTER_TOKEN: ada.token } };
  backUp(world, 1);
  await owner.call("targets.add", { address: "file:log", location: join(world.folder, "sent") });
  await owner.call("subscriptions.add", { board: "default", to: "file:log" });
  const { id } = await world.card({
    title: `Use ${SECRET}`,
    body: `${"Filler. ".repeat(2000)}${SECRET}`,
    review: true,
  });
  await owner.call("cards.comment", { id, body: `@ada ${SECRET}` }, { idempotencyKey: `key ${SECRET}` });
  const notes = await attach(owner, id, "notes.txt", `before ${SECRET} after`);
  const binary = await attach(owner, id, "dump.bin", `\0${SECRET}`);
  const worker = await world.claim(id);
  const log = new RunLog(app.home, { id: worker.runId, boardSlug: "default" }, 100);
  log.append(`export ${SECRET}\n`);
  await worker.call("cards.complete", { id, summary: `Used ${SECRET}`, metadata: { [SECRET]: [SECRET, 1] } });
  while (await indexBatch(app));
  await owner.call("cards.edit", { id, body: "Edited away" });
  writeFileSync(app.home.path("server.log"), `${JSON.stringify({ msg: SECRET })}\n`);
  // A table that nobody has told erasing about.
  await app.database.write(async (db) => {
    await db.direct.execute("CREATE TABLE Newcomer (id INTEGER PRIMARY KEY, words TEXT)");
    await db.direct.execute("INSERT INTO Newcomer (words) VALUES (?)", [SECRET]);
  });
  const backup = backUp(world, 2);
  const { hash } = (await world.show(id)).handoffs[0];
  writeFileSync(join(world.folder, "secret.txt"), `\uFEFF${SECRET}\r\n`);
  const command = ["erase", "--text-file", "secret.txt"];

  const shown = await world.muster(command, asAda);
  expect(shown.stdout).toContain(`Hand-offs: 1, on ${id}`);
  expect(shown.stdout).toContain(`Attachment ${binary.id} (dump.bin) of ${id} is deleted.`);
  expect(shown.stdout + shown.stderr).toContain("Nothing was erased");
  expect((await world.muster([...command, "--yes"])).stderr).toContain("an admin who is a person");
  expect((await world.show(id)).task.title).toContain(SECRET);

  const report = await world.json([...command, "--yes"], asAda);
  expect(report).toMatchObject({ erased: true, backups: [backup] });
  expect(JSON.stringify(report)).not.toContain(TRACES[0]);
  expect(grep(world).filter((path) => !app.home.path(path).startsWith(backup))).toEqual([]);

  const card = await world.show(id);
  expect(card.task).toMatchObject({ title: "Use [erased]", status: "review" });
  expect(card.handoffs[0].metadata).toEqual({ "[erased]": ["[erased]", 1] });
  expect(card.events.filter(({ kind }) => kind === "erased")).toMatchObject([{ actor: "ada" }]);
  const blanks = "*".repeat(Buffer.byteLength(SECRET));
  expect(card.attachments).toMatchObject([{ id: notes.id }]);
  expect(readFileSync(card.attachments[0].stored_path, "utf8")).toBe(`before ${blanks} after`);
  log.append("more");
  expect(log.read(0, 100).text).toBe(`export ${blanks}\nmore`);
  expect(JSON.stringify(await owner.call("cards.search", { query: "Used" }))).toContain(id);
  expect((await ada.call("cards.approve", { id, hash })).status).toBe("done");
  expect(survey(app.home, { readFiles: true }).faults).toEqual([]);
  await expect(app.database.write((db) => db.direct.execute("UPDATE Event SET actor = 'x'"))).rejects.toThrow(
    "append-only",
  );
});

test("a text that Muster needs is refused by name, and a setting is only named", async () => {
  const world = createWorld();
  const ada = await world.person("ada", "admin");
  const { id } = await world.card({ body: `${SECRET} by margaret`, assignee: "margaret" });
  const erase = (text: string) => ada.call("erase.run", { text });

  await expect(erase(" abc\n")).rejects.toThrow("under 6 characters");
  await expect(erase("margaret")).rejects.toThrow("Card.assignee");
  await expect(erase(id)).rejects.toThrow("Muster needs");
  await expect(erase("workspace_kind")).rejects.toThrow("Event.payload");
  expect((await world.show(id)).task.body).toBe(`${SECRET} by margaret`);

  await world.owner.call("boards.update", { board: "default", env: { PASSWORD: SECRET } });
  mkdirSync(world.app.home.path("scripts"), { recursive: true });
  writeFileSync(world.app.home.path("scripts", "deploy.sh"), SECRET);
  const { remains } = await erase(SECRET);
  expect(remains.join("\n")).toMatch(/Board\.env[\s\S]*scripts\/deploy\.sh/);
  expect((await world.show(id)).task.body).toBe("[erased] by margaret");
});

test("a file goes from every card that has it, and a review that rested on it starts again", async () => {
  const world = createWorld();
  const ada = await world.person("ada", "admin");
  const [first, second] = [await world.card(), await world.card({ review: true })];
  const file = await attach(world.owner, first.id, "id_rsa", SECRET);
  const worker = await world.claim(second.id);
  const artifact = await attach(worker, second.id, "key.pem", SECRET);
  await worker.call("cards.complete", { id: second.id, summary: "Done", artifacts: ["key.pem"] });
  const backup = backUp(world, 1);

  const report = await ada.call("erase.run", { attachment_id: file.id });
  expect(report).toMatchObject({ found: [{ count: 2, cards: [first.id, second.id] }], backups: [backup] });
  rmSync(backup, { recursive: true });
  expect(grep(world)).toEqual([]);
  await expect(ada.download("attachments.download", { attachment_id: artifact.id })).rejects.toThrow("no attachment");
  expect(await world.status(second.id)).toBe("ready");
  expect(survey(world.app.home, { readFiles: true }).faults).toEqual([]);

  // As after a kill between the commit and the removal of the file.
  writeFileSync(blobPath(world.app.home, file.sha256), SECRET);
  await ada.call("erase.run", { attachment_id: file.id });
  expect(grep(world)).toEqual([]);
});

test("a card goes back to its maker also while a reviewer or the judge has it", async () => {
  const world = createWorld();
  const [ada, rex] = [await world.person("ada", "admin"), await world.person("rex", "admin")];
  const [reviewed, judged] = [await world.card({ review: true }), await world.card({ assignee: "ada" })];
  const maker = await world.claim(reviewed.id);
  await attach(maker, reviewed.id, "notes.txt", SECRET);
  await maker.call("cards.complete", { id: reviewed.id, summary: "Done", artifacts: ["notes.txt"] });
  await world.claim(reviewed.id, rex);
  const waiting = await world.claim(judged.id, ada);
  const evidence = JSON.stringify({
    artifactIds: [(await attach(waiting, judged.id, "a.txt", SECRET)).id],
    checks: [],
  });
  await world.app.database.write((db) =>
    db.direct.update("Run", { id: waiting.runId }, { phase: "judging", evidence }),
  );

  await ada.call("erase.run", { text: SECRET });
  expect((await world.show(reviewed.id)).task.status).toBe("ready");
  expect((await world.show(judged.id)).task).toMatchObject({ status: "ready", assignee: "ada" });
  expect(survey(world.app.home, { readFiles: true }).faults).toEqual([]);
});

test("an erase that is cut short, or held up by a reader, says so, and the next one finishes it", async () => {
  const world = createWorld();
  const ada = await world.person("ada", "admin");
  const { id } = await world.card({ body: SECRET });
  await world.owner.call("cards.edit", { id, body: `Still ${SECRET}` });
  await attach(world.owner, id, "notes.txt", SECRET);
  const { database } = world.app;
  const { write } = database;
  const erase = () => ada.call("erase.run", { text: SECRET });

  for (const survived of [1, 2, 3]) {
    let writes = 0;
    const dying = vi.spyOn(database, "write");
    dying.mockImplementation((work) => (++writes > survived ? Promise.reject(new Error("Killed")) : write(work)));
    await expect(erase()).rejects.toThrow("Killed");
    dying.mockRestore();
    expect(survey(world.app.home, { readFiles: true }).faults).toEqual([]);
  }
  const reader = new Sqlite(world.app.home.database, { readonly: true });
  onTestFinished(() => void reader.close());
  reader.exec("BEGIN; SELECT count(*) FROM Card");
  await expect(erase()).rejects.toThrow("not yet from the database file's free space");
  reader.exec("COMMIT");

  expect(await ada.call("erase.preview", { text: SECRET })).toMatchObject({ found: [], interrupted: true });
  await erase();
  expect(grep(world)).toEqual([]);
  expect(await ada.call("erase.preview", { text: SECRET })).toMatchObject({ interrupted: false });
});

test.each([
  ["other line endings", "a -----BEGIN\r\nS3cr3t/é\r\n-----END b", "a [erased] b"],
  ["a diff", "+-----BEGIN\n+S3cr3t/é\n+-----END\n", "+[erased]\n"],
  ["Python's JSON", '"-----BEGIN\\nS3cr3t/\\u00e9\\n-----END"', '"[erased]"'],
  ["an excerpt", "-----BEGIN\nS3cr…", "[erased]…"],
  ["another key", "-----BEGIN\nOther\n-----END", "-----BEGIN\nOther\n-----END"],
])("a text of several lines, in %s", (_where, stored, left) => {
  expect(new Needle("-----BEGIN\nS3cr3t/é\n-----END\n").replaceText(stored)).toBe(left);
});
