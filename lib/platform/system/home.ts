import { accessSync, constants, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Refusal } from "@/lib/model/errors";
import { createOnce, errorCode, readIfPresent } from "./files";
import { isWithin } from "./paths";
import { drawToken, sha256 } from "./random";

/** What a work folder holds. A worker gets only its own part of these. */
const PRIVATE = ["workspaces", "checkouts", "checks", "repositories", "runs", "homes"];

const NO_PERMISSION =
  "this user has no permission to. Run it as the folder's owner, make the folder and its files writable";
const UNWRITABLE: Record<string, string> = {
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EROFS: "it is on a read-only file system. Mount that for writing",
};

/** The layout of the data folder, and of the work folder, which is outside it because workers must reach it. */
export class Home {
  readonly root: string;

  /** `MUSTER_WORK_ROOT`, or else the data folder. */
  private readonly workRoot: string;

  private readonly outside: string;

  constructor(
    root: string,
    private readonly chosenRoot: string = root,
    private readonly stateFolder: string = join(homedir(), ".local", "state"),
    private readonly part: "" | "runner" = "",
  ) {
    this.root = resolve(root);
    this.workRoot = resolve(chosenRoot, part);
    const own = join(stateFolder, "muster", sha256(this.workRoot).slice(0, 8));
    this.outside = this.hasChosenWorkFolder ? this.workRoot : own;
  }

  /** Only such a folder is open to other users. */
  get hasChosenWorkFolder(): boolean {
    return !isWithin(this.root, this.workRoot);
  }

  /** The folders that hold the work of cards: this Muster's, its runner's, and that of others under this user. */
  get workFolders(): string[] {
    const roots = this.hasChosenWorkFolder ? [resolve(this.chosenRoot), resolve(this.chosenRoot, "runner")] : [];
    return [join(this.stateFolder, "muster"), ...roots.flatMap((one) => PRIVATE.map((name) => join(one, name)))];
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  get database(): string {
    return this.path("muster.db");
  }

  /** Written once the database exists, so it also shows that the folder had one. */
  get ownerKeyFile(): string {
    return this.path("owner.key");
  }

  get notifier(): string {
    return this.path("signals", "commit");
  }

  get backups(): string {
    return this.path("backups");
  }

  /** The folder that keeps whatever a restore or a repair has replaced. */
  get replaced(): string {
    return this.path("replaced");
  }

  get locks(): string {
    return this.path("locks");
  }

  get workspaces(): string {
    return join(this.outside, "workspaces");
  }

  /** Where release 0.1 kept scratch workspaces in the data folder. A work folder may have been chosen only since. */
  get formerWorkspaces(): string {
    return join(this.hasChosenWorkFolder ? this.path(this.part) : this.workRoot, "workspaces");
  }

  get standIns(): string {
    return join(this.outside, "homes");
  }

  get checkouts(): string {
    return join(this.outside, "checkouts");
  }

  /** Clean checkouts, for as long as gates run in them. */
  get checks(): string {
    return join(this.outside, "checks");
  }

  /** Muster's own copy of each repository. */
  get stores(): string {
    return join(this.outside, "repositories");
  }

  get runs(): string {
    return join(this.outside, "runs");
  }

  get bin(): string {
    return join(this.outside, "bin");
  }

  get logs(): string {
    return this.path("logs");
  }

  /** This file exists only on a host that runs cards for another server. */
  get runnerSettings(): string {
    return this.path("runner.json");
  }

  get runnerLease(): string {
    return this.path("runner", "lease.json");
  }

  /** The data folder of a remote runner, which keeps its runs apart from those of a server in the same folder. */
  forRunner(): Home {
    return new Home(this.root, this.chosenRoot, this.stateFolder, "runner");
  }

  /** Makes the folder, or refuses one that this process could not work in. SQLite writes beside a database even to read it. */
  create(): void {
    requireWritable(this.root, () => mkdirSync(this.root, { recursive: true, mode: 0o700 }));
    for (const path of [this.root, this.database, `${this.database}-wal`, `${this.database}-shm`]) {
      requireWritable(path, () => accessSync(path, constants.W_OK));
    }
  }

  /** All are made at once, since a sandbox can hide only a folder that exists. */
  createWorkFolders(): void {
    mkdirSync(this.outside, { recursive: true, mode: this.hasChosenWorkFolder ? 0o755 : 0o700 });
    // A worker that runs as another user can reach the store of its own card, but cannot list the others.
    for (const name of PRIVATE)
      mkdirSync(join(this.outside, name), { recursive: true, mode: name === "repositories" ? 0o711 : 0o755 });
  }

  readOwnerKey(): string | null {
    return readIfPresent(this.ownerKeyFile)?.trim() ?? null;
  }

  ensureOwnerKey(): string {
    if (this.readOwnerKey() === null) {
      createOnce(this.ownerKeyFile, (draft) => writeFileSync(draft, `${drawToken()}\n`, { mode: 0o600 }));
    }
    const key = this.readOwnerKey();
    if (!key) throw new Error(`${this.ownerKeyFile} is empty. Delete it, and Muster makes a new key.`);
    return key;
  }
}

function requireWritable(path: string, attempt: () => void): void {
  try {
    attempt();
  } catch (error) {
    const code = errorCode(error);
    if (code === "ENOENT") return;
    const cause = UNWRITABLE[code ?? ""];
    if (!cause) throw error;
    throw new Refusal("unavailable", `Muster cannot write to ${path}: ${cause}, or set MUSTER_HOME to another folder.`);
  }
}
