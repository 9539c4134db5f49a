const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The promise's value, or undefined if it takes longer than `ms`. Leaves no timer behind. */
export function within<Value>(ms: number, promise: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), Math.min(ms, LONGEST_TIMER_MS));
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
