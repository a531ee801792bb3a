"use client";

import { Download } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { START_DOWNLOAD } from "@/app/(portal)/admin/training/_components/links";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { UNREACHABLE } from "@/components/ui/use-action";

export function ByHand({ id }: { id: string }) {
  const router = useRouter();
  const bundle = `/api/v1/training/${id}/bundle`;
  // The form cannot download it: there is no bundle until the job's data has passed the gate.
  useEffect(() => {
    if (location.search !== START_DOWNLOAD) return;
    history.replaceState(null, "", location.pathname);
    Object.assign(document.createElement("a"), { href: bundle, download: "" }).click();
  }, [bundle]);

  async function upload(form: FormData) {
    const response = await fetch(`/api/v1/training/${id}/results`, {
      method: "POST",
      body: form.get("results"),
    });
    const reply = await response.json();
    if (response.ok) return { data: reply };
    return { error: { ...UNREACHABLE, message: String(reply.message), details: { field: "results" } } };
  }
  return (
    <Card title="Submit it by hand">
      <ol className="list-decimal space-y-4 pl-5">
        <li>
          <ButtonLink download href={bundle} variant="secondary" icon={<Download />}>
            Download the bundle
          </ButtonLink>
        </li>
        <li>
          Unpack it on the cluster, and run <code>sbatch job.sbatch</code> in its folder. Running that again
          resumes from the last complete checkpoint.
        </li>
        <li>
          <Form action={upload} onSuccess={() => router.refresh()} className="max-w-lg space-y-3">
            <TextField
              label="Results file"
              name="results"
              type="file"
              required
              className="[&_input]:file:mr-3 [&_input]:file:font-medium [&_input]:file:text-brand"
              hint="The job writes results.txt into that folder when it ends, whether or not it succeeds."
            />
            <SubmitButton>Upload the results</SubmitButton>
          </Form>
        </li>
      </ol>
    </Card>
  );
}
