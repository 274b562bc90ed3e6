import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { Input, OperationName, Output } from "@/lib/api/operations/types";
import type { Role } from "@/lib/model/access";

export const CHECKOUT = realpathSync(fileURLToPath(new URL("../..", import.meta.url)));

export interface Person {
  name: string;
  token: string;
  sign_in_url: string;
}

interface CliOptions {
  /** Without one, the CLI is the owner. */
  token?: string;
  env?: Record<string, string>;
  input?: string | Buffer;
}

interface RestOptions {
  /** Without one, the owner's key is sent; with null, nothing is. */
  token?: string | null;
  body?: unknown;
  headers?: Record<string, string>;
}

/** A private data folder, and the built `muster` to run on it. Nothing of the caller's environment reaches it. */
export class Install {
  /** A scratch folder, which is also $HOME and the CLI's directory. */
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "muster-e2e-")));
  readonly home = join(this.folder, "data");
  readonly env: Record<string, string> = {
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    HOME: this.folder,
    MUSTER_HOME: this.home,
    LANG: "C.UTF-8",
  };
  /** The address of the server that was started last, and the first admin's link if it printed one. */
  url = "";
  setupLink: string | undefined;
  server: ChildProcess | undefined;
  /** All that the servers have printed. */
  output = "";
  private readonly started: { child: ChildProcess; closed: Promise<unknown> }[] = [];

  constructor(readonly bin = join(CHECKOUT, "dist/muster.mjs")) {}

  /** Starts `muster up`, or `muster web`, on a free port, and waits until it says that it is running. */
  async start(verb: "up" | "web" = "up", args = ["--port", "0"]) {
    const { child, text } = await this.background(
      [verb, ...args],
      /running at (\S+)[\s\S]*(sign-in\/\S+\n|users link)/,
    );
    this.server = child;
    this.url = /running at (\S+)/.exec(text)?.[1] ?? "";
    this.setupLink = /\S+\/sign-in\/\S+/.exec(text)?.[0];
    return this;
  }

  /** Starts a command that keeps running, and waits for its stdout to match. It is stopped with the test. */
  background(args: string[], ready: RegExp) {
    const child = spawn(this.bin, args, { cwd: this.folder, env: this.env, stdio: ["ignore", "pipe", "pipe"] });
    this.started.push({ child, closed: once(child, "close").catch(() => {}) });
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (chunk) => {
        this.output += chunk;
      });
    }
    return new Promise<{ child: ChildProcess; text: string }>((resolve, reject) => {
      let text = "";
      child.stdout.on("data", (chunk) => {
        text += chunk;
        if (ready.test(text)) resolve({ child, text });
      });
      child.on("error", reject);
      child.on("close", (code) => reject(new Error(`muster ${args[0]} exited with ${code}:\n${this.output}`)));
    });
  }

  /** Signals the server, and waits until it and the processes that share its output have gone. */
  async stop(signal: NodeJS.Signals = "SIGTERM", child = this.server) {
    child?.kill(signal);
    await this.started.find((entry) => entry.child === child)?.closed;
    return child?.exitCode;
  }

  async dispose() {
    await Promise.all(this.started.map(({ child }) => this.stop("SIGTERM", child)));
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Makes a folder in the scratch folder. */
  makeFolder(name: string) {
    mkdirSync(join(this.folder, name), { recursive: true });
    return join(this.folder, name);
  }

  cli(args: string[], { token, env, input }: CliOptions = {}) {
    const identity = token === undefined ? {} : { MUSTER_URL: this.url, MUSTER_TOKEN: token };
    return execute(this.bin, args, { cwd: this.folder, env: { ...this.env, ...identity, ...env }, input });
  }

  /** Runs the CLI with --json, and throws unless it succeeds. */
  async json(args: string[], options?: CliOptions) {
    const { code, stdout, stderr } = await this.cli([...args, "--json"], options);
    if (code !== 0) throw new Error(`muster ${args.join(" ")} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** `path` is under /api/v1. */
  async rest(method: string, path: string, { token = this.ownerKey, body, headers }: RestOptions = {}) {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { "content-type": "application/json", ...bearer(token), ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }

  /** Calls an operation over REST, as the owner unless given a token, and throws unless it succeeds. */
  async call<Name extends OperationName>(name: Name, input: Input<Name>, token?: string): Promise<Output<Name>> {
    const { status, body } = await this.rest("POST", `/operations/${name}`, { token, body: input });
    if (status !== 200) throw new Error(`${name} answered ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  addPerson(name: string, ...roles: Role[]): Promise<Person> {
    return this.call("users.add", { name, roles });
  }

  addCard(input: Partial<Input<"cards.create">> = {}, token?: string) {
    return this.call("cards.create", { board: "default", title: "A card", ...input }, token);
  }

  show(id: string) {
    return this.call("cards.show", { id });
  }

  async status(id: string) {
    return (await this.show(id)).task.status;
  }

  get ownerKey() {
    return readFileSync(join(this.home, "owner.key"), "utf8").trim();
  }
}

export function bearer(token: string | null): Record<string, string> {
  return token === null ? {} : { authorization: `Bearer ${token}` };
}

/** Runs a program to its end. */
export async function execute(
  program: string,
  args: string[],
  { cwd, env, input }: { cwd: string; env: Record<string, string | undefined>; input?: string | Buffer },
) {
  const child = spawn(program, args, { cwd, env });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    readText(child.stdout),
    readText(child.stderr),
    once(child, "close"),
  ]);
  return { code: code as number | null, stdout, stderr };
}
