// Where people and machines keep credentials, for the level `strict`.

import { readdirSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { isWithin } from "@/lib/platform/system/paths";
import { isShortage } from "@/lib/platform/system/shortage";
import type { Rule } from "./rules";

/** In a home, every name that starts with a dot is hidden except these, since each new tool invents a place for its key. */
const TOOLCHAINS = [
  ...[".gitconfig", ".gitignore", ".gitignore_global", ".config/git", ".local/bin", ".local/lib", ".local/pipx"],
  ...["uv", "pipx", "pnpm", "mise", "fnm", "claude"].map((name) => `.local/share/${name}`),
  ...[".nvm", ".fnm", ".volta", ".bun", ".deno", ".npm-global", ".pyenv", ".rbenv", ".rvm", ".asdf", ".sdkman"],
  ...[".rustup", ".cargo/bin", ".cargo/registry", ".cargo/git", ".m2/repository", ".cache/ms-playwright"],
];
const ALSO_IN_A_HOME = ["Library", "snap", ".config/git/credentials", ".local/share/uv/credentials"];
const OF_THE_MACHINE = [
  ...[
    "shadow",
    "shadow-",
    "gshadow",
    "gshadow-",
    "ssl/private",
    "letsencrypt",
    "kubernetes",
    "rancher",
    "credstore",
  ].map((name) => `/etc/${name}`),
  ...["user", "secrets", "credentials", "docker.sock", "containerd", "podman", "dbus", "systemd/private"].map(
    (name) => `/run/${name}`,
  ),
];

/** `path` is the worker's PATH, whose folders stay readable wherever they are. */
export function hideCredentials(homes: string[], path: string): Rule[] {
  const onPath = [...path.split(delimiter).filter(isAbsolute), dirname(process.execPath)];
  const hidden = [
    ...OF_THE_MACHINE,
    ...inside("/etc/ssh").filter((file) => /_key$/.test(file)),
    ...inside("/tmp").filter((file) => /^\/tmp\/(ssh-|tmux-|krb5cc)/.test(file)),
  ];
  const readable: string[] = [];
  for (const home of homes) {
    const isShown = (entry: string): boolean =>
      !/\/\.[^/]*$/.test(entry) || TOOLCHAINS.includes(entry.slice(home.length + 1));
    const entries = inside(home);
    // Each is named as well as the home, because it may be a link to another place.
    hidden.push(...entries.filter((entry) => !isShown(entry)), ...ALSO_IN_A_HOME.map((name) => join(home, name)));
    if (home !== "/") hidden.push(home);
    readable.push(...entries.filter(isShown), ...TOOLCHAINS.map((name) => join(home, name)));
    readable.push(...onPath.filter((folder) => folder !== home && isWithin(home, folder)));
  }
  return [
    ...hidden.map((one): Rule => ({ path: one, access: "hidden" })),
    ...readable.map((one): Rule => ({ path: one, access: "read" })),
  ];
}

export function inside(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch (error) {
    if (isShortage(error)) throw error;
    return [];
  }
}
