import type { MouseEvent } from "react";

/** Where a menu opens. */
export interface Point {
  x: number;
  y: number;
  align: "start" | "end";
}

/** At the pointer for a right click, and otherwise under the button. */
export function pointOf(event: MouseEvent): Point {
  event.preventDefault();
  if (event.type === "contextmenu") return { x: event.clientX, y: event.clientY, align: "start" };
  const { right, bottom } = event.currentTarget.getBoundingClientRect();
  return { x: right, y: bottom, align: "end" };
}
