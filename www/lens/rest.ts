// What the user has asked for that waits for another part of the script.

export type RestStatus = "idle" | "fetching" | "failed";

/** Fetches what it needs, and gives the function that then grants it. */
type Wish = () => Promise<() => void>;

/** A wait that is shorter than this is not spoken of. */
const NOTICEABLE_MS = 150;

export class Rest {
  status: RestStatus = "idle";
  #wishes: Wish[] = [];
  #isServing = false;
  #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get isWaiting(): boolean {
    return this.#isServing;
  }

  /** Wishes are granted in the order that they were made. */
  add(wish: Wish): void {
    this.dropFailed();
    this.#wishes.push(wish);
    this.serve();
  }

  /** After a failure, other input means that the user has gone on without them. */
  dropFailed(): void {
    if (this.status !== "failed") return;
    this.#wishes = [];
    this.#report("idle");
  }

  async serve(): Promise<void> {
    if (this.#isServing) return;
    this.#isServing = true;
    const timer = setTimeout(() => this.#report("fetching"), this.status === "failed" ? 0 : NOTICEABLE_MS);
    this.status = "idle";
    let outcome: RestStatus = "idle";
    for (let wish = this.#wishes[0]; wish; wish = this.#wishes[0]) {
      const grant = await wish().catch(() => null);
      if (!grant) {
        outcome = "failed";
        break;
      }
      this.#wishes.shift();
      try {
        grant();
      } catch (error) {
        reportError(error);
      }
    }
    clearTimeout(timer);
    this.#isServing = false;
    this.#report(outcome);
  }

  #report(status: RestStatus): void {
    this.status = status;
    this.#changed();
  }
}
