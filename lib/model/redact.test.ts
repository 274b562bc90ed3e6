import fc from "fast-check";
import { expect, test } from "vitest";
import { fuzzing } from "@/lib/testing/fuzz";
import { REDACTED, Redactor, secretsIn } from "./redact";

const TOKEN = `mst_${"a".repeat(42)}m`;

test("secrets are known by their name or their shape, unless they are short or name a place", () => {
  const env = {
    OPENAI_API_KEY: "sk-12345678",
    DB: "postgres://u:pw@db/x",
    KEYBOARD: "us-international",
    TOKEN_FILE: "/run/secrets/token",
    USE_TOKEN: "true",
  };

  expect(secretsIn(env)).toEqual([env.OPENAI_API_KEY, env.DB]);
});

test("the longest secret wins, literally, in keys and values alike", () => {
  const redactor = new Redactor(["a.b*cdef", "a.b*cdef-more"]);
  const at = new Date(0);

  expect(redactor.value({ "a.b*cdef": ["a.b*cdef-more", "axbbcdef", TOKEN, 1, null, at] })).toEqual({
    [REDACTED]: [REDACTED, "axbbcdef", REDACTED, 1, null, at],
  });
});

test("a stream is redacted as the whole text would be, wherever it is cut", () => {
  const secrets = ["abababab", "abababab-long", "line one\nline two", "ends-in-ms"];
  const redactor = new Redactor(secrets);
  const pieces = fc.array(fc.constantFrom(...secrets, TOKEN, "ab", "m", "mst_", "t_", "-lo", "line one\n", " "));

  fc.assert(
    fc.property(pieces, fc.integer({ min: 1, max: 30 }), (parts, step) => {
      const text = parts.join("");
      let [emitted, held] = ["", ""];
      for (let start = 0; start < text.length; start += step) {
        const split = redactor.split(held + text.slice(start, start + step));
        emitted += split.safe;
        held = split.held;
      }
      expect(emitted + redactor.text(held)).toBe(redactor.text(text));
    }),
    fuzzing(2000),
  );
  expect(redactor.split("A plain line\n").held).toBe("");
});
