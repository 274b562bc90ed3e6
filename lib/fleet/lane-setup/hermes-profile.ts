import { join } from "node:path";
import { parse } from "yaml";
import { messageOf } from "@/lib/model/errors";
import { clip, firstLine } from "@/lib/model/format";
import { readIfPresent } from "@/lib/platform/system/files";

const DESCRIPTION_CHARACTERS = 1900;

interface Profile {
  description: string | null;
  model: string | null;
  timezone: string | null;
  warnings: string[];
}

/** A file that cannot be read becomes a warning, so that one bad profile hides no other. */
export function readProfile(folder: string): Profile {
  const warnings: string[] = [];
  const read = (name: string): Record<string, unknown> => {
    try {
      return readSettings(join(folder, name));
    } catch (error) {
      warnings.push(`${join(folder, name)} could not be read: ${firstLine(messageOf(error)).replace(/:$/, "")}`);
      return {};
    }
  };
  const config = read("config.yaml");
  const description = textOf(read("profile.yaml").description) ?? textOf(config.description);
  const model = isMapping(config.model) ? (textOf(config.model.default) ?? config.model.model) : config.model;
  return {
    description: description && clip(description, DESCRIPTION_CHARACTERS),
    model: textOf(model),
    timezone: textOf(config.timezone),
    warnings,
  };
}

function readSettings(file: string): Record<string, unknown> {
  const text = readIfPresent(file) ?? "";
  if (/[\0\uFFFD]/.test(text)) throw new Error("it is not saved as UTF-8, which Hermes needs");
  // As Python reads YAML: with merge keys, and the last of two equal keys winning.
  const options = { version: "1.1", uniqueKeys: false, logLevel: "error" } as const;
  const settings: unknown = parse(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"), options) ?? {};
  if (!isMapping(settings)) throw new Error("it is not a mapping of settings");
  return settings;
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function textOf(value: unknown): string | null {
  return typeof value === "string" || typeof value === "number"
    ? String(value).replace(/\s+/g, " ").trim() || null
    : null;
}
