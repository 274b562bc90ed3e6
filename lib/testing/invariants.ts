import { needOf } from "@/lib/cards/attention";
import { findBreaches } from "@/lib/platform/db";
import type { Home } from "@/lib/platform/system/home";

/** Describes whatever is wrong with an install's data. Empty when all is well. */
export function brokenInvariants(home: Home): string[] {
  return findBreaches(home.database, needOf).map(({ rule, culprit }) => `${rule}: ${culprit}`);
}
