import { Home } from "@/lib/platform/system/home";
import { liveServer } from "@/lib/platform/system/server-record";
import { expect, test } from "./support";
import { bearer } from "./support/install";

test("a run shows in the metrics and in the log, where every line is JSON and holds no secret", async ({ install }) => {
  Object.assign(install.env, { MUSTER_LOG_LEVEL: "debug", PROVIDER_API_KEY: "a-provider-secret" });
  await install.start();
  let log = "";
  install.server?.stderr?.on("data", (chunk) => {
    log += chunk;
  });
  const { token, sign_in_url: link } = await install.addPerson("prometheus", "viewer");
  const scrape = async () => (await fetch(`${install.url}/api/v1/metrics`, { headers: bearer(token) })).text();
  await install.call("lanes.add", { name: "quick", command: "echo done", finish_on_exit: true });
  expect(await scrape()).toContain('muster_runs_total{lane="quick",outcome="completed"} 0\n');

  const { id } = await install.addCard({ assignee: "quick" });
  await expect.poll(scrape).toContain('muster_runs_total{lane="quick",outcome="completed"} 1\n');
  expect(await scrape()).toContain('muster_dispatch_delay_seconds_count{lane="quick"} 1\n');
  await fetch(`${link}?code=in-the-query`, { redirect: "manual" });
  await fetch(`${install.url}/api/v1/a-provider-secret`);
  await expect.poll(() => log).toContain("/api/v1/[redacted]");
  const web = liveServer(new Home(install.home));
  if (web) process.kill(web.pid, "SIGKILL");
  await expect.poll(() => log).toContain("killed by SIGKILL");
  await install.stop();

  const entries = log
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const entry of [
    { name: "workers", level: "info", msg: "completed", card: id },
    { name: "web", level: "debug", msg: "request", path: "/sign-in/[redacted]" },
    { name: "supervisor", level: "warn" },
  ]) {
    expect(entries).toContainEqual(expect.objectContaining(entry));
  }
  expect(log).not.toMatch(/mst_|a-provider-secret|in-the-query/);
});

test("a wrong log level stops the start, and is named", async ({ install }) => {
  expect(await install.cli(["up", "--port", "0"], { env: { MUSTER_LOG_LEVEL: "loud" } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('MUSTER_LOG_LEVEL is "loud"'),
  });
});
