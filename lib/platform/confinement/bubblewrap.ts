import { dirname } from "node:path";
import { accessAt, ancestorsOf, capabilitiesOfRoot, type Plan } from "./rules";

/**
 * Bubblewrap's arguments for a plan. There is no PID namespace, so that a pid means the same to a worker, its later
 * turns, its gates and the runner.
 */
export function bubblewrapArguments({ rules, links }: Plan, asRoot: boolean): string[] {
  const isOpen = accessAt(rules, "/") === "write";
  const inner = rules.filter(({ path }) => path !== "/");
  const capabilities = capabilitiesOfRoot(rules).map((name) => `CAP_${name.toUpperCase()}`);
  const mounts = [...inner, ...pinsOf(rules)].sort((a, b) => a.path.length - b.path.length);
  // What covers /tmp stays writable, and so is a private /tmp.
  const covers = inner.filter(({ path, access, isFolder }) => access === "hidden" && isFolder && path !== "/tmp");
  return [
    ...(isOpen ? ["--dev-bind", "/", "/"] : ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]),
    ...mounts.flatMap(mountOf),
    ...links.flatMap(({ path, target }) => ["--symlink", target, path]),
    ...covers.flatMap(({ path }) => ["--remount-ro", path]),
    ...(asRoot ? ["--cap-drop", "ALL", ...capabilities.flatMap((name) => ["--cap-add", name])] : []),
  ];
}

interface Pin {
  path: string;
  /** The folders between it and what is protected, deepest first. */
  below: string[];
}

function mountOf(mount: Plan["rules"][number] | Pin): string[] {
  const { path } = mount;
  if ("below" in mount) return [...mount.below, path].flatMap((folder) => ["--dev-bind", folder, folder]);
  if (mount.access === "hidden") return mount.isFolder ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  return [mount.access === "read" ? "--ro-bind" : "--dev-bind", path, path];
}

/**
 * A mount point cannot be renamed, so each writable folder above a protected one becomes one. Otherwise a worker could
 * move it aside, and put its own in that place. The topmost mount covers the others, so files still move among them.
 */
function pinsOf(rules: Plan["rules"]): Pin[] {
  const isRuled = (folder: string): boolean => rules.some(({ path }) => path === folder);
  const pins = new Map<string, Set<string>>();
  for (const { path } of rules) {
    if (path === "/" || accessAt(rules, dirname(path)) !== "write") continue;
    const above = ancestorsOf(path);
    const [top, ...below] = above.slice(above.findLastIndex(isRuled) + 1);
    if (top) pins.set(top, new Set([...(pins.get(top) ?? []), ...below]));
  }
  return [...pins].map(([path, below]) => ({ path, below: [...below].sort((a, b) => b.length - a.length) }));
}
