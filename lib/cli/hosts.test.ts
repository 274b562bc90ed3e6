import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { scriptedHost } from "@/lib/testing/hosts";

test("hosts add prints only the line to paste, and warns that no other machine reaches loopback", async () => {
  const { muster, url } = await createCli();
  const { stdout, stderr } = await muster(["hosts", "add", "lab", "--lanes", "build,test"]);
  expect(stdout).toMatch(new RegExp(`^muster runner --url ${url} --join \\S+\\n$`));
  expect(stderr).toContain("--public-url");
  expect((await muster(["hosts", "add", "local"])).code).toBe(2);
});

test("a host is listed, limited, drained, revoked and removed", async () => {
  const cli = await createCli();
  const { muster, json } = cli;
  const lab = await scriptedHost(cli, "lab", { lanes: ["build", "test"], labels: ["gpu"] });
  expect((await muster(["hosts"])).stdout).toMatch(/^lab +up +0\/4 +build,test +gpu +\d/m);
  expect((await muster(["fleet"])).stdout).toMatch(/Hosts:\n.*\n +local.*\n +lab +up/);
  expect((await muster(["lanes"])).stdout).toMatch(/^build +command +0\/2 +0 +lab$/m);
  expect((await muster(["lanes", "show", "build"])).stdout).toMatch(/hosts: +lab\n +set up: +on its hosts/);

  expect(await json(["hosts", "set", "lab", "--lanes", "build", "--board-env"])).toMatchObject({ board_env: true });
  expect((await muster(["hosts"])).stdout).toMatch(/test on lab: .* muster hosts set lab --add-lanes test$/m);
  expect(await json(["hosts", "set", "lab", "--any-lane"])).toMatchObject({ allowed_lanes: null, board_env: true });
  expect(await json(["hosts", "set", "lab", "--no-board-env"])).toMatchObject({ board_env: false });
  expect(await json(["hosts", "set", "local", "--label", "a", "--label", "B"])).toMatchObject({ labels: ["a", "b"] });
  expect((await muster(["hosts", "set", "lab"])).code).toBe(2);

  expect(await json(["hosts", "drain", "lab"])).toMatchObject({ state: "draining" });
  expect(await json(["hosts", "resume", "lab"])).toMatchObject({ state: "up" });
  expect((await muster(["hosts", "rm", "lab"])).stderr).toContain("Revoke");
  await lab.stop();
  expect(await json(["hosts", "revoke", "lab"])).toMatchObject({ state: "revoked" });
  await json(["hosts", "rm", "lab"]);
  expect(await json(["hosts"])).toMatchObject([{ name: "local" }]);
});

test("place changes a card's labels and frees it from its host, and show says both", async () => {
  const cli = await createCli();
  const { muster, json } = cli;
  const lab = await scriptedHost(cli, "lab", { labels: ["gpu"] });
  const { id } = await json(["create", "Train", "--assignee", "build", "--host-label", "gpu"]);
  const run = await lab.next();
  await run.turn();
  await run.fail("crashed");
  const { stdout } = await muster(["show", id]);
  expect(stdout).toMatch(/host: +lab\n +host labels: +gpu\n/);
  expect(stdout).toContain("build on lab");
  expect(await json(["place", id, "--host-label", "none"])).toMatchObject({ host_labels: [], workspace_host: "lab" });
  expect((await muster(["place", id, "--leave-workspace"])).stdout).toBe(`${id} runs on any host of its lane\n`);
  expect((await muster(["place", id])).code).toBe(2);
  const mistyped = await muster(["create", "Train", "--assignee", "build", "--host-label", "gpo"]);
  expect(mistyped.stderr).toContain("has the labels gpo, so nothing will start it yet");
});
