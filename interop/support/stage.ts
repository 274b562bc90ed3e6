import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFailed, onTestFinished } from "vitest";
import type { Input } from "@/lib/api/operations";
import { nthRun } from "@/lib/testing/runner/agents/runs";
import { createFleet } from "@/lib/testing/workers/fleet";
import { tempFolder } from "@/lib/testing/world";
import { type ModelReply, type ModelRequest, type Script, startScriptedModel } from "./scripted-model";

type LaneInput = Partial<Input<"lanes.add">>;

/** How to set up one real agent, and what it calls its tools. */
export interface Peer {
  /** Writes the agent's own config under this home. It offers the models "usual" and "special". */
  setUp(home: string, modelUrl: string): LaneInput;
  provider: string;
  boardTool(name: string): string;
  shell(command: string): ModelReply;
  write(path: string, content: string): ModelReply;
  readTools: string[];
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** Gives these replies in order, one for each request. */
export function inOrder(...replies: (ModelReply | Script)[]): Script {
  return (request) => {
    const reply = replies.shift() ?? { text: "Nothing more to do." };
    return typeof reply === "function" ? reply(request) : reply;
  };
}

export function textOf({ messages }: ModelRequest): string {
  return messages.map(({ content }) => content).join("\n");
}

export function git(repo: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, HOME: repo };
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...author, ...args], { cwd: repo, env, encoding: "utf8" });
}

export function createRepo(): string {
  const repo = tempFolder();
  writeFiles(repo, { "README.md": "A repository.\n" });
  git(repo, "init", "--initial-branch=main");
  git(repo, "add", ".");
  git(repo, "commit", "-m", "Start");
  return repo;
}

/** The lane "coder", whose real agent has a home of its own and talks to a scripted model. */
export async function prepareLane(peer: Peer, script: Script, settings: LaneInput = {}) {
  // A request with no tools only names the session.
  const model = await startScriptedModel((request) => (request.tools.length > 0 ? script(request) : { text: "Title" }));
  onTestFinished(model.close);
  const home = tempFolder();
  const own = peer.setUp(home, model.url);
  // The scripted model forwards nothing, so as a proxy it keeps on this machine whatever else an agent would fetch.
  const proxy = new URL(model.url).origin;
  const offline = { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: "127.0.0.1,localhost" };
  const env = { HOME: home, ...offline, ...own.env, ...settings.env };
  const lane: Input<"lanes.add"> = { name: "coder", permissions: "allow", ...own, ...settings, env };
  return { lane, home, model };
}

/** A board with that one lane. */
export async function createStage(peer: Peer, script: Script, settings: LaneInput = {}) {
  const { lane, home, model } = await prepareLane(peer, script, settings);
  const fleet = createFleet();
  await fleet.owner.call("lanes.add", lane);

  const logs: string[] = [];
  onTestFailed(() => console.error(logs.join("\n")));
  return {
    ...fleet,
    home,
    /** The agent's working requests so far. */
    requests: () => model.requests.filter(({ tools }) => tools.length > 0),
    async run(id: string, nth = 1) {
      const run = await nthRun(fleet, id, nth);
      logs.push(run.log);
      return run;
    },
  };
}
