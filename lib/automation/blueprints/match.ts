import { distance } from "fastest-levenshtein";
import type { Blueprint } from "./blueprint";

const MATCH_LIKENESS = 0.6;
/** One word of a key says less than the whole key, so a spelling must be nearer to match it. */
const WORD_LIKENESS = 0.7;
const SUGGESTION_LIKENESS = 0.4;
const MOST_NEAR = 3;

/** Tries the whole key, a prefix, a part, and then a near spelling. The first of those to find a match decides. */
export function matchName(all: Blueprint[], typed: string): { matches: Blueprint[]; suggestions: string[] } {
  const name = typed.trim().toLowerCase();
  const passes: ((blueprint: Blueprint) => boolean)[] = [
    ({ key }) => key === name,
    ({ key, title }) => [...spellings(key), ...title.toLowerCase().split(/\s+/)].some((word) => word.startsWith(name)),
    ({ key, title, description }) => [key, title, description].some((text) => text.toLowerCase().includes(name)),
  ];
  const matches =
    [
      ...passes.map((pass) => all.filter(pass)),
      nearest(all, name, MATCH_LIKENESS, spellings),
      nearest(all, name, WORD_LIKENESS, words),
    ].find((hits) => hits.length > 0) ?? [];
  if (matches.length > 0) return { matches, suggestions: [] };
  const near = nearest(all, name, SUGGESTION_LIKENESS, (key) => [...spellings(key), ...words(key)]);
  return { matches, suggestions: near.map(({ key }) => key) };
}

function words(key: string): string[] {
  return key.split(/[:-]/);
}

function spellings(key: string): string[] {
  return [key, key.slice(key.indexOf(":") + 1)];
}

function nearest(all: Blueprint[], name: string, least: number, wordsOf: (key: string) => string[]): Blueprint[] {
  const likeness = (word: string): number => 1 - distance(name, word) / Math.max(name.length, word.length);
  return all
    .map((blueprint) => ({ blueprint, score: Math.max(...wordsOf(blueprint.key).map(likeness)) }))
    .filter(({ score }) => score >= least)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_NEAR)
    .map(({ blueprint }) => blueprint);
}
