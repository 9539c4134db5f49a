import { Command } from "cmdk";
import { Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Layer } from "./dialog";

interface Props {
  title: string;
  placeholder: string;
  query: string;
  onQuery(query: string): void;
  items: { key: string; content: ReactNode; choose(): void }[];
  /** Shown in place of an empty list. */
  empty?: ReactNode;
  onClose(): void;
}

/** Type, choose with the arrows, and press Enter. */
export function Palette({ title, placeholder, query, onQuery, items, empty, onClose }: Props): ReactNode {
  const [marked, setMarked] = useState("");
  // Keys may be paths or ids, which the library would trim and put into selectors.
  const selected = items.findIndex(({ key }) => key === marked);
  return (
    <Layer
      onClose={onClose}
      aria-describedby={undefined}
      className="inset-x-3 top-[12dvh] mx-auto max-w-xl overflow-hidden rounded-2xl border bg-card shadow-xl"
    >
      <Dialog.Title className="sr-only">{title}</Dialog.Title>
      <Command
        label={title}
        shouldFilter={false}
        vimBindings={false}
        value={String(Math.max(0, selected))}
        onValueChange={(index) => setMarked(index === "0" ? "" : (items[Number(index)]?.key ?? ""))}
      >
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search className="text-muted" />
          <Command.Input
            value={query}
            onValueChange={onQuery}
            placeholder={placeholder}
            maxLength={500}
            className="h-12 min-w-0 flex-1 text-[15px] outline-none max-sm:text-base"
          />
        </div>
        <Command.List label={title} className="max-h-[55dvh] scroll-py-1.5 overflow-y-auto p-1.5">
          {items.map(({ key, content, choose }, index) => (
            <Command.Item
              key={key}
              value={String(index)}
              onSelect={() => {
                onClose();
                choose();
              }}
              className="flex cursor-pointer items-center gap-2.5 rounded-lg px-2.5 py-2 data-[selected=true]:bg-ink/6"
            >
              {content}
            </Command.Item>
          ))}
        </Command.List>
        {items.length === 0 && <p className="px-4 pt-4 pb-7 text-center text-small text-muted">{empty}</p>}
      </Command>
    </Layer>
  );
}
