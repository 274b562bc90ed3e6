import { createHash } from "node:crypto";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readIfPresent } from "@/lib/platform/system/files";
import type { Plugin } from "./api";

const API_VERSION = 1;

/** If the module is unusable, it throws an error whose message reads on from the plugin's name. */
export async function loadPlugin(folder: string, name: string): Promise<Plugin> {
  const file = join(folder, `${name}.mjs`);
  const source = readIfPresent(file);
  if (source === null) throw new Error(`there is no file ${file}`);
  // Node caches a module by its URL, so an edited plugin needs a new URL.
  const version = createHash("sha256").update(source).digest("hex");
  const { apiVersion, spawn }: Partial<Plugin> = await import(`${pathToFileURL(file).href}?version=${version}`);
  if (apiVersion === undefined) throw new Error(`it must have \`export const apiVersion = ${API_VERSION}\``);
  if (apiVersion !== API_VERSION) {
    throw new Error(`its apiVersion is ${JSON.stringify(apiVersion)}, and this Muster has version ${API_VERSION}`);
  }
  if (typeof spawn !== "function") throw new Error("it must export a function named spawn");
  return { apiVersion, spawn };
}
