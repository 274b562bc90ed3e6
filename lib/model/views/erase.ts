import { z } from "zod";

export const erasureView = z
  .object({
    erased: z.boolean().describe("False for a preview"),
    found: z
      .array(z.object({ place: z.string(), count: z.int(), cards: z.array(z.string()) }))
      .describe("Where it occurs and can be erased, with the cards concerned"),
    effects: z.array(z.string()).describe("What else erasing does, such as deleting a whole file"),
    backups: z.array(z.string()).describe("The paths of the backups that still hold it, or could not be read"),
    remains: z.array(z.string()).describe("Other places that Muster cannot clean"),
    interrupted: z.boolean().describe("The erase before this one did not finish"),
  })
  .meta({ id: "Erasure" });
export type ErasureView = z.output<typeof erasureView>;
