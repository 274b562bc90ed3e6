import { isRefusal } from "@/lib/model/errors";
import { epoch } from "@/lib/model/time";
import { usageError } from "../options";
import type { Session } from "../session";

export const WAKE_TIME_HELP =
  'when to wake: "tomorrow at 9am" or an ISO time, in this machine\'s zone unless it names one, or seconds since the epoch';

/** The caller's zone is known only here, so words become an instant before they are sent. */
export async function wakeTimeFrom(text: string, { io }: Session): Promise<number> {
  if (/^\d{9,}$/.test(text)) return Number(text);
  const { parseMoment } = await import("@/lib/model/schedules");
  try {
    return epoch(parseMoment(text, Intl.DateTimeFormat().resolvedOptions().timeZone, io.clock.now()));
  } catch (error) {
    throw isRefusal(error) ? usageError(`--at: ${error.message}`) : error;
  }
}
