// Scripts that run before the install use this too, so it imports nothing but Node.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url)).replace(/\/$/, "");

/** @param {...string} parts @returns {string} */
export function inRoot(...parts) {
  return join(root, ...parts);
}

/** @returns {Record<string, string>} What makes node-gyp use the headers that came with Node, and download none. */
export function nodeHeaders() {
  const prefix = dirname(dirname(process.execPath));
  const usable = !process.env.npm_config_nodedir && existsSync(join(prefix, "include/node/node.h"));
  return usable ? { npm_config_nodedir: prefix } : {};
}

/** @typedef {{ env?: Record<string, string | undefined>, quiet?: boolean }} RunOptions */

/**
 * Runs a program in the checkout, and passes on the signals that ask this process to stop.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} options With `quiet`, the output is shown only if the program fails.
 * @returns {Promise<number>} Its exit code.
 */
export async function run(program, args, { env, quiet } = {}) {
  const child = spawn(program, args, {
    cwd: root,
    stdio: quiet ? ["ignore", "pipe", "pipe"] : "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  /** @type {Buffer[]} */
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => output.push(chunk));
  const signals = /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]);
  const forward = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  const [code] = await once(child, "close");
  for (const signal of signals) process.off(signal, forward);
  if (code !== 0) process.stderr.write(Buffer.concat(output));
  return code ?? 1;
}

/**
 * Like `run`, but a failure ends this process with the same code.
 * @param {string} program @param {string[]} args @param {RunOptions} [options] @returns {Promise<void>}
 */
export async function must(program, args, options) {
  const code = await run(program, args, options);
  if (code !== 0) process.exit(code);
}

/** @param {string} name @param {string[]} args @param {RunOptions} [options] @returns {Promise<void>} */
export function tool(name, args, options) {
  return must(inRoot("node_modules/.bin", name), args, options);
}

/** @param {string} name @param {string[]} [args] @returns {Promise<void>} */
export function script(name, args = []) {
  return must(process.execPath, [inRoot("scripts", name), ...args]);
}

/**
 * Shows progress on stderr, which leaves stdout to `npm pack --json` and the like.
 * @param {string} title @param {() => unknown} work @returns {Promise<void>}
 */
export async function step(title, work) {
  console.error(`▸ ${title}`);
  const started = Date.now();
  await work();
  console.error(`  done in ${((Date.now() - started) / 1000).toFixed(1)} s`);
}
