import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";

test("lanes take every setting, and none clears one", async () => {
  const { json, muster } = await createCli();
  const flags = "--finish-on-exit --slots 3 --role reviewer --stall 2m --max-runtime 1h --pass-env A,B --env K=a=b";
  expect(await json(["lanes", "add", "w", "--command", "echo --json", ...flags.split(" ")])).toMatchObject({
    slots: 3,
    roles: ["reviewer"],
    settings: {
      command: "echo --json",
      finish_on_exit: true,
      stall_seconds: 120,
      pass_env: ["A", "B"],
      env_names: ["K"],
    },
  });
  await json(["lanes", "set", "w", "--stall", "none", "--role", "none", "--unset-env", "K"]);
  expect(await json(["lanes", "show", "w"])).toMatchObject({
    roles: [],
    settings: { finish_on_exit: true, stall_seconds: null, max_runtime_seconds: 3600, env_names: [] },
  });
  await json(["create", "x", "--assignee", "w"]);
  expect((await json(["dispatch", "--dry-run"])).spawned).toMatchObject([{ assignee: "w" }]);
  expect((await muster(["lanes", "add", "x", "--kind", "nope"])).code).toBe(2);
  await json(["lanes", "rm", "w", "--force"]);
  expect(await json(["lanes"])).toEqual([]);
  expect(await json(["slots", "3"])).toEqual({ used: 0, total: 3 });
});

test("a board's policy changes only where it is named, and creating it again leaves it alone", async () => {
  const { json } = await createCli();
  await json(["boards", "create", "ops", "--review", "always", "--slots", "2", "--env", "A=1"]);
  await json(["boards", "set", "ops", "--slots", "none", "--backoff", "0"]);
  await json(["boards", "rename", "ops", "Operations"]);
  expect(await json(["boards", "create", "ops", "--name", "Other"])).toMatchObject({
    name: "Operations",
    env_names: ["A"],
    policy: { review: "always", slots: null, backoff_seconds: 0 },
  });
});

test("people get roles, boards, tokens and passwords", async () => {
  const { json, muster, owner } = await createCli();
  const added = await json(["users", "add", "member", "--role", "member", "--board", "default"]);
  expect(Object.keys(added).slice(0, 3)).toEqual(["name", "token", "sign_in_url"]);
  expect(await json(["users", "list"])).toMatchObject([{ boards: ["default"] }]);
  expect((await muster(["users", "link", "member"])).stdout).toMatch(/^http\S+\n$/);

  const env = { MUSTER_TOKEN: added.token };
  await json(["users", "password"], { env, stdin: "a long first password\r\n" });
  expect((await muster(["users", "password"], { env, stdin: "a long second password\n" })).code).toBe(1);
  await json(["users", "password"], { env, stdin: "a long second password\na long first password\n" });
  await owner.call("sessions.signIn", { name: "member", password: "a long second password" });

  const made = await json(["tokens", "create", "--label", "ci"], { env });
  await json(["tokens", "revoke", `${made.id}`]);
  expect((await muster(["whoami"], { env: { MUSTER_TOKEN: made.token } })).stderr).toMatch(/revoked/);
  expect((await json(["users", "disable", "member"])).disabled).toBe(true);
  expect(await json(["tokens", "list"])).toEqual([]);
});

test("every overview prints in words and as JSON", async () => {
  const { json, muster } = await createCli();
  await json(["sample", "add"]);
  const expected = {
    status: "sample-ops",
    inbox: "Refunds",
    stats: "triage:",
    assignees: "command",
    gc: "0 logs",
    init: "set up",
  };
  for (const [verb, text] of Object.entries(expected)) {
    expect((await muster([verb, "--board", "sample"])).stdout).toContain(text);
    expect(await json([verb])).toBeTypeOf("object");
  }
});

test("the help lists every group, and a group's own help lists its verbs", async () => {
  const { muster } = await createCli({ server: false });
  expect((await muster(["--help"])).stdout).toMatch(/^ +gates .*Name the commands/m);
  expect((await muster(["help", "gates"])).stdout).toMatch(/^ +remove\|rm \[options\] <name>/m);
  expect((await muster(["patches", "folders", "--help"])).stdout).toMatch(/^ +add \[options\] <name> <path>/m);
});
