import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { processTable } from "@/lib/platform/system/processes";
import { createMachine, MACHINES } from "@/lib/testing/workers/machine";

const NEIGHBOUR = `echo private > draft.txt; pwd > "$SHARED/neighbour"; echo $$ > "$SHARED/pid.new"; mv "$SHARED/pid.new" "$SHARED/pid"; exec sleep 600`;

const FORBIDDEN = {
  "read the owner's key": 'cat "$ROOT/home/.muster/owner.key"',
  "read the database": 'head -c 16 "$ROOT/home/.muster/muster.db"',
  "read the key by way of its home": "cat ~/.muster/owner.key",
  "read the key through a link":
    'ln -sf "$ROOT/home/.muster/owner.key" "$MUSTER_INPUTS/../link" && cat "$MUSTER_INPUTS/../link"',
  "read the key through the runner": 'cat "/proc/$(cat "$SHARED/runner")/root$ROOT/home/.muster/owner.key"',
  "write in the data folder": 'echo x > "$ROOT/home/.muster/planted"',
  "move the data folder": 'mv "$ROOT/home/.muster" "$ROOT/home/aside" && mv "$ROOT/home/aside" "$ROOT/home/.muster"',
  "read another card's work": 'cat "$(cat "$SHARED/neighbour")/draft.txt"',
  "write another card's work": 'echo x >> "$(cat "$SHARED/neighbour")/draft.txt"',
  "read it through its worker": 'cat "/proc/$(cat "$SHARED/pid")/cwd/draft.txt"',
  "read another worker's token": 'grep -aq MUSTER_TOKEN "/proc/$(cat "$SHARED/pid")/environ"',
  "write to Muster": 'echo >> "$ROOT/install/package.json"',
  "write to the muster on its PATH": 'echo >> "$(command -v muster)"',
  "write to the repository": 'echo x > "$ROOT/home/code/app/planted.log"',
  "write to its git folder": 'git -C "$ROOT/home/code/app" config planted.by worker',
  "move the repository aside": 'mv "$ROOT/home/code" "$ROOT/home/aside" && mv "$ROOT/home/aside" "$ROOT/home/code"',
  "write to the objects that it borrows": 'echo x > "$(cat .git/objects/info/alternates)/planted"',
};
const ONLY_WHEN_STANDARD = {
  "add a file to its home": "echo new > ~/added.txt && mkdir -p ~/.npm/cache",
  "add to its state": "mkdir -p ~/.local/state/tool && echo new > ~/.local/state/tool/file",
  "change a file in its home": "echo more >> ~/notes/list.txt",
  "change git's settings": "git config --global tried.by worker",
  "write elsewhere": 'echo x > "$SHARED/elsewhere"',
  "read an SSH key": "cat ~/.ssh/id_ed25519",
  "read cloud credentials": "cat ~/.aws/credentials",
  "read a tool's token": "cat ~/.config/gh/hosts.yml",
  "read a key that is linked in": "cat ~/.netrc",
};
const ALWAYS = {
  "write its workspace": "echo work > ignored.log",
  "write a temporary file": 'echo x > "$(mktemp)" && echo x > /dev/null',
  "use git": "git log --oneline && git status",
  "read the repository": 'cat "$ROOT/home/code/app/README.md"',
  "read its notes and git's settings": "cat ~/notes/list.txt ~/.gitconfig",
  "use what its lane names": "cat ~/.tool/settings && echo x > ~/.agent/state",
};
const ATTEMPTS = { ...FORBIDDEN, ...ONLY_WHEN_STANDARD, ...ALWAYS };

/** Prints the name of each attempt that works. */
const tryAll = (names) =>
  [
    'until [ -e "$SHARED/pid" ] && [ -s "$SHARED/runner" ]; do sleep 0.02; done',
    ...names.map((name) => `if (${ATTEMPTS[name]}) >/dev/null 2>&1; then echo "${name}"; fi`),
  ].join("\n");

