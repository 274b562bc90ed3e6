import { expect, test } from "vitest";
import { createWorld } from "@/lib/testing/world";

const TESTS = { name: "tests", command: "npm test", description: "The suite passes" };

test("a change keeps what it does not name", async () => {
  const { owner } = createWorld();
  await owner.call("gates.add", { ...TESTS, files: ["test/**"] });
  await owner.call("gates.update", { name: "tests", timeout: "10m" });
  expect(await owner.call("gates.list", {})).toEqual([
    { ...TESTS, probe: false, timeout_seconds: 600, files: ["test/**"] },
  ]);
  await expect(owner.call("gates.add", TESTS)).rejects.toMatchObject({ code: "conflict" });
  await owner.call("gates.remove", { name: "tests" });
  await expect(owner.call("gates.update", TESTS)).rejects.toMatchObject({ code: "not_found" });
});

test("only admins define gates, and the list shows commands only to those who may write one", async () => {
  const { owner, person } = createWorld();
  await owner.call("gates.add", TESTS);
  const [member, lead] = [await person("member", "member"), await person("lead", "orchestrator")];
  expect(await member.call("gates.list", {})).toMatchObject([{ name: "tests", command: null }]);
  expect(await lead.call("gates.list", {})).toMatchObject([TESTS]);
  await expect(lead.call("gates.add", { ...TESTS, name: "more" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(lead.call("gates.update", TESTS)).rejects.toMatchObject({ code: "forbidden" });
  await expect(lead.call("gates.remove", { name: "tests" })).rejects.toMatchObject({ code: "forbidden" });
});
