import { statSync } from "node:fs";
import { Refusal } from "@/lib/model/errors";

/** A file that SQLite has open. SQLite would go on writing to a deleted file, and all those writes would be lost. */
export class PinnedFile {
  private inode: bigint | undefined;

  constructor(private readonly path: string) {}

  /** Refuses unless the path still leads to the file that it led to at the first call. */
  check(): void {
    // The file is never opened here, since closing any descriptor of a file drops this process's locks on it.
    const inode = statSync(this.path, { bigint: true, throwIfNoEntry: false })?.ino;
    this.inode ??= inode;
    if (inode !== undefined && inode === this.inode) return;
    throw new Refusal(
      "unavailable",
      "A file of the database was removed or replaced while Muster ran. Nothing was written. " +
        "Stop Muster, and run `muster doctor` on the server.",
    );
  }

  release(): void {
    this.inode = undefined;
  }
}
