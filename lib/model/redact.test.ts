import fc from "fast-check";
import { expect, test } from "vitest";
import { fuzzing } from "@/lib/testing/fuzz";
import { REDACTED, Redactor } from "./redact";
import { secretNames, secretsIn } from "./secrets";

const TOKEN = `mst_${"A".repeat(42)}m`;

const redactorFor = (env: Record<string, string>, marks = {}) => new Redactor(secretsIn(env, marks));

test("a variable is secret if a whole word of its name says so, or if it is marked", () => {
  const secret = "DB_PASS GITHUB_TOKEN MYSQL_PWD OPENAI_API_KEY PGPASSWORD S3_KEY2 apiKey npm_config__authToken".split(
    " ",
  );
  const plain = `TOKENIZER MAX_TOKENS KEYBOARD GIT_AUTHOR_NAME PWD PATH TOKEN_FILE AUTH_URL PUBLIC_KEY GOPRIVATE BYPASS
    SSH_AUTH_SOCK PASSENGERS SECRETARY constructor`.split(/\s+/);
  const env = Object.fromEntries([...secret, ...plain].map((name) => [name, "a-value"]));

  expect(secretNames(env, {})).toEqual(secret);
  expect(secretNames({ HOOK: "x", CACHE_KEY: "x", DB: "pg://u:pw@db/x" }, { HOOK: true, CACHE_KEY: false })).toEqual([
    "DB",
    "HOOK",
  ]);
});

test.each([
  ["API_KEY", "sk-12345678\n", "/v1/sk-12345678x", "/v1/[redacted]x"],
  ["AWS_SECRET", "/Jalr/K7MDENG/bPxRfiCYEXAMPLE", "Is /Jalr/K7MDENG/bPxRfiCYEXAMPLE", "Is [redacted]"],
  ["DB", "pg://u:Zx81kkq0@db/x", "pg://u:Zx81kkq0@db/x or Zx81kkq0", "[redacted] or [redacted]"],
  ["DB_PASS", "swordfish", "It is swordfish.", "It is [redacted]."],
  ["DB_PASS", "swordfish", "/srv/swordfish swordfish.sql swordfishes old-swordfish", null],
  ["POSTGRES_PASSWORD", "postgres", "psql -U postgres", null],
  ["POSTGRES_PASSWORD", "postgres", "POSTGRES_PASSWORD=postgres", "POSTGRES_PASSWORD=[redacted]"],
  ["DB", "postgres://postgres:postgres@db/x", "postgres://postgres:postgres@db/x", null],
  ["PIN_SECRET", "10000000", '{"rows": 10000000}', null],
  ["GOOGLE_CREDENTIALS", "/etc/app/key.json", "cat /etc/app/key.json", null],
  ["USE_TOKEN", "true", "USE_TOKEN=true", null],
  ["JIRA_PROJECT_KEY", "PLATFORM", "Fixes PLATFORM-12, for all PLATFORMS", null],
  ["AUTH_DOMAIN", "shop.eu.auth0.com", "https://shop.eu.auth0.com/login", null],
  ["LANG", "C", "def test_mst_of_a_disconnected_graph_with_negative_weights():", null],
])("with %s=%j, the text %j becomes %j", (name, value, text, redacted) => {
  expect(redactorFor({ [name]: value }).text(text)).toBe(redacted ?? text);
});

test("a mark makes a short value count, and a password that is also the user's name does not", () => {
  expect(redactorFor({ DOOR: "4711" }, { DOOR: true }).text("4711, not 47110")).toBe("[redacted], not 47110");
  expect(redactorFor({ DB_USER: "shopfront", DB_PASS: "shopfront" }).text("A shopfront")).toBe("A shopfront");
});

test("only words are redacted in an input, and a secret in anything else is refused", () => {
  const redactor = redactorFor({ DB_PASS: "swordfish", A_KEY: "sk-12345678", B_KEY: "sk-87654321" });
  const used = { gates: ["psql -U swordfish"], assignee: "swordfish", env: { A: "sk-12345678" } };
  const metadata = { artifacts: ["swordfish"], swordfish: "swordfish", "sk-12345678": 1, "sk-87654321": 2 };

  expect(redactor.input({ ...used, metadata })).toEqual({
    ...used,
    metadata: { artifacts: ["swordfish"], swordfish: REDACTED, [REDACTED]: 1, [`${REDACTED}_`]: 2 },
  });
  expect(() => redactor.input({ gates: ["curl sk-12345678"] })).toThrow("gates holds the value of A_KEY,");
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
  const redactor = new Redactor([...secrets, ...secretsIn({ A_PASS: "swordfish", PIN_KEY: "4711" })]);
  const pieces = fc.array(
    fc.constantFrom(
      ...secrets,
      TOKEN,
      "ab",
      "m",
      "mst_",
      "t_",
      "-lo",
      "line one\n",
      " ",
      "swordfish",
      "PIN_KEY=",
      "4711",
      ".",
    ),
  );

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
