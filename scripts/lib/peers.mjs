// Installs the programs in interop/peers.json, each in a folder of its own under .cache/peers.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { unlessFresh } from "./freshness.mjs";
import { inRoot, must, step } from "./project.mjs";

/**
 * In an npm package's name, {platform} and {arch} are Node's.
 * @typedef {{ pip?: string[], npm?: string[], conda?: string[] }} Peer
 */

const PYTHONS = ["python3", "python3.13", "python3.12", "python3.11"];
const SUITABLE =
  "import ensurepip, sys; assert (3, 11) <= sys.version_info < (3, 14); print(sys.executable, sys.version)";

/** @param {string} name @param {...string} parts @returns {string} */
export function inPeer(name, ...parts) {
  // Checkouts may share the folder through a link, and must then agree on its path.
  const peers = inRoot(".cache/peers");
  return join(existsSync(peers) ? realpathSync(peers) : peers, name, ...parts);
}

/** @param {string[]} [names] All if omitted. @returns {Promise<void>} */
export async function installPeers(names) {
  /** @type {Record<string, Peer>} */
  const peers = JSON.parse(readFileSync(inRoot("interop/peers.json"), "utf8"));
  const wanted = Object.entries(peers).filter(([name]) => names?.includes(name) ?? true);
  const python = wanted.some(([, peer]) => peer.pip) ? findPython() : { program: "", identity: "" };
  const installs = wanted.map(([name, peer]) => {
    const folder = inPeer(name);
    // A virtualenv holds its own path and its Python's.
    const state = JSON.stringify([peer, folder, process.platform, process.arch, peer.pip && python.identity]);
    return unlessFresh(join(folder, ".stamp"), state, () =>
      step(`Installing ${name}`, () => installPeer(folder, peer, python.program)),
    );
  });
  await Promise.all(installs);
}

/** @param {string} folder @param {Peer} peer @param {string} python @returns {Promise<void>} */
async function installPeer(folder, { pip, npm, conda }, python) {
  rmSync(folder, { recursive: true, force: true });
  if (conda) {
    requireMicromamba(conda);
    await must("micromamba", ["create", "-y", "-p", folder, "-c", "conda-forge", ...conda], { quiet: true });
  }
  mkdirSync(folder, { recursive: true });
  if (pip) {
    await must(python, ["-m", "venv", folder], { quiet: true });
    await must(join(folder, "bin/python"), ["-m", "pip", "install", ...pip], { quiet: true });
  }
  if (npm) {
    const packages = npm.map((name) => name.replace("{platform}", process.platform).replace("{arch}", process.arch));
    const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
    await must("npm", ["install", ...flags, ...packages], { quiet: true });
  }
}

/** @param {string[]} packages @returns {void} */
function requireMicromamba(packages) {
  if (spawnSync("micromamba", ["--version"]).status === 0) return;
  console.error(`The tests install ${packages.join(" and ")} from conda-forge with micromamba, which is not on PATH.`);
  process.exit(1);
}

/** @returns {{ program: string, identity: string }} */
function findPython() {
  for (const program of PYTHONS) {
    const { status, stdout } = spawnSync(program, ["-c", SUITABLE], { encoding: "utf8" });
    if (status === 0) return { program, identity: stdout };
  }
  console.error("Hermes needs Python 3.11 to 3.13 with its venv module (Debian: python3-venv), and none is on PATH.");
  process.exit(1);
}
