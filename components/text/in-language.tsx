"use client";

import { type ReactNode, useEffect, useState } from "react";
import { loadLanguage } from "./index";

/** Shows nothing until the words are there, so that no page flashes in English first. */
export function InLanguage({ children }: { children: ReactNode }): ReactNode {
  const [ready, setReady] = useState(false);
  useEffect(() => void loadLanguage().finally(() => setReady(true)), []);
  return ready && children;
}
