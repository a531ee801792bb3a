import {
  Boxes,
  Cpu,
  Database,
  Filter,
  FlaskConical,
  GitCompareArrows,
  HardDrive,
  House,
  Layers,
  Library,
  ListChecks,
  type LucideIcon,
  MessagesSquare,
  Network,
  RadioTower,
  ScrollText,
  Server,
  Settings,
  Sparkles,
  Trophy,
  Users,
} from "lucide-react";
import { type Permission, type Role, rolesAllow } from "@/lib/core/access/permissions";

export interface NavigationEntry {
  label: string;
  href: string;
  icon: LucideIcon;
  permission: Permission;
  /** Another path whose pages belong under this entry. */
  also?: string;
}

const NAVIGATION: { title?: string; entries: NavigationEntry[] }[] = [
  {
    entries: [
      { label: "Home", href: "/", icon: House, permission: "account:own" },
      {
        label: "Leaderboard",
        href: "/leaderboard",
        also: "/boards",
        icon: Trophy,
        permission: "boards:view",
      },
      {
        label: "Evaluations",
        href: "/evaluations",
        also: "/runs",
        icon: FlaskConical,
        permission: "evaluations:run",
      },
      { label: "Compare", href: "/compare", icon: GitCompareArrows, permission: "evaluations:run" },
      { label: "Chat", href: "/chat", icon: MessagesSquare, permission: "chat:use" },
    ],
  },
  {
    title: "Library",
    entries: [
      { label: "Models", href: "/models", icon: Boxes, permission: "models:view" },
      { label: "Servers", href: "/servers", icon: Server, permission: "servers:propose" },
      { label: "Tasks", href: "/tasks", also: "/task-builds", icon: ListChecks, permission: "tasks:view" },
      { label: "Datasets", href: "/datasets", icon: Database, permission: "datasets:manage" },
      { label: "Curation", href: "/curation", icon: Filter, permission: "datasets:manage" },
    ],
  },
  {
    title: "Training",
    entries: [
      { label: "Corpora", href: "/admin/corpora", icon: Library, permission: "training:manage" },
      { label: "Synthetic Q&A", href: "/admin/synthesis", icon: Sparkles, permission: "training:manage" },
      { label: "Training sets", href: "/admin/training-sets", icon: Layers, permission: "training:manage" },
      { label: "Fine-tuning", href: "/admin/training", icon: Cpu, permission: "training:manage" },
      { label: "Serving", href: "/admin/serving", icon: RadioTower, permission: "clusters:view" },
    ],
  },
  {
    title: "Administration",
    entries: [
      { label: "Users", href: "/admin/users", icon: Users, permission: "users:manage" },
      { label: "Clusters", href: "/admin/clusters", icon: Network, permission: "clusters:manage" },
      { label: "Settings", href: "/admin/settings", icon: Settings, permission: "settings:manage" },
      { label: "Audit log", href: "/admin/audit-log", icon: ScrollText, permission: "audit-log:view" },
      { label: "Storage", href: "/admin/storage", icon: HardDrive, permission: "storage:view" },
    ],
  },
];

export function navigationFor(roles: readonly Role[]) {
  return NAVIGATION.map(({ title, entries }) => ({
    title,
    entries: entries.filter((entry) => rolesAllow(roles, entry.permission)),
  })).filter((section) => section.entries.length > 0);
}

export function isCurrent({ href, also }: Pick<NavigationEntry, "href" | "also">, pathname: string): boolean {
  return [href, also].some((path) => path && (pathname === path || pathname.startsWith(`${path}/`)));
}
