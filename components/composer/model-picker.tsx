import { Check, ChevronDown, Settings } from "lucide-react";
import Link from "next/link";
import { DropdownMenu as Menu } from "radix-ui";
import type { ReactNode } from "react";
import { useConnections } from "@/components/client/resources";
import { t } from "@/components/text";
import { MENU, MENU_ITEM } from "@/components/ui/menu";
import type { Connection } from "@/protocol/api";

export default function ModelPicker({ value, onChange }: { value: Connection; onChange(id: string): void }): ReactNode {
  const connections = useConnections();
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger
        aria-label={t.composer.model(value.label)}
        className="flex h-8 min-w-0 items-center gap-1 rounded-lg px-2 text-small text-muted hover:text-ink"
      >
        <span className="truncate">{value.label}</span>
        <ChevronDown className="size-3.5" />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content align="end" sideOffset={4} collisionPadding={8} className={MENU}>
          <Menu.RadioGroup value={value.id} onValueChange={onChange}>
            {connections?.map(({ id, label }) => (
              <Menu.RadioItem key={id} value={id} className={MENU_ITEM}>
                <span className="flex-1 truncate">{label}</span>
                <Menu.ItemIndicator>
                  <Check className="size-3.5 text-accent" />
                </Menu.ItemIndicator>
              </Menu.RadioItem>
            ))}
          </Menu.RadioGroup>
          <Menu.Separator className="my-1 border-t" />
          <Menu.Item asChild className={MENU_ITEM}>
            <Link href="/settings">
              <Settings className="size-3.5 text-muted" />
              {t.composer.manageModels}
            </Link>
          </Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
