import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createOnce, readIfPresent } from "./files";
import { drawToken } from "./random";

/** The layout of the data folder. */
export class Home {
  readonly root: string;

  /** The folder of what workers must reach. It is the data folder itself unless they run as another user. */
  private readonly workRoot: string;

  constructor(root: string, workRoot: string = root) {
    this.root = resolve(root);
    this.workRoot = resolve(workRoot);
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
    return new Home(this.root, join(this.workRoot, "runner"));
  }

  create(): void {
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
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
