import { messageOf, Refusal } from "@/lib/model/errors";

const FAULTS: [RegExp, string][] = [
  [/SQLITE_FULL|ENOSPC|disk is full/, "The disk that holds Muster's data is full. Nothing was written."],
  [/SQLITE_CORRUPT|SQLITE_NOTADB|malformed/, "The database is damaged. Stop Muster and restore a backup."],
  [/SQLITE_IOERR|disk I\/O error/, "The disk that holds Muster's data reported an error. Nothing was written."],
  [/Unable to start a transaction in the given time/, "The database is too busy. Nothing was written; try again."],
];

/** Names a failure of the storage underneath, which is no fault of the request or of Muster. */
export function asStorageRefusal(error: unknown): Refusal | null {
  const fault = FAULTS.find(([pattern]) => pattern.test(messageOf(error)));
  return fault ? new Refusal("unavailable", fault[1]) : null;
}
