import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { FoundAgentView } from "@/lib/model/views/lane-setup";
import type { Environment } from "@/lib/platform/system/environment";
import { findPrograms } from "@/lib/platform/system/programs";
import { found } from "./found";
import { readProfile } from "./hermes-profile";

const PROFILE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;
const INSTALL = "pip install 'hermes-agent[acp,mcp]'";

interface Place {
  profile: string;
  root: string;
}

/** One entry for each profile, installed or imported. Hermes is not started: even its `--version` may look for updates. */
export function findHermesProfiles(env: Environment, imported: readonly Place[] = []): FoundAgentView[] {
  const usual = env.HOME ? join(env.HOME, ".hermes") : null;
  const own = env.HERMES_HOME ? rootOf(env.HERMES_HOME.replace(/^~(?=\/|$)/, env.HOME ?? "~")) : usual;
  const [program] = findPrograms("hermes", env);
  const installed =
    own && (program || existsSync(own)) ? listProfiles(own).map((profile) => ({ profile, root: own })) : [];
  const among = (places: readonly Place[], name: string): boolean => places.some(({ profile }) => profile === name);
  const places = [
    ...installed,
    ...imported.filter(({ profile, root }) => !among(installed, profile) && isFolder(root)),
  ];

  const problem = installProblem(program);
  return places.map(({ profile, root }) => {
    const path = profile === "default" ? root : join(root, "profiles", profile);
    const { description, model, warnings } = readProfile(path);
    const lane = {
      // Imported cards are assigned to the profile's own name.
      name: profile === "default" && !among(imported, profile) ? "hermes" : profile,
      kind: "hermes" as const,
      description: description ?? `The Hermes profile ${profile}`,
      profile,
      // A worker does not inherit the server's variable.
      ...(root !== usual && { env: { HERMES_HOME: root } }),
    };
    return found({ lane, path, model, warnings, problem, install: problem && INSTALL });
  });
}

export function listProfiles(root: string): string[] {
  const named = listFolder(join(root, "profiles")).filter(
    (name) => name !== "default" && PROFILE_NAME.test(name) && isFolder(join(root, "profiles", name)),
  );
  return ["default", ...named];
}

/** Inside a profile, HERMES_HOME names that profile's own folder. */
function rootOf(home: string): string {
  const parent = dirname(resolve(home));
  return basename(parent) === "profiles" ? dirname(parent) : resolve(home);
}

function installProblem(program: string | undefined): string | null {
  if (!program) return "There is no hermes on the server's PATH.";
  const lib = join(dirname(realpathSync(program)), "..", "lib");
  const packages = listFolder(lib)
    .map((python) => join(lib, python, "site-packages"))
    .find((folder) => existsSync(join(folder, "hermes_cli")));
  // If Hermes is installed some other way, only a test of the lane can tell whether it has its extras.
  const missing = packages ? ["acp", "mcp"].filter((extra) => !existsSync(join(packages, extra))) : [];
  return missing.length > 0 ? `Hermes' Python environment lacks its extras: ${missing.join(", ")}.` : null;
}

function listFolder(path: string): string[] {
  try {
    return readdirSync(path).sort();
  } catch {
    return [];
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
