import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "@/lib/testing/world";
import { pythonOf } from "./hermes-python";

function install(script: (folder: string) => string) {
  const folder = tempFolder();
  const files = { python3: "", inner: `#!${folder}/python3\n`, hermes: script(folder) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { mode: 0o755 });
  return { folder, find: () => pythonOf(join(folder, "hermes"), { PATH: folder }) };
}

test.each([
  ["its first line", (folder) => `#!${folder}/python3\n`],
  ["env", () => "#!/usr/bin/env python3\n"],
  ["pip's form for long paths", (folder) => `#!/bin/sh\n'''exec' "${folder}/python3" "$0" "$@"\n' '''\n`],
  ["a wrapper", (folder) => `#!/usr/bin/env bash\nunset PYTHONPATH\nexec "${folder}/inner" "$@"\n`],
])("finds Hermes' Python through %s", (_how, script) => {
  const { folder, find } = install(script);
  expect(find()).toBe(join(folder, "python3"));
});

test("says what to set when the script does not tell", () => {
  expect(install((folder) => `#!/bin/sh\nexec ${folder}/hermes\n`).find).toThrow(/--program/);
});
