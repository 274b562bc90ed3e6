// Both vitest and Playwright use this file, so it imports neither.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { peerFile } from "./peers";

const PASSWORD = "only-for-this-test";
const MERGE_TRIES = 500;

export interface GiteaUser {
  name: string;
  token: string;
  /** Calls a path under /api/v1 as this user, and throws if Gitea refuses. */
  api<Answer = unknown>(method: string, path: string, body?: unknown): Promise<Answer>;
}

/**
 * A real Gitea on loopback, with its data in a temporary folder, and the administrator "owner". The caller must `stop` it.
 */
export async function startGitea(moreSettings = "") {
  const home = mkdtempSync(join(tmpdir(), "muster-gitea-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = join(home, "app.ini");
  writeFileSync(config, settings(home, port) + moreSettings);
  const { program, ...account } = unprivileged(home, config);
  const options = {
    ...account,
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: home } as unknown as NodeJS.ProcessEnv,
  };
  const where = ["--work-path", home, "--config", config];
  const child = spawn(program, [...where, "web"], options);
  const ended = once(child, "exit");

  async function stop(): Promise<void> {
    child.kill("SIGKILL");
    await ended;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  async function call<Answer>(authorization: string, method: string, path: string, body?: unknown): Promise<Answer> {
    const headers = { authorization, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${method} ${path} with ${response.status}: ${text}`);
    return text ? JSON.parse(text) : (null as Answer);
  }

  async function signIn(name: string, scopes = ["all"]): Promise<GiteaUser> {
    const basic = `Basic ${btoa(`${name}:${PASSWORD}`)}`;
    const request = { name: "test", scopes };
    const { sha1: token } = await call<{ sha1: string }>(basic, "POST", `/users/${name}/tokens`, request);
    return { name, token, api: (method, path, body) => call(`token ${token}`, method, path, body) };
  }

  let log = "";
  const listening = new Promise<void>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        log += chunk;
        if (log.includes("Starting new Web server")) resolve();
      });
    }
    ended.then(() => reject(new Error(`Gitea has stopped:\n${log}`)), reject);
  });
  const owner = await listening
    .then(async () => {
      const details = ["--username", "owner", "--password", PASSWORD, "--email", "owner@example.com"];
      const create = ["admin", "user", "create", "--admin", "--must-change-password=false", ...details];
      await promisify(execFile)(program, [...where, ...create], options);
      return signIn("owner");
    })
    .catch(async (error: unknown) => {
      await stop();
      throw error;
    });

  return {
    ...{ url, owner, stop },
    async addUser(username: string, scopes?: string[]): Promise<GiteaUser> {
      const details = { username, password: PASSWORD, email: `${username}@example.com`, must_change_password: false };
      await owner.api("POST", "/admin/users", details);
      return signIn(username, scopes);
    },
    /** An empty public repository of the owner's, whose default branch is main. */
    async addRepository(name: string, writers: GiteaUser[] = []) {
      const path = `/repos/owner/${name}`;
      await owner.api("POST", "/user/repos", { name, default_branch: "main" });
      for (const writer of writers)
        await owner.api("PUT", `${path}/collaborators/${writer.name}`, { permission: "write" });
      const page = `${url}/owner/${name}`;
      return {
        ...{ path, page },
        /** The address to clone and push with, which holds the owner's token. */
        remote: `${page.replace("//", `//owner:${owner.token}@`)}.git`,
        /** Merges a pull request as the owner, once Gitea has finished checking it for conflicts. */
        async merge(number: number, how: "merge" | "squash" | "rebase" = "merge"): Promise<void> {
          for (let tries = 1; ; tries++) {
            try {
              return await owner.api("POST", `${path}/pulls/${number}/merge`, { Do: how });
            } catch (error) {
              // Gitea says the same of a conflict, which no wait will mend.
              if (!/try again later/i.test(String(error)) || tries === MERGE_TRIES) throw error;
              await new Promise((resolve) => setTimeout(resolve, 200));
            }
          }
        },
      };
    },
  };
}

/** Gitea does not run as root. There it runs as nobody, from a copy, since nobody may be unable to reach the checkout. */
function unprivileged(home: string, config: string): { program: string; uid?: number; gid?: number } {
  const installed = peerFile("gitea", "bin/gitea");
  if (process.getuid?.() !== 0) return { program: installed };
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  const [uid, gid] = [idOf("-u"), idOf("-g")];
  const program = join(home, "gitea");
  copyFileSync(installed, program);
  for (const path of [home, config]) chownSync(path, uid, gid);
  return { program, uid, gid };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** By default Gitea listens on every address, manages ~/.ssh, and asks other hosts for updates and avatars. */
function settings(home: string, port: number): string {
  return `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
START_SSH_SERVER = false
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${join(home, "gitea.db")}
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
DISABLE_WEBHOOKS = true
[service]
DISABLE_REGISTRATION = true
[repository]
DISABLE_MIGRATIONS = true
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[openid]
ENABLE_OPENID_SIGNIN = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
MODE = console
logger.router.MODE =
${["cron", "cron.update_checker", "federation", "mailer", "mirror", "actions", "packages", "oauth2"]
  .map((section) => `[${section}]\nENABLED = false`)
  .join("\n")}
`;
}
