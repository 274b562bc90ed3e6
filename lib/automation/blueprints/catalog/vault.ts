import { Refusal } from "@/lib/model/errors";
import { shellQuote } from "@/lib/model/shell";
import type { Blueprint } from "../blueprint";
import { choice, deliver, text } from "../slots";

export const VAULT_SYNC: Blueprint = {
  key: "vault-sync",
  title: "Obsidian vault sync",
  description: "Keeps a verified copy of the board in an Obsidian vault on the server.",
  category: "Fleet",
  source: "built-in",
  needs: null,
  // This job writes to any folder that its user names.
  permission: "install",
  slots: [
    text("out", "File", { help: "Its full path on the server, such as ~/vault/Board.md" }),
    choice("interval_min", "Minutes between syncs", 30, [1, 5, 15, 30, 60]),
    choice("notes", "One note for each card", "no", ["no", "yes"]),
    choice("git", "Git", "no", ["no", "commit", "push"]),
    deliver("none"),
  ],
  job({ get }) {
    if (!/^~?\//.test(get("out"))) {
      throw new Refusal("invalid", "out must be a full path, starting with / or ~/.", { field: "out" });
    }
    const flags = [get("notes") === "yes" ? "--notes" : [], get("git") === "no" ? [] : `--${get("git")}`].flat();
    return {
      schedule: `every ${get("interval_min")}m`,
      command: ["muster vault sync --out", shellQuote(get("out")), ...flags].join(" "),
    };
  },
};
