import { type ErrorCode, type ErrorDetails, Refusal } from "@/lib/model/errors";
import type { WriteContext } from "./context";

/** A refusal that is itself worth an event. `note` runs in a transaction of its own, after the write has rolled back. */
export class NotedRefusal extends Refusal {
  constructor(
    code: ErrorCode,
    message: string,
    details: ErrorDetails,
    readonly note: (ctx: WriteContext) => Promise<void>,
  ) {
    super(code, message, details);
  }
}
