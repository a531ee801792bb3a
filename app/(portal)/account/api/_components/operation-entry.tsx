import { Badge } from "@/components/ui/badge";
import type { ApiField, ApiOperation } from "@/lib/web/api-reference";

function Fields({ title, fields, sent }: { title: string; fields: ApiField[]; sent?: boolean }) {
  return (
    <div>
      <h3 className="mb-1 font-semibold text-strong">{title}</h3>
      <dl className="wrap-anywhere grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)] [&>*]:border-t [&>*]:py-1.5 [&>dt]:pr-4">
        {fields.flatMap(({ name, type, required, notes }) => [
          <dt key={name}>
            <code className="text-strong">{name}</code>
            {sent && required && <span className="text-warn text-xs"> required</span>}
          </dt>,
          <dd key={`${name} is`}>
            {type}
            {notes && <p className="text-muted text-xs">{notes}</p>}
          </dd>,
        ])}
      </dl>
    </div>
  );
}

export function OperationEntry({ operation }: { operation: ApiOperation }) {
  const { method, path, summary, description, parameters, request, reply } = operation;
  return (
    <details className="px-5 py-3">
      <summary className="wrap-anywhere">
        <Badge tone={method === "GET" ? "neutral" : method === "DELETE" ? "danger" : "info"}>{method}</Badge>{" "}
        <code className="mx-1 font-medium text-strong">{path}</code>{" "}
        <span className="text-muted">{summary}</span>
      </summary>
      <div className="mt-3 space-y-4 pl-4">
        <p className="whitespace-pre-line">{description}</p>
        {parameters.length > 0 && <Fields sent title="In the address" fields={parameters} />}
        {request.mediaType && <Fields sent title={`Body: ${request.mediaType}`} fields={request.fields} />}
        <Fields title={`Reply: ${reply.status} ${reply.mediaType ?? ""}`} fields={reply.fields} />
      </div>
    </details>
  );
}
