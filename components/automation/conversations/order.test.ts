import { expect, test } from "vitest";
import type { MessageView } from "@/lib/model/views/conversations";
import { withoutQuietRepeats } from "./order";

test("quiet heartbeats in a row become the last of them, and one that reported stays", () => {
  const tick = (quiet: boolean) => ["heartbeat", "agent"].map((kind) => ({ kind, quiet }));
  const messages = [true, true, true, false, true].flatMap(tick).map((one, id) => ({ ...one, id }) as MessageView);

  expect(withoutQuietRepeats(messages).map(({ id }) => id)).toEqual([4, 5, 6, 7, 8, 9]);
});
