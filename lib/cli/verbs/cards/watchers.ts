import { plain } from "../../plain";

export const watcherVerbs = plain(
  "follow <id> [person]",
  "cards.watch",
  ({ watchers }, { id }) => `Watching ${id}: ${watchers.join(", ") || "nobody"}`,
  {
    summary: "Watch a card: its end is put in your inbox",
    fields: { watching: { flag: "--stop", help: "stop watching, and clear its notice", sets: false } },
  },
);
