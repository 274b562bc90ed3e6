import { afterAll, test } from "vitest";
import { fuzzing } from "@/lib/testing/fuzz";
import { playHistory } from "@/lib/testing/mischief/history";
import { drawPlan } from "@/lib/testing/mischief/plan";
import { Story, tallyOf } from "@/lib/testing/mischief/story";

/** Picked to meet many kinds of mischief in little time. */
const USUAL_SEEDS = [383, 525, 1565, 2123, 2202, 2278];

/** It only turns a hang into a failure, and comes before the test's own limit so that the story is still told. */
const PATIENCE_MS = 240_000;

const isAsked = Boolean(process.env.FUZZ_SEED ?? process.env.FUZZ_SCALE);
const { seed: first, numRuns } = fuzzing(1);
const seeds = isAsked ? Array.from({ length: numRuns }, (_, at) => first + at) : USUAL_SEEDS;

const stories: Story[] = [];
const failed: number[] = [];

afterAll(() => {
  if (isAsked) process.stdout.write(`\n${tallyOf(stories, failed)}\n`);
});

test.each(seeds)(
  "exactly the reviewed work lands, green, in history %i",
  { timeout: 2 * PATIENCE_MS },
  async (seed) => {
    const story = new Story();
    stories.push(story);
    try {
      await playHistory(drawPlan(seed), story, AbortSignal.timeout(PATIENCE_MS));
    } catch (error) {
      failed.push(seed);
      error.message = [error.message, "", `FUZZ_SEED=${seed} repeats this history:`, ...story.lines].join("\n");
      throw error;
    }
  },
);
