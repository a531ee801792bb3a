import { Cpu, Layers, Library, Network, Sparkles } from "lucide-react";
import type { Situation } from "./situation";
import type { Step } from "./step-cards";

/** The first thing still missing on the way from publications to a fine-tuned model. */
export function trainingStep({ corpora, pairs, sets, clusters, jobs }: Situation): Step {
  const [latest] = jobs;
  if (latest) {
    const text = "See its losses, and its report against the model that it started from.";
    return { href: `/admin/training/${latest.id}`, icon: Cpu, title: `Follow ${latest.name}`, text };
  }
  if (sets.length > 0 && clusters.length > 0) {
    const text = "Choose a base model and a training set, and check the job before it is sent.";
    return { href: "/admin/training/new", icon: Cpu, title: "Fine-tune a model", text };
  }
  if (sets.length > 0) {
    const text = "Ask an administrator to register one. Meanwhile you can export your training set.";
    return { href: "/admin/training-sets", icon: Network, title: "Fine-tuning needs a cluster", text };
  }
  if (pairs.length > 0) {
    const text = "Mix your pairs with other data, and keep evaluation questions out.";
    return { href: "/admin/training-sets/new", icon: Layers, title: "Make a training set", text };
  }
  if (corpora.length > 0) {
    const text = "A model writes them from your corpus, and a judge checks each one.";
    return { href: "/admin/synthesis/new", icon: Sparkles, title: "Generate questions and answers", text };
  }
  const text = "A corpus of them is the first step towards a fine-tuned model.";
  return { href: "/admin/corpora", icon: Library, title: "Add your publications", text };
}
