import { z } from "zod";
import { STATUSES } from "../statuses";
import { boardView } from "./fleet";

export const portView = z
  .object({
    card: z.object({ board: z.string(), id: z.string() }).nullable().describe("Null if the caller cannot see it"),
    by: z.string(),
    at: z.int(),
  })
  .meta({ id: "Port" });
export type PortView = z.output<typeof portView>;

export const portResult = z.object({
  board: z.string(),
  cards: z.array(
    z.object({
      source: z.string(),
      id: z.string(),
      status: z.enum(STATUSES),
      created: z.boolean().describe("False if the card was already there"),
    }),
  ),
  warnings: z.array(z.string()),
});
export type PortResult = z.output<typeof portResult>;

export const importResult = z.object({
  board: boardView,
  counts: z.record(z.string(), z.int()).describe("Rows written, by table"),
  files: z.int(),
  logs: z.int(),
  renamed: z.record(z.string(), z.string()).describe("Each id that was taken, with the one given in its place"),
  warnings: z.array(z.string()).describe("What to see to before the board is resumed"),
});
export type ImportResult = z.output<typeof importResult>;
