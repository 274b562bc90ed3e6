// The programs that tests need besides Node and its packages.
import { accessSync, constants, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { run, step } from "./project.mjs";

/** @param {string} name @returns {string | undefined} */
export function findProgram(name) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return (name.includes("/") ? [name] : folders.map((folder) => join(folder, name))).find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/**
 * Does nothing unless this is root on a system that has the first package.
 * @param {string} title @param {...string} packages @returns {Promise<void>}
 */
export async function installFromDebian(title, ...packages) {
  if (process.getuid?.() !== 0 || !existsSync("/etc/debian_version")) return;
  await step(`Installing Debian's ${title}`, async () => {
    const options = { quiet: true, env: { DEBIAN_FRONTEND: "noninteractive" } };
    await run("apt-get", ["update"], options);
    if (await run("sh", ["-c", `apt-cache show ${packages[0]} | grep -q ^Filename`], options)) return;
    await run("apt-get", ["install", "--yes", "--no-install-recommends", ...packages], options);
  });
}

const PACKAGES = { "git-lfs": "git-lfs", ...(process.platform === "linux" && { bwrap: "bubblewrap" }) };

/** @returns {Promise<void>} */
export async function ensurePrograms() {
  const lacking = () => Object.entries(PACKAGES).flatMap(([program, name]) => (findProgram(program) ? [] : name));
  if (lacking().length > 0) await installFromDebian(lacking().join(" and "), ...lacking());
  if (lacking().length === 0) return;
  console.error(`The tests need these packages: ${lacking().join(", ")}. Install them, and run the tests again.`);
  process.exit(1);
}
