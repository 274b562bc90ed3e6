// Where people and machines keep credentials, for the level `strict`.
import { delimiter, dirname, isAbsolute } from "node:path";
import { entriesOf, holds, type Placed, pathIn, place } from "./rules";

/** In a home, every name that starts with a dot is hidden except these, since each new tool invents a place for its key. */
const TOOLCHAINS = [
  ...[".gitconfig", ".gitignore", ".gitignore_global", ".config/git", ".local/bin", ".local/lib", ".local/pipx"],
  ...["uv", "pipx", "pnpm", "mise", "fnm", "claude"].map((name) => `.local/share/${name}`),
  ...[".nvm", ".fnm", ".volta", ".bun", ".deno", ".npm-global", ".pyenv", ".rbenv", ".rvm", ".asdf", ".sdkman"],
  ...[".rustup", ".cargo/bin", ".cargo/registry", ".cargo/git", ".m2/repository", ".cache/ms-playwright"],
];
const ALSO_IN_A_HOME = ["Library", "snap", ".config/git/credentials", ".local/share/uv/credentials"];
const SERVICES = ["user", "secrets", "credentials", "docker.sock", "containerd", "podman", "dbus", "systemd/private"];
/** No other user can read these anyway. */
const OF_ROOT = ["shadow", "shadow-", "gshadow", "gshadow-", "ssl/private", "letsencrypt", "kubernetes", "rancher"];

export function hideMachineCredentials(asRoot: boolean): Placed[] {
  const named = (folder: string, pattern: RegExp): string[] =>
    entriesOf(folder).flatMap(({ name }) => (pattern.test(name) ? pathIn(folder, name) : []));
  return [
    ...SERVICES.map((name) => `/run/${name}`),
    ...named("/tmp", /^(ssh-|tmux-|krb5cc)/),
    ...(asRoot ? [...OF_ROOT.map((name) => `/etc/${name}`), ...named("/etc/ssh", /_key$/)] : []),
  ].flatMap((path) => place(path, "hidden"));
}

/** `home` is a real path. `path` is the worker's PATH, whose folders stay readable wherever they are. */
export function hideCredentialsIn(home: string, given: string, path: string): Placed[] {
  const entries = entriesOf(home);
  const present = (names: string[]): string[] =>
    names.filter((name) => entries.some((entry) => holds(entry.name, name))).map((name) => pathIn(home, name));
  const onPath = [...path.split(delimiter).filter(isAbsolute), dirname(process.execPath)];
  const inHome = (folder: string): boolean => [home, given].some((one) => one !== folder && holds(one, folder));
  return [
    ...(home === "/" ? [] : place(home, "hidden")),
    ...entries.flatMap((entry): Placed[] => {
      if (TOOLCHAINS.includes(entry.name)) return [];
      const [at, access] = [pathIn(home, entry.name), entry.name.startsWith(".") ? "hidden" : "read"] as const;
      // A key may be a link to another place, such as a repository of dotfiles.
      return entry.isSymbolicLink() ? place(at, access) : [{ path: at, access, isFolder: entry.isDirectory() }];
    }),
    ...present(ALSO_IN_A_HOME).flatMap((one) => place(one, "hidden")),
    ...[...present(TOOLCHAINS), ...onPath.filter(inHome)].flatMap((one) => place(one, "read")),
  ];
}
