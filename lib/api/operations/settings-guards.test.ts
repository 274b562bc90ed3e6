import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

test("two edits of one setting conflict only where they meet", async () => {
  const { owner } = createWorld();
  const board = "default";
  await owner.call("boards.update", { board, policy: { slots: 3 }, env: { REGION: "north" } });

  const seen = { attempt_cap: 10, variables: { ZONE: null } };
  await owner.call("boards.update", { board, policy: { attempt_cap: 4 }, env: { ZONE: "b" }, seen });
  const slots = owner.call("boards.update", { board, policy: { slots: 5 }, seen: { slots: null } });
  await refused(slots, "conflict", "its slots was empty, and is now 3");
  expect((await owner.call("boards.show", { board })).policy).toMatchObject({ slots: 3, attempt_cap: 4 });
});

test("a conflict repeats no variable's value, and no webhook's address", async () => {
  const { owner } = createWorld();
  await owner.call("lanes.add", { name: "coder", command: "true", env: { API_KEY: "hush-hush" } });
  const lane = () =>
    owner.call("lanes.update", { name: "coder", env: { API_KEY: "x" }, seen: { variables: { API_KEY: null } } });
  const address = "webhook:ops";
  const { location_digest } = await owner.call("targets.add", { address, location: "https://example.com/first" });
  await owner.call("targets.update", { address, location: "https://example.com/hush-hush" });
  const change = (seen) => owner.call("targets.update", { address, location: "https://example.com/third", seen });

  const refusals = [
    await refused(lane(), "conflict", "its variable API_KEY has been set"),
    await refused(change({ location_digest }), "conflict", "another location"),
    await refused(change({ location: "" }), "invalid"),
  ];
  expect(JSON.stringify(refusals)).not.toContain("hush");
});
