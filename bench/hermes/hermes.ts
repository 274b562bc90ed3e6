import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { CHECKOUT } from "@/e2e/support/install";

const BIN = join(process.env.BENCH_HERMES ?? "", "bin");

export interface Description {
  hermes: string;
  python: string;
  sqlite: string;
  synchronous: number;
  journal_mode: string;
  tickSeconds: number;
}

export interface Driver {
  /** Calls the function of that name in driver.py. */
  ask<Answer>(name: string, parameters?: object): Promise<Answer>;
  stop(): Promise<unknown>;
}

/** The installed Hermes Agent on a private home. It gets none of the caller's environment, and no other program. */
export class Hermes {
  readonly program = join(BIN, "hermes");
  readonly env: Record<string, string>;

  constructor(readonly home: string) {
    mkdirSync(home, { recursive: true });
    this.env = { PATH: BIN, HOME: home, HERMES_HOME: home, LANG: "C.UTF-8" };
  }

  /** Has Hermes make its database, if there is none. */
  async init(): Promise<Description> {
    const driver = this.drive();
    return driver.ask<Description>("describe").finally(driver.stop);
  }

  drive(): Driver {
    const child = spawn(join(BIN, "python"), [join(CHECKOUT, "bench/hermes/driver.py")], {
      cwd: this.home,
      env: this.env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    const closed = once(child, "close");
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    child.stdin.on("error", () => {});
    return {
      async ask(name, parameters = {}) {
        child.stdin.write(`${JSON.stringify([name, parameters])}\n`);
        const { value, done } = await lines.next();
        if (done) throw new Error(`Hermes' driver ended while answering "${name}". Its error is above.`);
        return JSON.parse(value);
      },
      stop() {
        child.stdin.end();
        return closed;
      },
    };
  }
}
