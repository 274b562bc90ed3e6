import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { createOnce, readIfPresent } from "./files";
import { isWithin } from "./paths";
import { drawToken, sha256 } from "./random";

/** The layout of the data folder. */
export class Home {
  readonly root: string;

  /** The folder of what workers must reach. It is the data folder itself unless they run as another user. */
  private readonly workRoot: string;

  private readonly stateFolder: string;

  /** The folder of checkouts. It is never in the data folder, since tools look for files in the folders above their own. */
  private readonly outside: string;

  constructor(root: string, workRoot: string = root, stateFolder: string = join(homedir(), ".local", "state")) {
    this.root = resolve(root);
    this.workRoot = resolve(workRoot);
    this.stateFolder = stateFolder;
    const own = join(stateFolder, "muster", sha256(this.workRoot).slice(0, 8));
    this.outside = isWithin(this.root, this.workRoot) ? own : this.workRoot;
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
    return join(this.workRoot, "workspaces");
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
    return join(this.workRoot, "runs");
  }

  get bin(): string {
    return join(this.workRoot, "bin");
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
    return new Home(this.root, join(this.workRoot, "runner"), this.stateFolder);
  }

  create(): void {
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
  }

  /** A work root that was chosen may have to let other users in. */
  createOutside(): void {
    mkdirSync(this.outside, { recursive: true, mode: this.outside === this.workRoot ? 0o755 : 0o700 });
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
