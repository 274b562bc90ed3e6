// What becomes of one stored value that holds the text. A column is erased unless a rule here says otherwise, so a new
// table needs no line.
import * as jsonColumns from "@/lib/model/json-columns";
import type { TextTable } from "@/lib/platform/db";
import { randomHex } from "@/lib/platform/system/random";
import { ERASED, type Needle } from "./needle";

export type Fate =
  | { is: "erased"; value: string | Buffer }
  /** Muster's own workings depend on the value, so the text cannot be erased at all. */
  | { is: "needed" }
  /** An admin put it there to be used, and can change it. */
  | { is: "setting" };

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

const SETTINGS =
  words(`Board.env Lane.config Target.location Target.secret Job.webhookSecret Place.location Model.baseUrl
  Gate.command Repository.setup Repository.gates Repository.forgeUrl Setting.value DocSite.url DocSite.prefix`);

/** Keys and names that a caller chose. Each only has to stay unlike the others. */
const CHOSEN_KEYS = words(`Card.idempotencyKey Receipt.key Intent.key Firing.requestKey InboundMessage.messageId
  Message.key SavedView.name Attachment.sourcePath`);

const NEEDED_ENDING = /[a-z](Id|Key|Slug|Kind|Name|Hash|By|Host|Birth|Variable|Commit|Branch|Path)$/;
const NEEDED =
  words(`status state kind phase outcome queue subject step trigger role move mark method source land landing
  forge api consequence holdClearer assignee author actor lane tenant implementer reviewer host subscriber to repo
  defaultRepo skill target branch hash sha256 digest commit onto tip pushed marker roles permissions boards grant policy
  timing hostLabels labels allowedLanes blockCounts evidenceSeen rows gitDir root path workdir defaultWorkdir
  secretEnv`);

const JSON_COLUMNS = new Set(Object.values(jsonColumns).flatMap(Object.keys));
const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*/g;
const OWN_WORD = /^[a-z_]+$|^[a-z]+([A-Z][a-z]+)+$/;
const OWN_CHOICES = words("kind status state verdict outcome method");
const OWN_HASHES = words("hash sha256 commit base");
const OWN_NUMBER = /(^|_)(at|id|size|len|ms|tokens|expires|seconds)$/;

/** Null if the value does not hold the text. */
export function fateOf(
  needle: Needle,
  table: string,
  { name, identifies }: TextTable["columns"][number],
  value: string | Buffer | null,
): Fate | null {
  if (value === null || !needle.isIn(value)) return null;
  const column = `${table}.${name}`;
  if (SETTINGS.has(column)) return { is: "setting" };
  if (typeof value !== "string") return { is: "erased", value: needle.replace(value) };
  if (CHOSEN_KEYS.has(column)) return { is: "erased", value: needle.replaceText(value, `${ERASED}${randomHex(6)}`) };
  if (identifies || NEEDED.has(name) || NEEDED_ENDING.test(name)) return { is: "needed" };
  const isJson = (JSON_COLUMNS.has(name) || column === "Receipt.result") && parses(value);
  if (!isJson) return { is: "erased", value: needle.replaceText(value) };
  const json = eraseInJson(needle, value, name === "metadata");
  if (json === null) return { is: "needed" };
  return json === value ? null : { is: "erased", value: json };
}

/** Token by token, so that all else stays as it was written. Null if the text is part of what gives the JSON its type. */
function eraseInJson(needle: Needle, json: string, isFreeForm: boolean): string | null {
  let [key, isNeeded] = ["", false];
  const erased = json.replace(JSON_TOKEN, (token, quoted?: string, colon = "") => {
    if (quoted === undefined) {
      const isWhole = needle.replaceText(token) === ERASED;
      return isWhole && (isFreeForm || !OWN_NUMBER.test(key)) ? `"${ERASED}"` : token;
    }
    const text: string = JSON.parse(quoted);
    if (colon) key = text;
    if (!needle.isIn(text)) return token;
    const isOwn = OWN_WORD.test(text)
      ? colon || OWN_CHOICES.has(key)
      : OWN_HASHES.has(key) && /^[0-9a-f]{40,64}$/.test(text);
    if (isOwn && !isFreeForm) isNeeded = true;
    return JSON.stringify(needle.replaceText(text)) + colon;
  });
  if (isNeeded) return null;
  // The text may itself be JSON, such as a key file that became part of some metadata.
  if (!needle.isIn(erased.replace(/(?<=[:,[])-?\d+/g, "0"))) return erased;
  const marks = [`{"erased":true}`, `"erased":true`, `"${ERASED}"`];
  return marks.map((mark) => needle.replaceText(erased, mark)).find(parses) ?? null;
}

function parses(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
