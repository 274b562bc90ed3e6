import { Refusal } from "@/lib/model/errors";
import type { Context } from "@/lib/platform/context";

/** Leaves room for a number. */
const LONGEST = 56;
/** The Latin letters that Unicode does not split into a plain letter and a mark. */
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ð: "d", ł: "l", þ: "th", ı: "i" };

/** A slug has only a to z and digits, so names in other scripts may come out alike, and are told apart by a number. */
export async function slugFor(ctx: Context, name: string | undefined): Promise<string> {
  if (name === undefined) throw new Refusal("invalid", "Give the board a slug, or a name.", { field: "slug" });
  const bare = name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/\p{L}/gu, (letter) => PLAIN[letter] ?? letter);
  const words = (bare.match(/[a-z0-9]+/g) ?? []).join("-").slice(0, LONGEST);
  if (words && !/[^\P{L}a-z]/u.test(bare)) return words;

  const stem = /[a-z]/.test(words) ? words : ["board", words].filter(Boolean).join("-").slice(0, LONGEST);
  for (let number = 1; ; number++) {
    const slug = number === 1 ? stem : `${stem}-${number}`;
    const holder = await ctx.db.direct.one("Board", { slug });
    // The same name twice is the same board, which the caller refuses.
    if (!holder || holder.name === name) return slug;
  }
}
