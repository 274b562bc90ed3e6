import { closeSync, constants, type FSWatcher, mkdirSync, openSync, watch, writeSync } from "node:fs";
import { dirname } from "node:path";

/**
 * Tells every process that something was committed, by touching a file. Watching the WAL will not do: it
 * changes before a commit is visible. A notification can be lost, so listeners also look again on a slow timer.
 */
export class Notifier {
  private readonly listeners = new Set<() => void>();
  private watcher: FSWatcher | undefined;

  constructor(private readonly file: string) {
    mkdirSync(dirname(file), { recursive: true });
  }

  notify(): void {
    this.tellListeners();
    try {
      // Overwritten in place, since truncating a file makes some file systems flush it.
      const descriptor = openSync(this.file, constants.O_WRONLY | constants.O_CREAT);
      try {
        writeSync(descriptor, ".");
      } finally {
        closeSync(descriptor);
      }
    } catch {
      // The commit stands, and other processes find it on their timer.
    }
  }

  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    try {
      this.watcher ??= watch(dirname(this.file), { persistent: false }, this.tellListeners).on("error", () =>
        this.close(),
      );
    } catch {
      // The system has run out of file watches. Listeners still find commits on their timers.
    }
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size === 0) this.close();
    };
  }

  close(): void {
    this.watcher?.close();
    this.watcher = undefined;
  }

  private readonly tellListeners = (): void => {
    for (const listener of this.listeners) listener();
  };
}
