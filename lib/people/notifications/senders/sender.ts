import { retryAfter } from "@/lib/model/backoff";
import { firstLine } from "@/lib/model/format";
import type { Answer } from "@/lib/platform/net";
import { SendFailure, type Sending } from "@/lib/platform/outbox";

export function failureOf(who: string, answer: Answer, now: Date, permanent: boolean): SendFailure {
  const said = answer.text.trimStart().startsWith("<") ? "" : firstLine(answer.text, 120);
  const retryAfterSeconds = retryAfter(answer.headers["retry-after"], now);
  return new SendFailure(`${who} answered ${answer.status}${said && `: ${said}`}`, { permanent, retryAfterSeconds });
}

/** A variable that is missing is worth waiting for: a restart may bring it. */
export function secretOf({ app, target }: Pick<Sending, "app" | "target">): string {
  const value = target?.variable ? app.env[target.variable] : target?.secret;
  if (!value) throw new SendFailure(`${target?.variable} is not set in the server's environment.`);
  return value;
}
