import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/model/limits";
import { refused } from "@/lib/testing/refusals";
import { attach, downloadText } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

test("a name loses its folders, and removing one of two equal files leaves the other", async () => {
  const world = createWorld();
  const member = await world.person("mem", "member");
  const { id } = await world.card();
  const theirs = await attach(world.owner, id, "../../etc/notes.txt", "Same");
  const mine = await attach(member, id, "C:\\Users\\me\\co\npy.csv", "Same");

  expect([theirs.filename, mine.filename, mine.content_type, mine.stored_path]).toEqual([
    "notes.txt",
    "copy.csv",
    "text/csv",
    null,
  ]);
  await refused(attach(member, id, "a/..", ""), "invalid", "must name a file");
  await refused(member.call("attachments.remove", { attachment_id: theirs.id }), "forbidden");
  await member.call("attachments.remove", { attachment_id: mine.id });
  await refused(downloadText(member, mine.id), "not_found");
  expect(await downloadText(member, theirs.id)).toBe("Same");
});

test("100 MiB is taken; a byte more, or a broken upload, leaves nothing behind", async () => {
  const world = createWorld();
  const { id } = await world.card();
  const full = Array(100).fill(Buffer.alloc(LIMITS.attachmentBytes / 100));
  const send = (upload: Iterable<Buffer>) => world.owner.call("attachments.add", { id, filename: "big" }, { upload });
  function* broken() {
    yield Buffer.from("Half");
    throw new Error("Cut off");
  }

  await refused(send([...full, Buffer.alloc(1)]), "too_large", "100 MiB");
  await expect(send(broken())).rejects.toThrow("Cut off");
  await send(full);

  expect(await world.owner.call("attachments.list", { id })).toMatchObject([{ size: LIMITS.attachmentBytes }]);
  expect(readdirSync(world.app.home.path("tmp"))).toEqual([]);
});

test("an upload's idempotency key covers its content", async () => {
  const world = createWorld();
  const { id } = await world.card();
  const send = (text: string) =>
    world.owner.call("attachments.add", { id, filename: "a" }, { upload: [Buffer.from(text)], idempotencyKey: "k" });

  expect(await send("One")).toEqual(await send("One"));
  await refused(send("Two"), "conflict", "different request");
});
