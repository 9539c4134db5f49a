import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { createPortal } from "react-dom";
import type { Point } from "./point";

export const MENU =
  "z-50 max-h-(--radix-dropdown-menu-content-available-height) max-w-80 min-w-48 overflow-y-auto rounded-xl border bg-card p-1 text-small shadow-lg outline-none";
export const MENU_ITEM =
  "flex cursor-pointer items-center gap-2 rounded-lg px-2.5 py-1.5 outline-none data-highlighted:bg-ink/8";

export interface MenuItem {
  icon: LucideIcon;
  label: string;
  danger?: boolean;
  /** The address of a file to download, or what to do. */
  choose: string | (() => void);
}

/** Open for as long as it is rendered, so a list of many rows needs only one. `onClose` comes before an item's `choose`. */
export function Menu({ at, items, onClose }: { at: Point; items: MenuItem[]; onClose(): void }): ReactNode {
  const [opener] = useState(() => document.activeElement);
  const [open, setOpen] = useState(true);
  const chosen = useRef<() => void>(undefined);

  function closed(event: Event): void {
    event.preventDefault();
    // First, so that a dialog which the item opens gives the focus back to the same place.
    if (opener instanceof HTMLElement) opener.focus();
    onClose();
    chosen.current?.();
  }

  return (
    <DropdownMenu.Root open={open} onOpenChange={setOpen}>
      {createPortal(
        <DropdownMenu.Trigger asChild>
          <span hidden={!open} className="fixed" style={{ left: at.x, top: at.y }} aria-hidden="true" />
        </DropdownMenu.Trigger>,
        document.body,
      )}
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={at.align}
          sideOffset={4}
          collisionPadding={8}
          aria-labelledby={undefined}
          className={MENU}
          onCloseAutoFocus={closed}
        >
          {items.map(({ icon: Icon, label, danger, choose }) => {
            const className = clsx(MENU_ITEM, danger && "text-danger");
            const content = (
              <>
                <Icon className={clsx("size-3.5", !danger && "text-muted")} />
                {label}
              </>
            );
            return typeof choose === "string" ? (
              <DropdownMenu.Item key={label} asChild className={className}>
                <a href={choose} download>
                  {content}
                </a>
              </DropdownMenu.Item>
            ) : (
              <DropdownMenu.Item key={label} className={className} onSelect={() => (chosen.current = choose)}>
                {content}
              </DropdownMenu.Item>
            );
          })}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
