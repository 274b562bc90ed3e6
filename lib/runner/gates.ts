import { stripVTControlCharacters } from "node:util";
import type { GateResult, GateSpec } from "@/lib/model/checks";
import { messageOf } from "@/lib/model/errors";
import { describeGatePolicy, runsGate, runsSetUp } from "@/lib/model/placement";
import { CannotConfine } from "@/lib/platform/confinement";
import { startChild } from "./child";
import { Excerpt } from "./excerpt";
import { ProcessTree } from "./process-tree";
import { withRoom } from "./room";
import type { RunLink } from "./run-link";
import type { Setting } from "./workplace";

const HEAD_CHARACTERS = 8000;
const TAIL_CHARACTERS = 24_000;

/** Runs a gate or a set-up command, if the host's owner allows it. */
export function runCommand(...given: Parameters<typeof runOnce>): Promise<GateResult | null> {
  return withRoom(given[0], () => runOnce(...given));
}

async function runOnce(
  link: RunLink,
  { workspace: cwd, env, user, launcher }: Setting,
  gate: GateSpec,
  kind: "Gate" | "Set-up",
): Promise<GateResult | null> {
  const { host, output, watch } = link;
  const { name, command } = gate;
  await output.note(`${kind}: ${command}`);
  if (watch.shuttingDown) return null;
  const startedAt = host.clock.elapsed();
  const text = new Excerpt(HEAD_CHARACTERS, TAIL_CHARACTERS);
  const result = (exit_code: number | null, timed_out: boolean): GateResult => {
    const duration_ms = Math.round(host.clock.elapsed() - startedAt);
    return { name, command, exit_code, timed_out, duration_ms, output: stripVTControlCharacters(text.toString()) };
  };

  const policy = host.gates?.() ?? "any";
  if (!(kind === "Set-up" ? runsSetUp(policy) : runsGate(policy, name))) {
    text.add(`It was not run, because this host runs ${describeGatePolicy(policy)}.`);
    return result(null, false);
  }

  // A gate has a process tree of its own, so that ending it spares what the worker started, such as a service that it
  // probes.
  const tree = new ProcessTree(null, host.stopping);
  const options = { cwd, env, user, launcher, tree, tether: link.tether };
  const child = await startChild("/bin/sh", ["-c", command], options).catch((error: unknown) => {
    if (error instanceof CannotConfine) throw error;
    text.add(messageOf(error));
  });
  if (!child) return result(null, false);
  link.tree.add(child.identity);
  child.stdin.end();
  const captures = [child.stdout, child.stderr].map((stream) => output.capture(stream, text.add));
  const ending = await watch.race(child.exited, gate.timeout_seconds * 1000);
  await tree.sweep();
  const { code } = await child.exited;
  await Promise.all(captures.map((capture) => capture.drain()));
  if (ending === "stopped") return null;
  const how = ending === "timeout" ? `timed out after ${gate.timeout_seconds} s` : `exited with code ${code}`;
  await output.note(`The ${kind.toLowerCase()} ${how}`);
  return result(ending === "timeout" ? null : code, ending === "timeout");
}
