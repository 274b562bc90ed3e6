import { expect } from "vitest";
import { type ErrorCode, isRefusal } from "@/lib/model/errors";

/** Expects a refusal with this code, and a message that holds or matches `says`. */
export async function refused(attempt: Promise<unknown>, code: ErrorCode, says: string | RegExp = "") {
  const error = await attempt.then(
    (value) => new Error(`Expected a refusal, and got ${JSON.stringify(value)?.slice(0, 200)}`),
    (thrown: unknown) => thrown,
  );
  if (!isRefusal(error)) throw error;
  expect(error.code, error.message).toBe(code);
  expect(error.message).toMatch(says);
  return error;
}

/** "ok", or the code of the refusal. Any other error is thrown. */
export function answerTo(attempt: Promise<unknown>) {
  return attempt.then(
    () => "ok",
    (error: unknown) => {
      if (!isRefusal(error)) throw error;
      return error.code;
    },
  );
}
