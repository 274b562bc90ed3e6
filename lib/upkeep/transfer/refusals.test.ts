import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { brokenInvariants } from "@/lib/testing/invariants";
import { attach } from "@/lib/testing/staging";
import { exported, imported, opened, packed, rewritten } from "@/lib/testing/transfer/archives";
import { createWorld, tempFolder } from "@/lib/testing/world";
import { unpack } from "./archive/unpack";

const CARDS = "tables/Card/000001.jsonl";

async function smallArchive() {
  const world = createWorld();
  await attach(world.owner, (await world.card({ title: "Plan" })).id, "a.txt", "bytes");
  return exported(world);
}

test("a bad archive is refused with its cause, and leaves nothing behind", async () => {
  const good = await smallArchive();
  const entries = await opened(good);
  const without = (name: string) => packed(new Map([...entries].filter(([path]) => path !== name)));
  const edit = (name: string, from: string, to: string) => rewritten(good, name, (text) => text.replace(from, to));
  const cases: [string, Buffer][] = [
    ["not a tar.gz", Buffer.from("plain text")],
    ["cut off", good.subarray(0, good.length / 2)],
    ["cut off", good.subarray(0, -4)],
    ["cut off before its checksums", await without("SHA256SUMS")],
    [`${CARDS} is missing`, await without(CARDS)],
    ["does not match its checksum", await packed(new Map(entries).set(CARDS, "{}\n"))],
    ["leads outside", await packed(entries, { name: "../outside" })],
    ["leads outside", await packed(entries, { name: join(tempFolder(), "outside") })],
    ["is a link", await packed(entries, { name: "logs/1/000000.log", type: "symlink", linkname: "people.json" })],
    ["twice", await packed(entries, { name: "people.json" })],
    ["muster import hermes", await packed(new Map([["default/manifest.json", "{}"]]))],
    ["has format 2", await edit("manifest.json", '"format_version": 1', '"format_version": 2')],
    ["counts 2 rows of Card", await edit("manifest.json", '"Card": 1', '"Card": 2')],
    ["the column Card.novelty", await edit(CARDS, "{", '{"novelty":1,')],
    ["the table Credential", await rewritten(good, "tables/Credential/000001.jsonl", () => "{}\n")],
    ["has a bad id", await edit(CARDS, '"id":"', '"id":"../')],
    ["status must agree", await edit(CARDS, '"status":"ready"', '"status":"done"')],
  ];
  const world = createWorld();
  for (const [cause, archive] of cases) await expect(imported(world, archive), cause).rejects.toThrow(cause);
  expect(await world.owner.call("boards.list", {})).toHaveLength(1);
  expect(readdirSync(world.app.home.path("tmp"))).toEqual([]);
  expect(existsSync(world.app.home.path("files"))).toBe(false);
});

test("a bomb is stopped while it unpacks", async () => {
  const upload = [await smallArchive(), gzipSync(Buffer.alloc(16 * 1024 * 1024))];
  await expect(unpack(upload, { folder: tempFolder(), allowanceGib: 0.001 })).rejects.toThrow("decompression bomb");
});

test("a column that is newer than the archive gets its default", async () => {
  const older = await rewritten(await smallArchive(), CARDS, (text) => text.replace('"goalTurns":0,', ""));
  expect((await imported(createWorld(), older)).counts.Card).toBe(1);
});

// Never make this file again: it stands for the archives that people already have.
test("an archive of format 1 still imports", async () => {
  const world = createWorld();
  const { counts } = await imported(
    world,
    readFileSync(join(import.meta.dirname, "../../testing/transfer/format-1.tar.gz")),
  );
  expect(counts).toMatchObject({ Card: 12, Job: 1, Conversation: 1, Form: 1 });
  expect(brokenInvariants(world.app.home)).toEqual([]);
});

test("a download that is dropped halfway ends", async () => {
  const { owner } = createWorld();
  const chunks = (await owner.download("boards.export", { board: "default" })).content[Symbol.asyncIterator]();
  await chunks.next();
  expect(await chunks.return?.()).toMatchObject({ done: true });
});
