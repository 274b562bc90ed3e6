import { type App, inReadTransaction } from "@/lib/core";
import { dispatcherState } from "@/lib/fleet";
import { SYSTEM } from "@/lib/model/access";

export interface Health {
  ok: boolean;
  database: boolean;
  dispatcher: boolean;
}

/** Answered without a credential, so it says no more than whether each part is alive. */
export async function checkHealth(app: App): Promise<Health> {
  try {
    const { alive } = await inReadTransaction({ app, actor: SYSTEM }, dispatcherState);
    return { ok: alive, database: true, dispatcher: alive };
  } catch (error) {
    app.log.error({ err: error }, "the health check could not read the database");
    return { ok: false, database: false, dispatcher: false };
  }
}
