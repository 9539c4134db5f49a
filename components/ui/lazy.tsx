import { type ComponentType, type ReactNode, useEffect, useState } from "react";

export type Lazy<Props> = ((props: Props) => ReactNode) & { preload(): Promise<unknown> };

/** A component whose code is fetched on first use. Not through Suspense, which holds each fallback for 300 ms. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: (props: Props) => ReactNode }>,
  Meanwhile?: ComponentType,
): Lazy<Props> {
  let Loaded: ComponentType<Props> | undefined;
  const preload = (): Promise<unknown> => load().then((module) => (Loaded = module.default));

  function Deferred(props: Props): ReactNode {
    const [outcome, setOutcome] = useState<{ error?: unknown } | undefined>(Loaded && {});
    useEffect(() => {
      if (!outcome)
        preload().then(
          () => setOutcome({}),
          (error) => setOutcome({ error }),
        );
    }, [outcome]);
    if (outcome?.error) throw outcome.error;
    return Loaded ? <Loaded {...props} /> : Meanwhile && <Meanwhile />;
  }
  return Object.assign(Deferred, { preload });
}
