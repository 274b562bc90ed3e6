import { expect, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { VERSION } from "@/lib/model/version";
import { drawToken, sha256 } from "@/lib/platform/system/random";
import { announcement, scriptedHost } from "@/lib/testing/hosts";
import { refused } from "@/lib/testing/refusals";
import { createWorld, type World } from "@/lib/testing/world";

async function invited(world: World, invitation: Input<"hosts.invite"> = {}) {
  const { code } = await world.owner.call("hosts.invite", invitation);
  const token = drawToken();
  const join = (input: Partial<Input<"hosts.join">> = {}) =>
    world.as(code).call("hosts.join", { version: VERSION, name: "lab", token_sha256: sha256(token), ...input });
  return { join, code: world.as(code), runner: world.as(token) };
}

const names = async (world: World) => (await world.owner.call("hosts.list", {})).map(({ name }) => name);

test("a code lasts an hour", async () => {
  const world = createWorld();
  const [early, late] = [await invited(world), await invited(world)];
  world.clock.advance(3599);
  await early.join();
  world.clock.advance(1);
  await refused(late.join({ name: "laptop" }), "unauthenticated", "has expired");
  expect(await names(world)).toEqual(["local", "lab"]);
});

test("of two hosts that race with one code, one joins", async () => {
  const world = createWorld();
  const { join } = await invited(world);
  const results = await Promise.allSettled([join(), join({ name: "laptop", token_sha256: sha256(drawToken()) })]);
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(await names(world)).toHaveLength(2);
});

test("a join whose reply was lost is not made again, and the runner's own token tells it who it is", async () => {
  const world = createWorld();
  const { join, runner } = await invited(world, { name: "prod" });
  await refused(runner.call("runner.announce", announcement()), "unauthenticated", "not known");
  await join();
  await refused(join(), "unauthenticated", "been used");
  expect(await runner.call("runner.announce", announcement())).toEqual({ host: "prod", refused: [] });
});

test("only an admin makes a code, and it does nothing but join", async () => {
  const world = createWorld();
  await refused((await world.person("lead", "orchestrator")).call("hosts.invite", {}), "forbidden");
  const { code, join } = await invited(world);
  await refused(code.call("hosts.list", {}), "forbidden");
  await refused(code.call("runner.announce", announcement()), "forbidden");
  await refused(join({ name: "local" }), "invalid", "which is the server");
});

test("another release is refused in plain words at each step, and the code is not spent", async () => {
  const world = createWorld();
  const { join, runner } = await invited(world);
  const words = `This runner is Muster 99.1.0, and the server is Muster ${VERSION}. Install Muster`;
  await refused(join({ version: "99.1.0", novelty: true } as object), "conflict", words);
  await join({ version: VERSION.replace(/\d+$/, "999") });
  await refused(runner.call("runner.announce", announcement({ version: "99.1.0" })), "conflict", words);
  const { runner_id } = await runner.call("runner.register", { pid: 1, birth: null, standing: true });
  await refused(runner.call("runner.renew", { runner_id, version: "99.1.0" }), "conflict", words);
  expect((await world.owner.call("hosts.list", {}))[1]).toMatchObject({ state: "absent", last_contact_at: null });
});

test("a known host's name takes a code made for it, once its runner has stopped", async () => {
  const world = createWorld();
  const lab = await scriptedHost(world, "lab");
  await world.owner.call("hosts.update", { name: "lab", allowed_lanes: ["build"] });
  await refused((await invited(world)).join(), "conflict", "muster hosts add lab");
  const { join, runner } = await invited(world, { name: "lab" });
  await refused(join(), "conflict", "may still be at work");
  await lab.stop();
  await join();
  await refused(lab.renew(), "unauthenticated", "revoked");
  const answer = await runner.call("runner.announce", announcement({ lanes: ["build", "deploy"] }));
  expect(answer.refused).toMatchObject([{ lane: "deploy" }]);
});

test("a host serves only the lanes that its code allows", async () => {
  const world = createWorld();
  const { join, runner } = await invited(world, { allowed_lanes: ["build"] });
  await join();
  expect((await runner.call("runner.announce", announcement({ lanes: ["build", "deploy"] }))).refused).toEqual([
    { lane: "deploy", reason: expect.stringContaining("muster hosts set lab --add-lanes deploy") },
  ]);
  expect(await world.owner.call("lanes.list", {})).toMatchObject([{ name: "build", remote: true, slots: 2 }]);
  await world.owner.call("hosts.update", { name: "lab", allowed_lanes: null });
  expect(await world.owner.call("lanes.list", {})).toHaveLength(2);
});

test("a host gains no role, no person's cards and no lane of another kind by picking a name", async () => {
  const world = createWorld();
  await world.person("dana", "member");
  await world.owner.call("lanes.add", { name: "judge", command: "true", roles: ["reviewer"] });
  await world.owner.call("lanes.add", { name: "desk", kind: "manual" });
  const lab = await scriptedHost(world, "lab", { lanes: ["judge", "dana", "desk"] });
  expect(lab.refused.map(({ reason }) => reason)).toEqual([
    expect.stringContaining("has the role reviewer"),
    "A person has this name.",
    expect.stringContaining("of the kind manual"),
  ]);
  for (const assignee of ["dana", "desk"]) await world.card({ assignee });
  const { id } = await world.card({ assignee: "judge" });
  expect(await lab.claimedIds()).toEqual([]);
  await world.owner.call("hosts.update", { name: "lab", allowed_lanes: ["judge"] });
  expect(await lab.claimedIds()).toEqual([id]);
});
