export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * values.length)] ?? Number.NaN;
}

export function median(values: number[]): number {
  return quantile(values, 0.5);
}

/** Milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Samples each subject once a round. The order alternates, so that a drift in the machine's speed favours none. */
export async function inTurn<Sample>(
  subjects: (() => Promise<Sample>)[],
  { rounds, warmUps }: { rounds: number; warmUps: number },
): Promise<Sample[][]> {
  const entries = subjects.map((take) => ({ take, samples: [] as Sample[] }));
  for (let round = -warmUps; round < rounds; round++) {
    for (const { take, samples } of round % 2 ? entries.toReversed() : entries) {
      const sample = await take();
      if (round >= 0) samples.push(sample);
    }
  }
  return entries.map(({ samples }) => samples);
}
