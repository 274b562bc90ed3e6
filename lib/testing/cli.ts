import { Readable, Writable } from "node:stream";
import { expect, onTestFinished } from "vitest";
import { serveApi } from "@/lib/api/http";
import { run } from "@/lib/cli/run";
import { identify } from "@/lib/platform/system/processes";
import { writeServerRecord } from "@/lib/platform/system/server-record";
import { createWorld, tempFolder } from "./world";

interface Invocation {
  env?: Record<string, string | undefined>;
  stdin?: string | Buffer | Iterable<Buffer>;
  stdout?: Writable;
  cwd?: string;
  underWorker?: boolean;
}

interface Setting {
  server?: boolean;
  env?: Record<string, string>;
  world?: ReturnType<typeof createWorld>;
}

/** A world, and the CLI run in this process against it: through a server that the data folder names, or with none. */
export async function createCli({ server = true, env: worldEnv = {}, world = createWorld(worldEnv) }: Setting = {}) {
  const folder = tempFolder();
  const api = server ? await serveApi(world.app) : null;
  if (api) {
    onTestFinished(api.close);
    writeServerRecord(world.app.home, { ...identify(process.pid), url: api.url, public_url: api.url });
  }

  function start(argv: string[], { env, stdin = [], stdout, cwd = folder, underWorker = false }: Invocation = {}) {
    const output = { stdout: "", stderr: "" };
    const interrupter = new AbortController();
    let onOutput = () => {};
    const sink = (name: keyof typeof output) =>
      new Writable({
        write(chunk, _encoding, done) {
          output[name] += chunk;
          onOutput();
          done();
        },
      });
    const input = Readable.from(typeof stdin === "string" ? Buffer.from(stdin) : stdin);
    const ended = run(argv, {
      env: { ...world.env, ...env },
      cwd: () => cwd,
      stdin: () => input,
      stdout: stdout ?? sink("stdout"),
      stderr: sink("stderr"),
      clock: world.clock,
      descendsFromWorker: () => underWorker,
      interruption: () => interrupter.signal,
    }).then((code) => ({ code, ...output }));
    return {
      ended,
      interrupt: () => interrupter.abort(),
      async printed(text: string) {
        while (!(output.stdout + output.stderr).includes(text)) {
          await new Promise<void>((resolve) => {
            onOutput = resolve;
          });
        }
      },
    };
  }

  const muster = (argv: string[], invocation?: Invocation) => start(argv, invocation).ended;
  /** Runs a command that must succeed, with --json. */
  async function json(argv: string[], invocation?: Invocation) {
    const { code, stdout, stderr } = await muster([...argv, "--json"], invocation);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }
  return { ...world, folder, url: api?.url ?? "", start, muster, json };
}
