import { constants } from "node:fs";
import { mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { type Sender, SendFailure } from "@/lib/platform/outbox";

/** Without O_NONBLOCK, a pipe with no reader would never open. */
const APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK;

export const fileSender: Sender = {
  async send({ target, notice }, whole) {
    const path = target?.location ?? "";
    await mkdir(dirname(path), { recursive: true });
    const file = await open(path, APPEND, 0o600);
    try {
      if (!(await file.stat()).isFile()) throw new SendFailure(`${path} is not a plain file.`, { permanent: true });
      await file.appendFile(`[${notice.createdAt.toISOString()}] ${whole}\n\n`);
      await file.sync();
    } finally {
      await file.close();
    }
    return undefined;
  },
};
