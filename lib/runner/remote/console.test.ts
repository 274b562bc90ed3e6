import { expect, test, vi } from "vitest";
import { statusOf } from "@/lib/runner/remote";
import { startPeer } from "@/lib/testing/runner/a2a/sdk-peer";
import { AWAIT_GO, createHosts } from "@/lib/testing/workers/remote";

async function stage() {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  const says = (text: string) =>
    vi.waitUntil(() => lab.said.some((line) => line.includes(text)), { timeout: 60_000, interval: 20 });
  return { fleet, lab, says };
}

test("a host hears at once that it has lost a lane, is drained or is revoked, and its status says so", async () => {
  const { fleet, lab, says } = await stage();
  for (const name of ["build", "test"]) lab.lane(name, "true");
  const runner = lab.start();
  await says("serves 2 lanes");
  await fleet.owner.call("hosts.update", { name: "lab", allowed_lanes: ["build"], drained: true });
  await says("has drained this host");
  expect(lab.said.join("\n")).toMatch(/serves 1 lane: build.\nThe lane "test" was refused.*--add-lanes test/);
  expect(statusOf(lab.home)).toMatchObject({ drained: true, lanes: ["build"], refused: [{ lane: "test" }] });
  expect(lab.lanes.list().map(({ refused }) => refused)).toEqual([null, expect.stringContaining("not among")]);

  await fleet.owner.call("hosts.update", { name: "lab", add_lanes: ["test"], drained: false });
  await says("takes work again");
  expect(statusOf(lab.home)).toMatchObject({ drained: false, lanes: ["build", "test"], refused: [] });

  await fleet.owner.call("hosts.revoke", { name: "lab" });
  const { message } = await runner.ended;
  expect(message).toMatch(/"lab" has been revoked.*muster hosts add lab/);
  expect(statusOf(lab.home).shut_out).toBe(message);
  expect((await lab.start().ended).message).toBe(message);
});

test("the console has a line for each run's start and end, and one for an outage", async () => {
  const { fleet, lab, says } = await stage();
  lab.lane("work", `${AWAIT_GO}; echo Done`, { finish_on_exit: true });
  lab.start();
  const { id } = await fleet.card({ title: "Count", assignee: "work", review: false });
  await fleet.atWork();
  const before = lab.said.length;
  lab.proxy.cut();
  await lab.eventually(() => lab.said.length > before);
  lab.proxy.restore();
  await lab.eventually(() => lab.said.includes("In contact with the server."));
  fleet.go();
  await lab.eventually(async () => (await fleet.status(id)) === "done");
  await says("ended");
  expect(lab.said.filter((line) => !line.startsWith("This host is"))).toEqual([
    `${id} (run 1) started in the lane work: Count`,
    expect.stringMatching(/^No answer from Muster.* Still trying.$/),
    "In contact with the server.",
    `${id} (run 1) ended: completed.`,
  ]);
});

test("a runner cancels the task of a card that was archived while it waited on a question", async () => {
  const peer = await startPeer();
  const { fleet, lab } = await stage();
  lab.lanes.add({ name: "peer", kind: "a2a", url: peer.url });
  lab.start();
  const { id } = await fleet.card({ assignee: "peer" });
  (await peer.nth(1)).says("input-required", "Which year?");
  await fleet.released(id);
  expect(peer.cancelled).toEqual([]);

  await fleet.owner.call("cards.archive", { id });
  const stored = () => fleet.app.database.read((db) => db.run.findFirstOrThrow());
  await lab.eventually(async () => (await stored()).peerTask.includes('"dropped"'));
  expect(peer.cancelled).toEqual([peer.got[0].ids.taskId]);
});

test("the fleet probe reports a runner's peer when it changes", async () => {
  const peer = await startPeer({ dialect: "0.3" });
  const { fleet, lab } = await stage();
  lab.lanes.add({ name: "peer", kind: "a2a", url: peer.url });
  const noted = lab.proxy.next("runner.notePeers");
  lab.start();
  await noted;
  const probe = (previous?: object) => fleet.owner.call("reports.probe", { board: "default", previous });
  const { readings } = await vi.waitUntil(() => probe().then((seen) => seen.readings["peer:lab/peer"] && seen), {
    timeout: 60_000,
  });
  expect((await probe(readings)).text).not.toContain("Peer");

  peer.stop();
  const text = await lab.eventually(async () => {
    lab.clock.advance(0.4);
    return (await probe(readings)).text.match(/Peer.*/)?.[0];
  });
  expect(text).toContain("Peer peer on lab: unreachable (was up, on A2A v0.3)");
});
