const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** npm passes on the Ctrl+C that the terminal has already sent, so a quick repeat is the same request. */
const SAME_REQUEST_MS = 1000;

/** Resolves when the process is first asked to end. Asked again, it ends at once. */
export function nextSignal(): Promise<void> {
  let firstAt: number | undefined;
  return new Promise((resolve) => {
    for (const signal of SIGNALS) {
      process.on(signal, () => {
        firstAt ??= Date.now();
        if (Date.now() - firstAt > SAME_REQUEST_MS) process.exit(130);
        resolve();
      });
    }
  });
}
