import { z } from "zod";
import { gateSpec } from "../checks";
import { FORGES, LAND_METHODS } from "../repositories";

const text = z.string().nullable();

const placeView = z.object({
  host: z.string(),
  location: z.string().describe("A path, or a URL that the host keeps a clone of"),
  problem: text.describe("What the host found wrong there"),
  checked_at: z.int().nullable().describe("Null until the host has looked"),
});

export const repositoryView = z
  .object({
    name: z.string(),
    named: z.boolean().describe("False if Muster only met it through a card's path"),
    branch: text.describe("The target of new cards. Null takes the branch that is checked out when each starts"),
    land: z.enum(LAND_METHODS).nullable().describe("How approved work lands. Null lands it only on request"),
    method: z.enum(LAND_METHODS).describe("How a landing is done, whoever asks for it"),
    home: z.string().describe("The host where work lands"),
    places: z.array(placeView).describe("This and all that follows is shown only to orchestrators and admins"),
    remote: text,
    setup: text,
    copy: z.array(z.string()),
    gates: z.array(gateSpec),
    forge: z.enum(FORGES).nullable(),
    forge_url: text,
    token_variable: text,
  })
  .meta({ id: "Repository" });
export type RepositoryView = z.output<typeof repositoryView>;
