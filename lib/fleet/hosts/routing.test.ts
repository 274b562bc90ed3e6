import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { scriptedHost } from "@/lib/testing/hosts";
import { mcpOverHttp } from "@/lib/testing/mcp";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { servedWorld } from "@/lib/testing/served";
import { createWorld, type World } from "@/lib/testing/world";

const why = (world: World, id: string) => world.owner.call("cards.why", { id });

test("a host takes only its lanes' cards, up to each lane's slots and its own", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "home", command: "true" });
  const lab = await scriptedHost(world, "lab", { lanes: ["build", "test"], slots: 3 });
  const ids: string[] = [];
  for (const assignee of ["home", "build", "build", "build", "test", "test"]) {
    ids.push((await world.card({ assignee })).id);
  }
  expect(await lab.claimedIds()).toEqual([ids[1], ids[2], ids[4]]);
  expect(await (await scriptedRunner(world)).claimedIds()).toEqual([ids[0]]);
  expect((await why(world, ids[3])).code).toBe("lane_full");
  expect((await why(world, ids[5])).code).toBe("host_full");
});

test("a card needs all its labels on one host, whose name counts as one, and holds up no other card", async () => {
  const world = createWorld();
  const lab = await scriptedHost(world, "lab", { labels: ["gpu", "linux"] });
  const laptop = await scriptedHost(world, "laptop", { labels: ["mac"] });
  const card = async (...host_labels: string[]) => (await world.card({ assignee: "build", host_labels })).id;
  const [nowhere, gpu, named] = [await card("gpu", "mac"), await card("GPU", "linux"), await card("laptop")];
  expect(await laptop.claimedIds()).toEqual([named]);
  expect(await lab.claimedIds(1)).toEqual([gpu]);
  expect(await why(world, nowhere)).toMatchObject({ code: "no_host_label", moving: false });

  const place = { id: nowhere, host_labels: ["mac"] };
  await refused((await world.person("mate", "member")).call("cards.place", place), "forbidden");
  await world.owner.call("cards.place", place);
  expect(await lab.claimedIds()).toEqual([]);
  expect(await laptop.claimedIds()).toEqual([nowhere]);
});

test("the server has labels too", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "home", command: "true" });
  const server = await scriptedRunner(world);
  const { id } = await world.card({ assignee: "home", host_labels: ["office"] });
  expect(await server.claimedIds()).toEqual([]);
  await world.owner.call("hosts.update", { name: "local", labels: ["office"] });
  expect(await server.claimedIds()).toEqual([id]);
});

test("a host gets only cards whose gates its owner allows", async () => {
  const world = createWorld();
  for (const name of ["lint", "tests"]) await world.owner.call("gates.add", { name, command: "true" });
  const strict = await scriptedHost(world, "prod", { gates: ["lint"] });
  const named = await scriptedHost(world, "lab", { gates: "named" });
  const card = async (...gates: string[]) => (await world.card({ assignee: "build", gates })).id;
  const [shell, both, lint, none] = [
    await card("make check"),
    await card("lint", "tests"),
    await card("lint"),
    await card(),
  ];
  expect(await strict.claimedIds()).toEqual([lint, none]);
  expect(await named.claimedIds()).toEqual([both]);
  expect((await why(world, shell)).code).toBe("host_gates");
});

test("a card stays with the host of its workspace, says when that is absent, and can be let go", async () => {
  const world = createWorld();
  const lab = await scriptedHost(world, "lab");
  const laptop = await scriptedHost(world, "laptop");
  const { id } = await world.card({ assignee: "build" });
  const run = await laptop.next();
  await run.turn();
  await refused(world.owner.call("cards.place", { id, leave_workspace: true }), "conflict", "has a worker");
  await run.fail("crashed");
  await laptop.stop();
  world.clock.advance(2 * 3600);

  expect(await lab.claimedIds()).toEqual([]);
  expect(await why(world, id)).toMatchObject({
    code: "host_absent",
    reason: "Waits for the host laptop, last heard 2h ago",
    command: `muster place ${id} --leave-workspace`,
  });
  const { cards } = await world.owner.call("fleet.diagnostics", {});
  expect(JSON.stringify(cards)).toContain("Waits for the host laptop");

  await world.owner.call("cards.place", { id, leave_workspace: true });
  expect(await lab.claimedIds()).toEqual([id]);
  expect(await laptop.client.call("runner.spentWorkspaces", {})).toEqual([]);
});

test("a drained host finishes its run and starts no more, even after an absence", async () => {
  const world = createWorld();
  const lab = await scriptedHost(world, "lab");
  const first = await world.card({ assignee: "build", review: false });
  const run = await lab.next();
  const { id } = await world.card({ assignee: "build" });
  await world.owner.call("hosts.update", { name: "lab", drained: true });
  await (await run.turn()).call("cards.complete", { id: first.id, summary: "Done" });
  await run.settle();
  expect(await world.status(first.id)).toBe("done");

  await lab.stop();
  const again = await scriptedRunner(world, lab.client);
  await lab.client.call("runner.renew", { runner_id: again.runner_id });
  expect(await again.claimedIds()).toEqual([]);
  expect(await why(world, id)).toMatchObject({ code: "host_drained", command: "muster hosts resume lab" });
  await world.owner.call("hosts.update", { name: "lab", drained: false });
  expect(await again.claimedIds()).toEqual([id]);
});

test("removing a host frees the cards whose workspaces it had, and says so on each", async () => {
  const world = createWorld();
  const laptop = await scriptedHost(world, "laptop");
  const lab = await scriptedHost(world, "lab");
  const { id } = await world.card({ assignee: "build" });
  const run = await laptop.next();
  await run.turn();
  await run.fail("interrupted");
  await laptop.stop();
  await world.owner.call("hosts.revoke", { name: "laptop" });
  expect(await why(world, id)).toMatchObject({
    code: "workspace_elsewhere",
    reason: "Its workspace is on the host laptop, which has been revoked",
  });
  await world.owner.call("hosts.remove", { name: "laptop" });
  expect((await world.eventKinds(id)).at(-1)).toBe("workspace_released");
  expect(await lab.claimedIds()).toEqual([id]);
});

test("the probe reports a host when it goes and when it is back, and not in between", async () => {
  const { muster, ...world } = await createCli({ server: false });
  const probe = async () => (await muster(["report", "probe", "--state", "p.json"])).stdout;
  const lab = await scriptedHost(world, "lab");
  await probe();
  await lab.renew();
  expect(await probe()).toBe("");
  await lab.stop();
  expect(await probe()).toContain("Host lab: absent (was up)");
  world.clock.advance(600);
  expect(await probe()).toBe("");
  await lab.client.call("runner.renew", { runner_id: (await scriptedRunner(world, lab.client)).runner_id });
  expect(await probe()).toContain("Host lab: up (was absent)");
});

test("an agent reads the hosts' labels, and gives them to a card", async () => {
  const world = await servedWorld();
  await scriptedHost(world, "lab", { labels: ["gpu"] });
  const agent = await mcpOverHttp(world.url, (await world.person("lead", "orchestrator")).token);
  const { hosts } = await agent.call("kanban_lanes");
  expect(hosts).toContainEqual({ name: "lab", state: "up", labels: ["gpu"], lanes: ["build"] });
  await agent.call("kanban_create", { title: "Train", assignee: "build", host_labels: ["gpu"] });
  expect(await world.owner.call("cards.list", { board: "default" })).toMatchObject([{ host_labels: ["gpu"] }]);
});
