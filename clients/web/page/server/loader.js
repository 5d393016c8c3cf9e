/** How soon a read that has failed is tried again. */
export const RETRY_MS = 1500;

/**
 * Runs a load one time after another, and skips a run if a later one is asked for before its turn.
 * All tabs share six connections, which slow calls would otherwise use up.
 */
export class Loader {
  #latest = 0;
  #queue = Promise.resolve();
  #timer = 0;
  #load;

  /** @param {() => Promise<unknown>} load @param {AbortSignal} [signal] ends all loading */
  constructor(load, signal) {
    this.#load = async () => void (signal?.aborted || (await load()));
  }

  /** Never rejects. */
  now() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const turn = ++this.#latest;
    const run = () => (turn === this.#latest ? this.#load() : undefined);
    return (this.#queue = this.#queue.then(run).catch(reportError));
  }

  /** Does nothing if a run is due already. @param {number} delay */
  after(delay) {
    this.#timer ||= setTimeout(() => this.now(), delay);
  }

  /** Waits for a pause in the person's typing. @param {number} delay */
  afterPause(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.now(), delay);
  }
}
