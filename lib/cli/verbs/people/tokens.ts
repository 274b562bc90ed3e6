import type { TokenView } from "@/lib/model/views/people";
import { group, plain } from "../../plain";
import { formatTime, tableOf } from "../../text";

const formatTokens = tableOf<TokenView>("No tokens.", {
  ID: "id",
  USER: "person",
  BOARD: ({ board }) => board ?? "all",
  TENANT: ({ tenant }) => tenant ?? "all",
  MADE: ({ created_at }) => formatTime(created_at),
  EXPIRES: ({ expires_at }) => (expires_at === null ? "never" : formatTime(expires_at)),
  LABEL: "label",
});

export const tokenVerbs = group("tokens", "List, make and revoke API tokens", [
  plain("list|ls", "tokens.list", formatTokens, { isDefault: true, fields: { person: "--user <name>" } }),
  plain("create [user:person]", "tokens.create", ({ token }) => token, {
    summary: "Make a token, which is shown this once. --board binds it to one board",
    board: "flag",
  }),
  plain("revoke <token_id>", "tokens.revoke", ({ id, person }) => `Revoked token ${id} of ${person}.`),
]);
