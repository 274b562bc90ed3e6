import { Refusal } from "../errors";
import { joinList } from "./words";
import { formatFor } from "./zones";

/**
 * The places that people mean by an abbreviation. Intl knows some of these too, but takes BST for Bangladesh and EST
 * for a zone with no summer time.
 */
const PLACES: Record<string, string> = {
  "America/New_York": "ET EDT EST EASTERN",
  "America/Chicago": "CT CDT CST CENTRAL",
  "America/Denver": "MT MDT MST MOUNTAIN",
  "America/Los_Angeles": "PT PDT PST PACIFIC",
  "America/Phoenix": "MST",
  "America/Panama": "EST",
  "America/Anchorage": "AKST AKDT",
  "America/Halifax": "AST ADT",
  "America/Puerto_Rico": "AST",
  "America/St_Johns": "NST NDT",
  "America/Sao_Paulo": "BRT",
  "America/Argentina/Buenos_Aires": "ART",
  "Europe/London": "BST UK",
  "Europe/Lisbon": "WEST",
  "Europe/Berlin": "CEST",
  "Europe/Athens": "EEST",
  "Europe/Moscow": "MSK",
  "Africa/Lagos": "WAT",
  "Africa/Maputo": "CAT",
  "Africa/Nairobi": "EAT",
  "Africa/Johannesburg": "SAST",
  "Asia/Kolkata": "IST",
  "Europe/Dublin": "IST",
  "Asia/Jerusalem": "IST IDT",
  "Asia/Riyadh": "AST",
  "Asia/Karachi": "PKT",
  "Asia/Dhaka": "BST",
  "Asia/Shanghai": "CST",
  "Asia/Hong_Kong": "HKT",
  "Asia/Singapore": "SGT",
  "Asia/Seoul": "KST",
  "Asia/Tokyo": "JST",
  "Australia/Perth": "AWST",
  "Australia/Adelaide": "ACST ACDT",
  "Australia/Darwin": "ACST",
  "Australia/Sydney": "AEST AEDT",
  "Australia/Brisbane": "AEST",
  "Pacific/Auckland": "NZST NZDT",
  "Pacific/Honolulu": "HST",
};

/** What looks like an abbreviation, apart from those that are the names of zones. */
const ABBREVIATION = /^(?!gmt|uct|[cemw]et)[a-z]{2}t$/i;

function placesOf(name: string): string[] {
  return Object.keys(PLACES).filter((zone) => PLACES[zone]?.split(" ").includes(name.toUpperCase()));
}

/** A zone's proper name, from that name in any case, its city, or an abbreviation that stands for one place. */
export function parseZone(text: string, field = "timezone"): string {
  const name = text.trim();
  const places = placesOf(name);
  if (places.length > 1)
    refuseZone(`"${name}" could mean ${joinList(places, "disjunction")}. Give one of those.`, field);
  const zone = places[0] ?? (ABBREVIATION.test(name) ? undefined : (knownAs(name) ?? zoneOfCity(name)));
  return zone ?? refuseZone(`"${name}" is not a time zone. Give one such as Europe/Berlin or UTC.`, field);
}

/** Takes a zone off the end of "every day at 9am UTC". */
export function takeZone(text: string): { rest: string; zone?: string } {
  const [, rest = "", name = ""] = /^(.*\S)\s+\(?([a-z][\w/+-]*)\)?\.?$/i.exec(text.trim()) ?? [];
  const isZone =
    /^(?:utc|gmt|[cemw]et)$/i.test(name) || placesOf(name).length > 0 || (name.includes("/") && knownAs(name));
  return isZone ? { rest: rest.replace(/,$| in$/i, ""), zone: parseZone(name) } : { rest: text };
}

/** The name in its proper case, if Intl has a zone of that name. */
export function knownAs(name: string): string | undefined {
  try {
    const known = formatFor(name).resolvedOptions().timeZone;
    // Intl swaps some names for older ones, such as Asia/Calcutta for Asia/Kolkata.
    return known.toLowerCase() === name.toLowerCase() ? known : name;
  } catch {
    return undefined;
  }
}

function zoneOfCity(name: string): string | undefined {
  const ending = `/${name.toLowerCase().replaceAll(" ", "_")}`;
  return [...Object.keys(PLACES), ...Intl.supportedValuesOf("timeZone")].find((zone) =>
    zone.toLowerCase().endsWith(ending),
  );
}

function refuseZone(message: string, field: string): never {
  throw new Refusal("invalid", message, { field });
}
