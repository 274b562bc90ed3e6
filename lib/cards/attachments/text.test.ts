import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";
import { previewText } from "./preview-text";

const CLEAN = "name;city\nMuñoz;Zürich\nRenée;£5\n";
const utf16 = (text: string) => Buffer.from(text, "utf16le");

test.each([
  ["utf-8", Buffer.from(CLEAN)],
  ["utf-8", Buffer.from(`\uFEFF${CLEAN}`)],
  ["utf-8", Buffer.from(CLEAN.replace("\n", "\r\n").replace("ch\n", "ch\r"))],
  ["windows-1252", Buffer.from(CLEAN, "latin1")],
  ["utf-16le", utf16(`\uFEFF${CLEAN}`)],
  ["utf-16le", utf16(CLEAN)],
  ["utf-16be", utf16(`\uFEFF${CLEAN}`).swap16()],
])("a file in %s previews as the clean one does (%#)", (encoding, bytes) => {
  expect(previewText(bytes)).toEqual({ text: CLEAN, encoding });
});

test.each([
  "",
  "The team is in the office, and the rest of the work is on the table in the café.",
  "\x1b[32m✓\x1b[0m".repeat(20),
  "BM,Bermuda\nRE,Réunion\n",
  `${"x,1\n".repeat(100_000)}é,2\n`,
])("UTF-8 is never taken for something else (%#)", (text) => {
  expect(previewText(Buffer.from(text)).text).toBe(text);
});

test("a reader can name another encoding, and a binary or a large file is refused", async () => {
  const { owner, card } = createWorld();
  const { id } = await card();
  const attach = async (bytes: Buffer) => ({
    attachment_id: (await owner.call("attachments.add", { id, filename: "a.csv" }, { upload: [bytes] })).id,
  });
  const polish = await attach(Buffer.from("a3f3649f", "hex"));
  expect(await owner.call("attachments.text", { ...polish, encoding: "windows-1250" })).toMatchObject({ text: "Łódź" });
  await refused(
    owner.call("attachments.text", await attach(Buffer.from("1f8b0800000000000003", "hex"))),
    "invalid",
    "neither",
  );
  await refused(owner.call("attachments.text", await attach(Buffer.alloc(600_000, "a"))), "too_large", "512 KiB");
});
