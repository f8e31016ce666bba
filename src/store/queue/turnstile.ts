/**
 * Lets idle workers look for a job one at a time, and only when there may be one. Workers that look at the same moment
 * lock each other out of the queues, and could together take more than one installation's share.
 */
export class Turnstile {
  private readonly waiting: (() => void)[] = [];
  private someoneLooks = false;
  private mayBeWork = true;
  closed: boolean = false;

  /** The worker must call `leave` once it has looked. */
  enter(): Promise<void> {
    return new Promise((admit) => {
      this.waiting.push(admit);
      this.advance();
    });
  }

  leave(): void {
    this.someoneLooks = false;
    this.advance();
  }

  wake(): void {
    this.mayBeWork = true;
    this.advance();
  }

  /** Holds nobody back from now on. */
  close(): void {
    this.closed = true;
    this.advance();
  }

  private advance(): void {
    if (this.closed) for (const admit of this.waiting.splice(0)) admit();
    if (this.someoneLooks || !this.mayBeWork || this.waiting.length === 0) return;
    this.someoneLooks = true;
    this.mayBeWork = false;
    this.waiting.shift()!();
  }
}
