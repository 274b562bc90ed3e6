import type { z } from "zod";
import { messageOf } from "@/lib/model/errors";
import type { BlueprintProblem } from "@/lib/model/views/blueprints";
import type { Blueprint } from "./blueprint";

/** Collects blueprints from files, so that one that cannot be read hides no other. */
export class Found {
  readonly blueprints: Blueprint[] = [];
  readonly problems: BlueprintProblem[] = [];

  /** Whatever `read` throws is a problem of that file. */
  attempt(file: string, read: () => void): void {
    try {
      read();
    } catch (error) {
      this.problems.push({ file, cause: messageOf(error) });
    }
  }

  add(blueprint: Blueprint): void {
    if (this.blueprints.some(({ key }) => key === blueprint.key)) throw new Error(`${blueprint.key} is defined twice.`);
    this.blueprints.push(blueprint);
  }
}

/** Throws each fault with its place, which starts with `root`. */
export function parseAt<Schema extends z.ZodType>(root: string, schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: ({ input }) => (input === undefined ? "is required" : undefined) });
  if (parsed.success) return parsed.data;
  throw new Error(
    parsed.error.issues.map(({ path, message }) => `${[root, ...path].join(".")}: ${message}.`).join(" "),
  );
}
