"use client";

import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { startEvaluation } from "@/app/(portal)/evaluations/actions";
import { adoptModel } from "@/app/(portal)/models/actions";
import { ActionButton } from "@/components/ui/action-button";
import type { ButtonProps } from "@/components/ui/button";

export function TryModelButton({ hubName, ...button }: ButtonProps & { hubName: string }) {
  const router = useRouter();

  async function start() {
    const model = await adoptModel({ local: hubName });
    return model.error ? model : startEvaluation({ models: [model.data.id], tasks: ["doctrine-sample"] });
  }

  return (
    <ActionButton
      {...button}
      icon={<Play />}
      action={start}
      onSuccess={({ id }) => router.push(`/evaluations/${id}`)}
    />
  );
}
