// The server does not know its reader's zone. It writes a time in a message as UTC, and a page rewrites that.

/** The first alternative passes over what a message quotes, which is someone's own text. */
const UTC_TIME = /"[^"]*"|\b(?:(\d{4}-\d\d-\d\d) )?(\d\d:\d\d)(:\d\d)? UTC\b/g;

export function formatUtc(time: Date): string {
  return `${time.toISOString().slice(0, 19).replace("T", " ").replace(/:00$/, "")} UTC`;
}

/** Gives each UTC time in one of Muster's messages as the reader's clocks show it. A time with no day is the next one. */
export function withLocalTimes(message: string, now: Date, timeZone?: string, locale?: string): string {
  return message.replace(UTC_TIME, (written, day: string | undefined, clock: string | undefined, seconds = "") => {
    if (!clock) return written;
    const time = new Date(`${day ?? now.toISOString().slice(0, 10)}T${clock}${seconds}Z`);
    if (Number.isNaN(time.getTime())) return written;
    if (!day && time <= now) time.setUTCDate(time.getUTCDate() + 1);
    return time.toLocaleString(locale, {
      timeZone,
      dateStyle: day ? "medium" : undefined,
      timeStyle: seconds ? "medium" : "short",
    });
  });
}
