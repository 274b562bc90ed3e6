import { type App, inReadTransaction } from "@/lib/core";
import { dispatcherState, loadClocks } from "@/lib/fleet";
import { SYSTEM } from "@/lib/model/access";
import type { ClockName, ClockState } from "@/lib/model/clocks";

export interface Health {
  ok: boolean;
  database: boolean;
  dispatcher: boolean;
  clocks: Partial<Record<ClockName, ClockState>>;
}

/** Answered without a credential, so it says no more than whether each part is alive. */
export async function checkHealth(app: App): Promise<Health> {
  try {
    return await inReadTransaction({ app, actor: SYSTEM }, async (ctx) => {
      const { alive } = await dispatcherState(ctx);
      const clocks = Object.fromEntries((await loadClocks(ctx, alive)).map(({ name, state }) => [name, state]));
      return { ok: alive, database: true, dispatcher: alive, clocks };
    });
  } catch (error) {
    app.log.error({ err: error }, "the health check could not read the database");
    return { ok: false, database: false, dispatcher: false, clocks: {} };
  }
}