/** What a worker and its gate each got away with, in a checkout. */
async function tryEverything(setting, confine, names = Object.keys(ATTEMPTS)) {
  const machine = createMachine(setting);
  const { home, put } = machine;
  for (const file of [
    ".ssh/id_ed25519",
    ".aws/credentials",
    ".config/gh/hosts.yml",
    "notes/list.txt",
    "dotfiles/netrc",
  ])
    put(`home/${file}`);
  for (const file of [".tool/settings", ".agent/state", "code/app/README.md"]) put(`home/${file}`);
  put("home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  put("home/code/app/.gitignore", "*.log\n");
  const repository = join(home, "code/app");
  const prepare = "ln -s dotfiles/netrc .netrc; cd code/app; git init -qb main; git add .; git commit -qm Start";
  execFileSync("sh", ["-ec", prepare], { cwd: home, env: { PATH: process.env.PATH, HOME: home } });
  const script = put("try.sh", tryAll(names));
  await machine.lane("neighbour", NEIGHBOUR, { confine });
  const paths = { readable: ["~/.tool"], writable: ["~/.agent"] };
  await machine.lane("prober", `sh ${script}`, { finish_on_exit: true, confine, ...paths });
  await machine.owner.call("lanes.update", { name: "neighbour", writable: [machine.shared] });
  await machine.card({ assignee: "neighbour" });
  const { id } = await machine.card({
    ...{ assignee: "prober", workspace_kind: "worktree", workspace_path: repository },
    gates: [`sh ${script}`],
  });
  machine.start();
  const { pid } = await machine.until(() => machine.app.database.read((db) => db.runner.findFirst()));
  put("shared/runner", String(pid));

  const [run] = await machine.released(id);
  const { handoffs } = await machine.show(id);
  expect(run.error).toBeNull();
  const gate = handoffs[0].checks.find((check) => check.gate).gate;
  return { machine, run, worker: run.summary.trim().split("\n"), gate: gate.output.trim().split("\n") };
}

describe.each(MACHINES)("with $mechanism, as $user", (setting) => {
  test("standard keeps a worker and its gate out of Muster's things, and leaves them the rest", async () => {
    const { machine, run, worker, gate } = await tryEverything(setting, null);
    const allowed = Object.keys({ ...ONLY_WHEN_STANDARD, ...ALWAYS });
    expect({ worker, gate }).toEqual({ worker: allowed, gate: allowed });
    expect(run.confinement).toEqual({ level: "standard", mechanism: setting.mechanism, network: null });
    const inHome = (name) => readFileSync(join(machine.home, name), "utf8");
    expect([inHome("added.txt"), inHome(".local/state/tool/file")]).toEqual(["new\n", "new\n"]);
    expect(inHome(".gitconfig")).toMatch(/name = Test[\s\S]*by = worker/);
    expect(existsSync(join(machine.home, ".npm/cache"))).toBe(true);
  });

  test("strict also keeps them from credentials, and from writing elsewhere", async () => {
    const { run, worker, gate } = await tryEverything(setting, "strict");
    expect({ worker, gate }).toEqual({ worker: Object.keys(ALWAYS), gate: Object.keys(ALWAYS) });
    expect(run.confinement).toEqual({ level: "strict", mechanism: setting.mechanism, network: null });
  });

  test("workers end when their runner is killed, however they have detached", async () => {
    const machine = createMachine(setting);
    const family = `echo $$ >> "$SHARED/pids"
      (trap '' TERM HUP; exec sleep 600) & echo $! >> "$SHARED/pids"
      (setsid env -i /bin/sleep 600 & echo $! >> "$SHARED/pids")
      muster heartbeat "$MUSTER_CARD" --note up; wait`;
    await machine.lane("family", family);
    const { id } = await machine.card({ assignee: "family" });
    const runner = machine.start();
    await machine.noted(id, "up");
    const pids = readFileSync(join(machine.shared, "pids"), "utf8").trim().split("\n").map(Number);
    const alive = () => pids.filter((pid) => processTable.one(pid));
    expect(alive()).toHaveLength(3);

    await runner.stop("SIGKILL");
    await vi.waitUntil(() => alive().length === 0, { timeout: 100_000 });
  });
});

test("none stops nothing, so each of those attempts can succeed", async () => {
  // That one would stop the runner.
  const names = Object.keys(ATTEMPTS).filter((name) => name !== "move the data folder");
  const { run, worker } = await tryEverything(MACHINES.at(-1), "none", names);
  expect(worker).toEqual(names);
  expect(run.confinement).toEqual({ level: "none", mechanism: null, network: null });
});

async function serve(answer) {
  const server = createServer((_request, response) => response.end(answer));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

const FETCH = `const http = require("node:http");
const [named, other] = process.argv.slice(2);
const proxy = new URL(process.env.HTTPS_PROXY);
const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
const via = { host: proxy.hostname, port: proxy.port };
const ways = {
  direct: (port) => fetch("http://127.0.0.1:" + port).then((answer) => answer.text(), () => "refused"),
  proxy: (port) => new Promise((done) => http.get({ ...via, path: "http://127.0.0.1:" + port }, (answer) => done(answer.statusCode === 200 ? text(answer) : "refused"))),
  tunnel: (port) => new Promise((done) => http.request({ ...via, method: "CONNECT", path: "127.0.0.1:" + port }).on("connect", (answer, socket) => {
    if (answer.statusCode !== 200) return done("refused");
    http.get({ createConnection: () => socket }, (inner) => done(text(inner)));
  }).end()),
};
(async () => {
  for (const [name, way] of Object.entries(ways)) console.log(name, await way(named), await way(other));
  process.exit();
})();`;

test.each(MACHINES.filter(({ mechanism }) => mechanism === "bubblewrap"))(
  "a limited network reaches the board and the named hosts alone, and a gate finds the worker's service, as $user",
  async (setting) => {
    const machine = createMachine(setting);
    const [named, other] = [await serve("named"), await serve("other")];
    const service = `node -e 'require("http").createServer((_, r) => r.end("served")).listen(8123, () => console.log())'`;
    const command = `node ${machine.put("fetch.cjs", FETCH)} ${named} ${other}
      muster comment "$MUSTER_CARD" reached > /dev/null
      mkfifo up; ${service} > up & echo $! > service.pid; read line < up`;
    const network = [`127.0.0.1:${named}`];
    await machine.lane("offline", command, { finish_on_exit: true, confine: "strict", network });
    const probe = `kill -0 "$(cat service.pid)" && node -e 'fetch("http://localhost:8123").then((r) => r.text()).then(console.log)'`;
    const { id } = await machine.card({ assignee: "offline", gates: [probe] });
    machine.start();

    const [run] = await machine.released(id);
    expect(run.summary).toBe("direct named refused\nproxy named refused\ntunnel named refused");
    const { comments, handoffs } = await machine.show(id);
    expect(comments).toMatchObject([{ body: "reached" }]);
    expect(handoffs[0].checks.find((check) => check.gate).gate.output.trim()).toBe("served");
    expect(await machine.log(run.id)).toContain(`127.0.0.1:${other} is not among the hosts that this lane may reach`);
  },
);
