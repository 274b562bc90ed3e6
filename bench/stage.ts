import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Install } from "@/e2e/support/install";
import { type App, openApp } from "@/lib/api/operations";
import { copyBoard } from "./cache";
import { type Driver, Hermes } from "./hermes/hermes";
import { untilQuiet } from "./usage";

/** Gives one row its copies of the boards, and removes them, with their processes, when the row ends. */
export class Stage {
  private readonly cleanUps: (() => unknown)[] = [];

  /** A data folder with a board of that size. No server is started. */
  async muster(size: number): Promise<Install> {
    const muster = new Install();
    this.atEnd(() => muster.dispose());
    await copyBoard("Muster", size, muster.home);
    return muster;
  }

  /** The same under `muster up`, once it has finished the work of starting. */
  async served(size: number): Promise<Install> {
    const muster = await (await this.muster(size)).start();
    await untilQuiet(muster);
    return muster;
  }

  /** Opens the data folder in this process. */
  open({ env }: Install): App {
    const app = openApp({ name: "bench", env });
    this.atEnd(() => app.database.close());
    return app;
  }

  async hermes(size: number): Promise<Hermes> {
    const home = mkdtempSync(join(tmpdir(), "muster-bench-"));
    this.atEnd(() => rmSync(home, { recursive: true, force: true }));
    await copyBoard("Hermes", size, home);
    return new Hermes(home);
  }

  async driver(size: number): Promise<Driver> {
    const driver = (await this.hermes(size)).drive();
    this.atEnd(driver.stop);
    return driver;
  }

  atEnd(cleanUp: () => unknown): void {
    this.cleanUps.push(cleanUp);
  }

  async clear(): Promise<void> {
    while (this.cleanUps.length > 0) await this.cleanUps.pop()?.();
  }
}
