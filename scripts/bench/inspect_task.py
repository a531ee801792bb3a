from inspect_ai import Task, task
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.scorer import match


@task
def finished_prompts(prompts):
    return Task(dataset=json_dataset(prompts, FieldSpec(input="prompt")), scorer=match())
