import { OPERATIONS as automation } from "@/lib/automation/operations";
import { OPERATIONS as cards } from "@/lib/cards/operations";
import { OPERATIONS as fleet } from "@/lib/fleet/operations";
import { OPERATIONS as learning } from "@/lib/learning/operations";
import { OPERATIONS as people } from "@/lib/people/operations";
import type { Operation } from "@/lib/platform/context";
import { OPERATIONS as platform } from "@/lib/platform/operations";
import { OPERATIONS as review } from "@/lib/review/operations";
import { OPERATIONS as runs } from "@/lib/runs/operations";
import { OPERATIONS as upkeep } from "@/lib/upkeep/operations";
import { OPERATIONS as views } from "@/lib/views/operations";

/**
 * Everything that a surface may call. The names are public: they are the OpenAPI operation ids.
 * Each area's `operations.ts` pairs a name with the file that describes the operation.
 */
export const OPERATIONS = {
  ...cards,
  ...runs,
  ...review,
  ...automation,
  ...fleet,
  ...learning,
  ...people,
  ...views,
  ...upkeep,
  ...platform,
} as const satisfies Record<string, Operation>;

export function isOperationName(name: unknown): name is keyof typeof OPERATIONS {
  return typeof name === "string" && Object.hasOwn(OPERATIONS, name);
}
