import { Boxes, Database, FlaskConical, MessagesSquare, Server, Share2, Trophy, Users } from "lucide-react";
import type { Permission } from "@/lib/core/access/permissions";
import type { BoardSummary } from "@/lib/features/boards/schemas";
import type { ModelSummary } from "@/lib/features/models/schemas";
import type { Step } from "./step-cards";

interface Situation {
  may: (permission: Permission) => boolean;
  models: ModelSummary[];
  boards: BoardSummary[];
  evaluated: boolean;
}

/** What this user can usefully do now, the most pressing first. */
export function nextSteps({ may, models, boards, evaluated }: Situation): Step[] {
  const ready = models.some(({ evaluable }) => evaluable);
  const steps: (Step & { when: boolean })[] = [
    {
      when: ready && !evaluated,
      href: "/evaluations/new",
      icon: FlaskConical,
      title: "Run your first evaluation",
      text: "Choose models and tasks, and check the exact prompt before it is sent.",
    },
    {
      when: may("boards:manage") && evaluated,
      href: "/leaderboard",
      icon: Trophy,
      title: "Compare models",
      text: "See every score side by side, with its interval and warnings.",
    },
    {
      when: may("boards:manage") && evaluated && !boards.some(({ settings }) => settings),
      href: "/boards/new",
      icon: Share2,
      title: "Share results",
      text: "Make a board that shows leaders the scores and never the questions.",
    },
    {
      when: may("chat:all") && !may("evaluations:run"),
      href: "/chat",
      icon: MessagesSquare,
      title: "Chat with models",
      text: "Send one message to up to ten models, and vote for the best reply.",
    },
    {
      when: may("servers:manage"),
      href: "/models/new",
      icon: Server,
      title: "Add a model from a server",
      text: "Connect vLLM, llama.cpp, Ollama, TGI or any OpenAI-compatible server.",
    },
    {
      when: may("servers:propose") && !may("servers:manage"),
      href: "/servers",
      icon: Server,
      title: "Propose a model server",
      text: "An administrator approves it, and then you can evaluate its models.",
    },
    {
      when: may("datasets:manage"),
      href: "/datasets",
      icon: Database,
      title: "Bring your own questions",
      text: "Import a question bank. It stays close-hold unless you say otherwise.",
    },
    {
      when: may("users:manage"),
      href: "/admin/users",
      icon: Users,
      title: "Invite your team",
      text: "Give each person a one-time link and the roles that they need.",
    },
    {
      when: may("models:view") && !may("servers:propose"),
      href: "/models",
      icon: Boxes,
      title: "Browse the models",
      text: may("evaluations:run")
        ? "You may evaluate those that an administrator has made yours."
        : "See which models this portal has.",
    },
    {
      when: may("boards:view") && !may("boards:manage") && boards.length === 0,
      href: "/leaderboard",
      icon: Trophy,
      title: "No board has been shared with you yet",
      text: "Ask an evaluator to add you to one, and it will appear here.",
    },
  ];
  return steps.filter(({ when }) => when);
}
