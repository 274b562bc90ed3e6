import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { noteShortage } from "@/lib/platform/system/shortage";

const FAULTS: [RegExp, string][] = [
  [
    /SQLITE_FULL|ENOSPC|EDQUOT|disk is full/,
    "The disk that holds Muster's data is full. Nothing was written. Free some space on the server, and try again.",
  ],
  [
    /SQLITE_CORRUPT|SQLITE_NOTADB|disk image is malformed|malformed database schema/,
    "The database is damaged. Stop Muster and restore a backup.",
  ],
  [
    /SQLITE_IOERR|disk I\/O error|^(EFBIG|EIO):/,
    "The disk that holds Muster's data reported an error, and may be full. Nothing was written.",
  ],
  [
    /SQLITE_READONLY|attempt to write a readonly database|^EROFS:/,
    "Muster's data folder is read-only, or belongs to another user. Nothing was written. Make it writable on the server.",
  ],
  [/^E[MN]FILE:/, "The server has run out of file descriptors. Nothing was written; try again."],
  [/Unable to start a transaction in the given time/, "The database is too busy. Nothing was written; try again."],
];

/** Names a failure of the storage underneath, which is no fault of the request or of Muster. */
export function asStorageRefusal(error: unknown): Refusal | null {
  // A refusal may quote a user's text, which must not be mistaken for a fault of the disk.
  if (isRefusal(error)) return null;
  // A worker whose call is refused for this may well fail.
  noteShortage(error);
  const fault = FAULTS.find(([pattern]) => pattern.test(messageOf(error)));
  return fault ? Object.assign(new Refusal("unavailable", fault[1]), { cause: error }) : null;
}
