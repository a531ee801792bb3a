import { Check, Pencil, X } from "lucide-react";
import { reviewPair } from "@/app/(portal)/admin/synthesis/actions";
import { ActionButton } from "@/components/ui/action-button";
import { DialogButton } from "@/components/ui/dialog";
import { TextAreaField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ReviewedPair } from "@/lib/features/synthesis/schemas";

interface ReviewButtonsProps {
  setId: string;
  pair: ReviewedPair;
  onChange: (change: Partial<ReviewedPair>) => void;
}

export function ReviewButtons({ setId, pair, onChange }: ReviewButtonsProps) {
  const which = { id: setId, pair: pair.id };
  const look = { size: "sm", variant: "secondary" } as const;
  const edit = (form: FormData) =>
    reviewPair({
      ...which,
      decision: "accept",
      question: String(form.get("question")),
      answer: String(form.get("answer")),
    });
  return (
    <div className="flex flex-wrap gap-2">
      <ActionButton
        {...look}
        icon={<Check />}
        action={() => reviewPair({ ...which, decision: "accept" })}
        onSuccess={onChange}
      >
        Accept
      </ActionButton>
      <DialogButton {...look} wide icon={<Pencil />} label="Edit" title="Edit the pair">
        {(close) => (
          <Form
            action={edit}
            onSuccess={(change) => {
              onChange(change);
              close();
            }}
          >
            <TextAreaField label="Question" name="question" defaultValue={pair.question ?? ""} />
            <TextAreaField label="Answer" name="answer" rows={8} defaultValue={pair.answer ?? ""} />
            <SubmitButton>Save and accept</SubmitButton>
          </Form>
        )}
      </DialogButton>
      <ActionButton
        {...look}
        icon={<X />}
        action={() => reviewPair({ ...which, decision: "reject" })}
        onSuccess={onChange}
      >
        Reject
      </ActionButton>
    </div>
  );
}
