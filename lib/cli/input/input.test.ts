import { mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";

const little = (text: string) => Buffer.from(text, "utf16le");
const big = (text: string) => little(text).swap16();

test("bodies, comments, summaries and metadata arrive intact from files and stdin", async () => {
  const { json, muster, folder, show } = await createCli();
  const text = "  Größe\r\n$(date) `x`\r\n";
  writeFileSync(join(folder, "text"), little(`\uFEFF${text}`));
  writeFileSync(join(folder, "meta"), big('\uFEFF{"größe": 1.5, "id": 12345678901234567890, "s": "[\\"9"}'));
  const { id, body } = await json(["create", "x", "--body-file", "-"], { stdin: `\uFEFF${text}` });
  expect(body).toBe(text);
  expect((await json(["comment", id, "--file", "text"])).body).toBe(text);
  const twice = await muster(["complete", id, "--summary-file", "-", "--metadata", "@-"], { stdin: "{}" });
  expect(twice.stderr).toMatch(/Only one option/);
  await json(["complete", id, "--summary-file", "text", "--metadata", "@meta"]);
  expect((await show(id)).runs).toMatchObject([
    { summary: text, metadata: { größe: 1.5, id: "12345678901234567890", s: '["9' } },
  ]);
});

test("input past a limit is refused, even if it never ends", async () => {
  const { muster, folder, card } = await createCli();
  const { id } = await card();
  function* endless() {
    for (;;) yield Buffer.alloc(65_536, "x");
  }
  writeFileSync(join(folder, "huge"), "");
  truncateSync(join(folder, "huge"), 101 * 1024 * 1024);
  const deep = `{"a":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  const refusals = [
    [await muster(["create", "x", "--body-file", "-"], { stdin: endless() }), /limit of 1 MiB/],
    [await muster(["attach", id, "huge"]), /limit of 100 MiB/],
    [await muster(["complete", id, "--metadata", deep]), /32 levels/],
  ];
  for (const [result, message] of refusals)
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
});

test.each([true, false])("an attachment comes back byte for byte (server: %s)", async (server) => {
  const { json, folder, card } = await createCli({ server });
  const { id } = await card();
  const bytes = Buffer.from(Array.from({ length: 200_000 }, (_, index) => index % 256));
  const added = await json(["attach", id, "-", "--name", "größe & co.bin"], { stdin: bytes });
  expect((await json(["attachment", `${added.id}`, "--out", "copy"])).filename).toBe("größe & co.bin");
  expect(readFileSync(join(folder, "copy")).equals(bytes)).toBe(true);
  await json(["attach-rm", `${added.id}`]);
  expect(await json(["attachments", id])).toEqual([]);
});

test("outside a supervised worker, artifacts are uploaded once each, and a missing one stops all", async () => {
  const { json, muster, folder, card, show } = await createCli();
  const { id } = await card();
  mkdirSync(join(folder, "old"));
  writeFileSync(join(folder, "report.md"), "new");
  writeFileSync(join(folder, "old/report.md"), "older");
  const missing = await muster(["complete", id, "--artifact", "report.md", "--artifact", "gone.md"]);
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringMatching(/no file .*gone\.md/) });
  expect((await show(id)).attachments).toEqual([]);

  await json(["attach", id, "-", "--name", "earlier.txt"], { stdin: "x" });
  const metadata = { artifacts: ["./report.md", "https://example.com/x"] };
  const artifacts = ["report.md", "old/report.md", "earlier.txt"].flatMap((path) => ["--artifact", path]);
  await json(["complete", id, "--metadata", JSON.stringify(metadata), ...artifacts]);
  const [handoff] = (await show(id)).handoffs;
  expect(handoff.metadata).toEqual(metadata);
  expect(Object.fromEntries(handoff.artifacts.map(({ filename, size }) => [filename, size]))).toEqual({
    "report.md": 3,
    "report-2.md": 5,
    "earlier.txt": 1,
  });
  expect(handoff.artifacts).toHaveLength(3);
});
