import { expect, test } from "vitest";
import { Home } from "@/lib/platform/system/home";
import { joinServer, readSettings } from "@/lib/runner/remote";
import { createCli } from "@/lib/testing/cli";
import { startProxy } from "@/lib/testing/proxy";
import { tempFolder } from "@/lib/testing/world";

async function otherHost() {
  const cli = await createCli();
  const folder = tempFolder();
  const home = new Home(folder).forRunner();
  const { code } = await cli.owner.call("hosts.invite", {});
  return {
    ...{ cli, code },
    join: () => joinServer(home, cli.url, code, "lab"),
    saved: () => readSettings(home).server?.url,
    runner: (...args: string[]) => cli.muster(["runner", ...args], { env: { MUSTER_HOME: folder } }),
  };
}

test("an address is saved only once the host's own server has answered there", async ({ onTestFinished }) => {
  const { cli, code, join, saved, runner } = await otherHost();
  await join();
  const proxy = await startProxy(() => cli.url);
  onTestFinished(proxy.close);
  const stranger = await createCli();
  proxy.cut();
  for (const args of [
    ["--url", proxy.url],
    ["--url", proxy.url, "--join", code],
    ["set", "--url", proxy.url],
    ["set", "--url", stranger.url],
    ["set", "--url", "lab:4180"],
  ]) {
    const { code: exit, stderr } = await runner(...args);
    expect([exit > 0, saved()]).toEqual([true, cli.url]);
    expect(stderr).toContain(`The saved address, ${cli.url}, is kept`);
  }
  proxy.restore();
  expect((await runner("set", "--url", `${proxy.url}/`)).stdout).toContain(`Host lab, of ${proxy.url}\n`);
  expect(saved()).toBe(proxy.url);
});

test("a slip on the command line is named", async () => {
  const { cli, code, runner } = await otherHost();
  const told = async (...args: string[]) => (await runner(...args)).stderr;
  expect(await told("--url", cli.url, "--join", code.slice(0, -1))).toContain("does not know this join code");
  expect(await told("--url", cli.url.replace("http", "https"), "--join", code)).toMatch(/no TLS.*write http:..\.\n$/);
  expect(await told("stauts")).toMatch(/no command "stauts". It has status, set, lanes/);
  expect(await told("set", "--lease", "1s")).toMatch(/--lease.*from 5s to 1h/);
  expect(await told("set", "--url", cli.url)).toContain("has not joined yet");
});

test("a name in --gates is checked with the server", async () => {
  const { cli, join, runner } = await otherHost();
  expect((await runner("set", "--gates", "nmaed")).stderr).toMatch(/no server could confirm: nmaed.*any, named/);
  await join();
  await cli.owner.call("gates.add", { name: "lint", command: "true" });
  expect((await runner("set", "--gates", "lint,nmaed")).stderr).toContain('no gate named "nmaed".');
  for (const good of ["lint", "named", "none"]) expect((await runner("set", "--gates", good)).stderr).toBe("");
});

test("watch says what happens to a host in words", async () => {
  const { cli, join } = await otherHost();
  await join();
  await cli.owner.call("hosts.update", { name: "lab", drained: true, allowed_lanes: ["build"] });
  await cli.owner.call("hosts.revoke", { name: "lab" });
  const watch = cli.start(["watch", "--all", "--cursor", "0"]);
  await watch.printed("The host lab was revoked");
  watch.interrupt();
  expect((await watch.ended).stdout).toMatch(
    /lab joined, and may serve any.*lab is drained, and may serve only build/s,
  );
});
