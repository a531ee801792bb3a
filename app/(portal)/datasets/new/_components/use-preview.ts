import { useRef, useState } from "react";
import { startPreview, takePreview } from "@/app/(portal)/datasets/actions";
import { UNREACHABLE } from "@/components/ui/use-action";
import { useJobEvents } from "@/components/ui/use-job-events";
import type { ActionResult } from "@/lib/core/action-result";
import type { ImportInput, ImportPreview } from "@/lib/features/imports/schemas";

/** How a file is to be read: the choices that change its preview. */
export type Reading = Omit<ImportInput, "source" | "tags" | "public" | "name"> & { subset?: string };

async function upload(file: File): Promise<ActionResult<string>> {
  const response = await fetch(`/api/v1/files?${new URLSearchParams({ name: file.name })}`, {
    method: "POST",
    body: file,
  });
  const reply = await response.json();
  return response.ok ? { data: reply.id } : { error: { ...UNREACHABLE, message: reply.message } };
}

export function requestFor(fileIds: string[], name: string, { subset, ...reading }: Reading) {
  return { ...reading, name, source: { kind: "upload" as const, fileIds, subset } };
}

interface PreviewState {
  stage?: string;
  jobId?: string;
  fileIds?: string[];
  preview?: ImportPreview;
  problem?: string;
}

/** Uploads files, and has a worker read them. Only the latest request's answer is kept. */
export function usePreview() {
  const [state, setState] = useState<PreviewState>({});
  const latest = useRef(0);

  /** Gives the data of a step that succeeded and is still wanted. */
  async function step<Data>(turn: number, work: Promise<ActionResult<Data>>): Promise<Data | undefined> {
    const { data, error } = await work.catch(() => ({ data: undefined, error: UNREACHABLE }));
    if (turn !== latest.current) return undefined;
    if (error) setState(({ fileIds }) => ({ fileIds, problem: error.message }));
    return data;
  }

  async function read(fileIds: string[], name: string, reading: Reading) {
    const turn = ++latest.current;
    setState(({ preview }) => ({ fileIds, preview, stage: "Reading the file" }));
    const job = await step(turn, startPreview(requestFor(fileIds, name.trim() || "unnamed", reading)));
    if (job) setState((now) => ({ ...now, jobId: job.id }));
  }

  async function send(files: File[], name: string, reading: Reading) {
    const turn = ++latest.current;
    const fileIds: string[] = [];
    for (const file of files) {
      setState({ stage: `Uploading ${file.name}` });
      const id = await step(turn, upload(file));
      if (!id) return;
      fileIds.push(id);
    }
    await read(fileIds, name, reading);
  }

  const { jobId } = state;
  const { event, refusal } = useJobEvents(jobId ? `/api/v1/jobs/${jobId}/events` : null, async () => {
    const preview = jobId && (await step(latest.current, takePreview({ id: jobId })));
    if (preview) setState(({ fileIds }) => ({ fileIds, preview }));
  });

  return { ...state, problem: state.problem ?? refusal, progress: event?.progress, send, read };
}
