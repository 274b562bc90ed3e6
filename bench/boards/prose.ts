const VERBS = "Reconcile Review Migrate Draft Check Summarise Fix Deploy Translate Audit Index Measure".split(" ");
const WORDS = `the of and to for with in on from after before each new old failed monthly customer invoice ledger report
  release service test build branch database schema query account payment refund order supplier contract policy page
  search export import backup restore alert metric budget forecast meeting note draft summary ticket incident outage
  certificate gateway cluster queue worker cache token session password permission region warehouse shipment catalogue
  newsletter campaign survey translation glossary onboarding payroll timesheet procurement inventory subscription
  latency throughput regression benchmark dependency vulnerability retention compliance accessibility`.split(/\s+/);
const NAMES = 20_000;

/** The same text for the same seed. A few words are common and most are rare, as in real writing. */
export class Prose {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x2c1b3c6d) || 1;
  }

  title(): string {
    return `${VERBS[this.below(VERBS.length)]} ${this.text(36)}`;
  }

  /** At least this many characters, in whole words. */
  text(characters: number): string {
    let text = this.word();
    while (text.length < characters) text += ` ${this.word()}`;
    return text;
  }

  below(limit: number): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) % limit;
  }

  private word(): string {
    if (this.below(20) === 0) return `inv${this.below(NAMES)}`;
    return WORDS[this.below(1 + this.below(WORDS.length))] ?? "";
  }
}
