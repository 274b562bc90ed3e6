import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import { decodeText } from "@/lib/model/decode";
import { messageOf } from "@/lib/model/errors";
import { clip, firstLine } from "@/lib/model/format";
import { bytesIfPresent } from "@/lib/platform/system/files";
import { parseYaml } from "@/lib/platform/system/yaml";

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
      warnings.push(`${join(folder, name)} could not be read: ${firstLine(messageOf(error))}`);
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
  const bytes = bytesIfPresent(file) ?? Buffer.alloc(0);
  if (!isUtf8(bytes)) throw new Error("it is not saved as UTF-8, which Hermes needs");
  // As Python reads YAML: with merge keys, and the last of two equal keys winning.
  const settings = parseYaml(decodeText(bytes, "it"), { version: "1.1", uniqueKeys: false }) ?? {};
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
