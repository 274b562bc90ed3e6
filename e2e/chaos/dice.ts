import { createHash } from "node:crypto";

/** Repeatable draws. Each user has a stream of its own, so that the order in which they take turns changes no draw. */
export class Dice {
  private draws = 0;

  constructor(
    private readonly seed: number,
    private readonly stream: string,
  ) {}

  below(bound: number): number {
    return (
      createHash("sha256")
        .update(`${this.seed}/${this.stream}/${this.draws++}`)
        .digest()
        .readUInt32BE() % bound
    );
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const rest = [...items];
    return items.flatMap(() => rest.splice(this.below(rest.length), 1));
  }
}
