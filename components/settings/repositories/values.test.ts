import { expect, test } from "vitest";
import { FormValues } from "@/components/ui/form-values";
import type { RepositoryView } from "@/lib/model/views/repositories";
import { repositoryEdits, repositorySeen } from "./values";

const before = {
  ...{ branch: "main", land: "push", forge: null, forge_url: null, token_variable: null, setup: null, copy: [".env"] },
  gates: [
    { name: null, command: "make", timeout_seconds: 90 },
    { name: "tests", command: "npm test", timeout_seconds: 600 },
  ],
} as RepositoryView;
const shown = { branch: "main", land: "push", copy: ".env", named_gates: "tests", gates: "make", gate_timeout: "90" };

function saved(typed: Record<string, string>, later = {}) {
  const data = new URLSearchParams({ ...shown, ...typed });
  const versions = { first: repositorySeen(before), now: repositorySeen(before), told: {}, ...later };
  return repositoryEdits(Object.assign(Object.create(FormValues.prototype), { data, shown: versions }));
}

test("saving a repository sends only what was changed", () => {
  const seen = { gates: before.gates };
  expect(saved({ setup: "npm ci" })).toEqual({ setup: "npm ci", seen: { setup: null } });
  expect(saved({ land: "", copy: "" })).toEqual({ land: null, copy: [], seen: { land: "push", copy: [".env"] } });
  expect(saved({ gate_timeout: "10m" })).toEqual({ gates: ["make", "tests"], gate_timeout: "10m", seen });
  expect(saved({ gates: "" })).toEqual({ gates: ["tests"], seen });
});

test("over an old draft, a field that is set back to what it was then is an edit, and one that is left alone is none", () => {
  const resumed = { ...repositorySeen(before), land: "merge" };
  expect(saved({ land: "push" }, { resumed, now: resumed })).toEqual({ land: "push", seen: { land: "push" } });
  expect(saved({ land: "merge" }, { resumed, now: { ...resumed, land: null } })).toEqual({ seen: {} });
});
