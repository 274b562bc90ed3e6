import { needOf } from "@/lib/attention";
import { findBreaches } from "@/lib/db";
import type { Home } from "@/lib/system/home";

/** Describes whatever is wrong with an install's data. Empty when all is well. */
export function brokenInvariants(home: Home): string[] {
  return findBreaches(home.database, needOf).map(({ rule, culprit }) => `${rule}: ${culprit}`);
}
