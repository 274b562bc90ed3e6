/** No server cuts a prompt shorter than this. A lower count is one that leaves out what the server had cached. */
const SMALLEST_CUT = 1024;
/** A few characters without spaces, a word, a group of digits or a run of signs. Tokenizers split at least this often. */
const PIECES =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}|[^\s\p{L}\p{N}]?\p{L}{1,12}|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu;
const FEWEST_TOKENS_PER_PIECE = 0.8;
const FEWEST_CHARACTERS_PER_TOKEN = 2;

/**
 * Whether a server read only a part of a prompt. Ollama cuts one to fit, and shows that only in its count of tokens. A
 * slight cut shows as a count that is the very size of a context, which a whole prompt can also have by chance.
 */
export function wasTruncated(prompt: string, tokensRead: number): "yes" | "maybe" | "no" {
  if (tokensRead < SMALLEST_CUT) return "no";
  if (tokensRead < (prompt.match(PIECES)?.length ?? 0) * FEWEST_TOKENS_PER_PIECE) return "yes";
  // Newer versions keep half of a context, plus two.
  const fillsContext = [0, 1, -2].some((offset) => Number.isInteger(Math.log2(tokensRead + offset)));
  const isContextSize = fillsContext && tokensRead >= 2 * SMALLEST_CUT - 1;
  return isContextSize && prompt.length > tokensRead * FEWEST_CHARACTERS_PER_TOKEN ? "maybe" : "no";
}
