import { z } from "zod";

const vaultCard = z.object({
  id: z.string(),
  title: z.string(),
  status: z.string(),
  assignee: z.string().nullable(),
  priority: z.int(),
  url: z.string(),
  note: z
    .object({
      tenant: z.string().nullable(),
      parents: z.array(z.string()),
      hold_reason: z.string().nullable(),
      body: z.string().nullable(),
      result: z.string().nullable(),
    })
    .optional(),
});
export type VaultCard = z.output<typeof vaultCard>;

export const vaultSnapshot = z.object({
  board: z.object({ slug: z.string(), name: z.string(), url: z.string() }),
  archived: z.boolean().describe("Whether archived cards are included"),
  cards: z.array(vaultCard),
});
export type VaultSnapshot = z.output<typeof vaultSnapshot>;
