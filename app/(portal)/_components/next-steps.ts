import {
  Boxes,
  Database,
  Filter,
  FlaskConical,
  HardDrive,
  ListChecks,
  MessagesSquare,
  Network,
  Server,
  Share2,
  Trophy,
  Users,
} from "lucide-react";
import type { Situation } from "./situation";
import type { Step } from "./step-cards";
import { trainingStep } from "./training-steps";

/** Below this, evaluating a whole dataset is quick enough. */
const ROWS_WORTH_CURATING = 1000;

/** What this user can usefully do now, the most pressing first. */
export function nextSteps(situation: Situation): Step[] {
  const { may, models, boards, users, clusters, datasets, corpora, evaluated } = situation;
  const large = datasets.find(
    ({ splits, may }) => may.questions && splits.some(({ rows }) => rows >= ROWS_WORTH_CURATING),
  );
  const ready = models.some(({ evaluable }) => evaluable);
  const steps: (Step & { when: boolean })[] = [
    {
      when: ready && !evaluated,
      href: "/evaluations/new",
      icon: FlaskConical,
      title: "Run your first evaluation",
      text: "Choose models and tasks, and check the exact prompt before it is sent.",
    },
    { when: may("training:manage"), ...trainingStep(situation) },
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
      when: may("chat:all") && !may("servers:propose") && models.length === 0,
      href: "/models",
      icon: MessagesSquare,
      title: "No model to chat with yet",
      text: "Ask an administrator to add one.",
    },
    {
      when: may("chat:all") && !may("evaluations:run") && models.length > 0,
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
      when: may("tasks:manage") && corpora.length > 0,
      href: "/task-builds",
      icon: ListChecks,
      title: "Build tasks from a corpus",
      text: "Turn your own publications into close-hold questions.",
    },
    {
      when: large !== undefined,
      href: `/curation/new?dataset=${large?.id}`,
      icon: Filter,
      title: `Curate ${large?.name}`,
      text: "Cut it down to a small dataset that covers the same topics.",
    },
    {
      when: may("users:manage") && users.length < 2,
      href: "/admin/users",
      icon: Users,
      title: "Invite your team",
      text: "Give each person a one-time link and the roles that they need.",
    },
    {
      when: may("clusters:manage") && clusters.length === 0,
      href: "/admin/clusters/new",
      icon: Network,
      title: "Register a cluster",
      text: "Trainers need a Slurm cluster to fine-tune and serve models.",
    },
    {
      when: may("settings:manage") && models.length > 0,
      href: "/admin/storage",
      icon: HardDrive,
      title: "Watch the disk",
      text: "See what takes up space, and give back what is free.",
    },
    {
      when: may("models:view") && !may("servers:propose") && models.length > 0,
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
