import type { KeyboardEvent } from "react";
import { useMediaQuery } from "@/components/client/hooks";

export const useTouch = (): boolean => useMediaQuery("(pointer: coarse)");

// Safari ends a composition before the Enter that confirms it arrives, and marks that key with code 229.
const isComposing = ({ nativeEvent }: KeyboardEvent): boolean => nativeEvent.isComposing || nativeEvent.keyCode === 229;

/** Tells whether a key sends the message, and if so keeps it from making a new line. */
export function useSendsOnEnter(): (event: KeyboardEvent) => boolean {
  // A phone's keyboard has no Shift+Enter, so there Enter makes a new line.
  const touch = useTouch();
  return (event) => {
    const sends = event.key === "Enter" && !event.shiftKey && !touch && !isComposing(event);
    if (sends) event.preventDefault();
    return sends;
  };
}
