"""BERTopic's defaults, reduced to 20 topics, on given embeddings. Prints tables of topics by labels."""

import json
import sys

import numpy as np
import pandas as pd
from bertopic import BERTopic

records_file, vectors_file, seeds = sys.argv[1:]
with open(records_file, encoding="utf-8") as lines:
    records = [json.loads(line) for line in lines]
texts = [record["text"] for record in records]
labels = pd.Series([record["label"] for record in records])
vectors = np.fromfile(vectors_file, dtype=np.float32).reshape(len(texts), -1)
vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

tables = {"outliers as a topic": [], "outliers reassigned": []}
for seed in range(int(seeds)):
    np.random.seed(seed)
    model = BERTopic()
    model.fit_transform(texts, vectors)
    model.reduce_topics(texts, nr_topics=20)
    found = reassigned = model.topics_
    if -1 in found:
        reassigned = model.reduce_outliers(texts, found, strategy="embeddings", embeddings=vectors)
    for way, topics in zip(tables, [found, reassigned]):
        tables[way].append(pd.crosstab(pd.Series(topics), labels).to_numpy().tolist())
print(json.dumps(tables))
