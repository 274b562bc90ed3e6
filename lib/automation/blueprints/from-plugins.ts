import { existsSync, readdirSync, readFileSync } from "node:fs";
import { decodeText } from "@/lib/model/decode";
import type { Home } from "@/lib/platform/system/home";
import { parseYaml } from "@/lib/platform/system/yaml";
import { declaredBlueprint } from "./declared";
import { Found } from "./found";
import { SKILL_PREFIX } from "./from-skills";

const PLUGIN_FILE = /^([^.]+)\.(mjs|blueprints\.ya?ml)$/;

export interface InstalledPlugin {
  name: string;
  lane: boolean;
  found: Found;
}

/** Reads only the YAML beside each plugin, so that listing runs none of its code. */
export function installedPlugins(home: Home): InstalledPlugin[] {
  const files = existsSync(home.path("plugins")) ? readdirSync(home.path("plugins")).sort() : [];
  const plugins = new Map<string, InstalledPlugin>();
  for (const file of files) {
    const [, name, kind] = PLUGIN_FILE.exec(file) ?? [];
    if (name === undefined) continue;
    const plugin = plugins.get(name) ?? { name, lane: false, found: new Found() };
    plugins.set(name, plugin);
    if (kind === "mjs") plugin.lane = true;
    else readBlueprints(home, `plugins/${file}`, plugin);
  }
  return [...plugins.values()];
}

function readBlueprints(home: Home, file: string, { name, found }: InstalledPlugin): void {
  found.attempt(file, () => {
    if (!/^[a-z0-9][a-z0-9_-]{0,63}$/.test(name) || name === SKILL_PREFIX) {
      throw new Error(`A plugin's name must be lower-case letters, digits, - or _, and not "${SKILL_PREFIX}".`);
    }
    const entries = parseYaml(decodeText(readFileSync(home.path(file)), "The file")) ?? {};
    if (typeof entries !== "object" || Array.isArray(entries)) throw new Error("It must map each key to a blueprint.");
    for (const [key, entry] of Object.entries(entries)) {
      found.attempt(file, () => found.add(declaredBlueprint(name, key, entry)));
    }
  });
}
