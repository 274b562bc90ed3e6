import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { Redactor } from "@/lib/model/redact";
import { secretsIn } from "@/lib/model/secrets";
import { sendUnlessSecret } from "./secret-scan";

const redactor = new Redactor(secretsIn({ API_KEY: "clé-12345678", DB_PASS: "swordfish" }));
const NOISE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

function* inPieces(bytes: Buffer, size: number) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

test.each([1, 2, 7, 64, 1000])(
  "a file that comes in pieces of %i passes whole, or stops before its secret",
  async (size) => {
    const file = (text: string) => Buffer.concat([NOISE, Buffer.from(text), NOISE]);
    const clean = file(" a.swordfish swordfish.sql ");
    expect(await sendUnlessSecret(redactor, inPieces(clean, size), buffer)).toEqual(clean);

    for (const [bytes, name] of [
      [file("clé-12345678"), "the value of API_KEY"],
      [Buffer.concat([NOISE, Buffer.from("swordfish")]), "the value of DB_PASS"],
      [file(`mst_${"A".repeat(43)}`), "a Muster token"],
    ] as const) {
      let sent = 0;
      const sending = sendUnlessSecret(redactor, inPieces(bytes, size), async (pieces) => {
        for await (const piece of pieces) sent += piece.length;
      });
      await expect(sending).rejects.toThrow(`The file holds ${name}.`);
      expect(sent).toBeLessThanOrEqual(NOISE.length);
    }
  },
);
