import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createOnce, readIfPresent } from "./files";
import { drawToken } from "./random";

/** The layout of the data folder. */
export class Home {
  readonly root: string;

  constructor(root: string) {
    this.root = resolve(root);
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

  get bell(): string {
    return this.path("signals", "bell");
  }

  get backups(): string {
    return this.path("backups");
  }

  get workspaces(): string {
    return this.path("workspaces");
  }

  get logs(): string {
    return this.path("logs");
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
