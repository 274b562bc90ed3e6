import type { SkillOutcomes } from "./views/patches";

export function judgedCount({ passed, failed_check, changes_requested, rejected }: SkillOutcomes): number {
  return passed + failed_check + changes_requested + rejected;
}

export function shortHash(hash: string): string {
  return hash.slice(0, 12);
}
