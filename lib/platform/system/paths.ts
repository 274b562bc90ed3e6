import { isAbsolute, relative, sep } from "node:path";

/** Whether `path` is `root` or lies under it, going by the names alone. */
export function isWithin(root: string, path: string): boolean {
  const step = relative(root, path);
  return step !== ".." && !step.startsWith(`..${sep}`) && !isAbsolute(step);
}
