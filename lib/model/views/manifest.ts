import { z } from "zod";
import { FLAG_KINDS, MANIFEST_FIELDS, MECHANISMS, SOURCE_KINDS } from "../manifest";

const manifestEntry = z
  .object({
    label: z.string(),
    value: z.string(),
    source: z.object({
      kind: z.enum(SOURCE_KINDS).describe("Where the value was set"),
      name: z.string().nullable(),
      link: z
        .string()
        .nullable()
        .describe("The page that changes it. Null if it is fixed, or not the caller's to open"),
    }),
  })
  .meta({ id: "ManifestEntry" });
export type ManifestEntry = z.output<typeof manifestEntry>;

const manifestFlag = z.object({
  kind: z.enum(FLAG_KINDS),
  field: z.enum(MANIFEST_FIELDS),
  message: z.string(),
});
export type ManifestFlag = z.output<typeof manifestFlag>;

const heading = z.object({
  id: z.string().describe("Of the card, job or conversation"),
  mechanism: z.enum(MECHANISMS),
  board: z.string(),
  title: z.string(),
  state: z.string(),
  link: z.string(),
  flags: z.array(manifestFlag).describe("The gravest first. A loop that has ended has none"),
});

export const manifestView = heading
  .extend({ fields: z.record(z.enum(MANIFEST_FIELDS), z.array(manifestEntry)) })
  .meta({ id: "Manifest" });
export type ManifestView = z.output<typeof manifestView>;

export const loopSummary = heading.extend({ trigger: z.string().nullable(), maker: z.string().nullable() });
export type LoopSummary = z.output<typeof loopSummary>;
